"""Tells a model from a class, without importing any library of models."""

from vcdim.errors import InputError, option
from vcdim.lazy import lazy_imports

with lazy_imports():
    from vcdim.assessment import given_estimator, given_module

_LIBRARIES = "sklearn", "xgboost", "lightgbm"


def as_class(source: object, input_shape: object) -> object:
    """A class that contains the model. Anything that is no model comes back as it is."""
    bases = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(source).__mro__}
    if ("torch", "Module") in bases:
        return given_module.class_of(source, input_shape)
    if input_shape is not None:
        raise InputError(f"{option('input_shape')} is only for a PyTorch module")
    if any(package in _LIBRARIES for package, _ in bases):
        return given_estimator.class_of(source)
    return source
