"""From a model or its predictions to guarantees. Only the modules that fit need scikit-learn."""
