"""Results that have a figure."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from vcdim.errors import InputError
from vcdim.lazy import lazy_imports
from vcdim.results.base import Result

with lazy_imports():
    from base64 import b64encode

    from vcdim.figures import as_bytes, check_plot_path, save_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False)
class Drawable(Result):
    """How to draw it is no field: that may hold a user's function, which would not pickle."""

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """Its figure, which a notebook shows. With a path it is saved too, as PNG, SVG or PDF."""
        if path is not None:
            check_plot_path(path)
        if (draw := vars(self).get("_draw")) is None:
            raise InputError("this result has no figure; one that was copied or pickled loses it")
        figure: Figure = draw(self)
        if path is not None:
            save_figure(figure, path)
        return figure

    def _drawn_by(self, draw: "Callable[[Any], Figure]") -> Self:
        vars(self)["_draw"] = draw
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_draw"}

    def _repr_mimebundle_(self, **options: object) -> dict[str, str]:
        """A notebook shows the answer, and under it the figure if there is one."""
        try:
            image = b64encode(as_bytes(self.plot(), "png")).decode()
            source = f"data:image/png;base64,{image}"
            figure = f'<img alt="Its figure" style="max-width:min(100%,800px)" src="{source}">'
        except InputError:
            figure = ""
        return {"text/plain": str(self), "text/html": self._repr_html_() + figure}
