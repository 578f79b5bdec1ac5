"""Classifiers that certify themselves. They need scikit-learn; see docs/short-models.md."""

from vcdim.assessment.short.classifiers import (
    IntegerClassifier,
    IsingClassifier,
    ShortTreeClassifier,
)

__all__ = ["IntegerClassifier", "IsingClassifier", "ShortTreeClassifier"]
