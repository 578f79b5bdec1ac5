"""The page in a notebook."""

import warnings
from importlib.util import find_spec
from typing import Unpack

from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.explorer.scene import first_scene
from vcdim.readers.options import ReadKeywords, ReadOptions

with lazy_imports():
    from vcdim.explorer.widget import Explorer


def explore(
    hypothesis_class: str | None = None,
    points: object = None,
    *,
    labels: str | None = None,
    **reading: Unpack[ReadKeywords],
) -> "Explorer":
    """A notebook widget in which to drag points, flip their labels, and see what a class can do.

    It needs the extra `notebook`. Its attributes `points`, `labels` and `hypothesis_class` follow
    the page, and setting one changes the page.

    Args:
        hypothesis_class: The name or formula of a class on the line or in the plane. It is
            "rectangles" by default.
        points: A path, an array or a list of up to 12 points, read as exact numbers.
        labels: A + or - for each point.
        **reading: The keywords of `finite_class`, for reading the points.

    Examples:
        >>> import vcdim
        >>> page = explore("discs", [(0, 0), (2, 0.5), (1, 3)], labels="+-+")
        >>> page.points
        [(0, 0), (2, 0.5), (1, 3)]
        >>> vcdim.count_labelings(page.hypothesis_class, page.points).value
        8
    """
    if not isinstance(hypothesis_class, str | None):
        raise InputError(f"expected the name or formula of a class, not {quoted(hypothesis_class)}")
    if not find_spec("anywidget"):
        raise InputError("the widget needs anywidget: pip install 'vcdim[notebook]'")
    scene, notes = first_scene(hypothesis_class, points, ReadOptions.checked(reading))
    for note in notes:
        warnings.warn(note, stacklevel=2)
    widget = Explorer(scene)
    if labels is not None:
        widget.labels = labels
    return widget
