"""`--plot`, and how `dimension` and `growth` honor it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from vcdim.cli.output import progress_line, show

if TYPE_CHECKING:
    from vcdim.results.capacity import Dimension, Growth

plot_option = click.option("--plot", metavar="FILE", help="Draw to a .png, .svg or .pdf file.")


def answer_and_draw(
    question: "Callable[..., Dimension | Growth]",
    arguments: dict[str, Any],
    plot: str | None,
    as_json: bool,
) -> int:
    """Prints the answer before drawing it, so that a full disk cannot lose a long search."""
    if plot is not None:
        from vcdim.api.capacity import finite_class
        from vcdim.plots import check_plot_path

        check_plot_path(plot)
        keys = "format", "neighborhoods", "directed", "graph"
        reading = {key: arguments.pop(key) for key in keys}
        arguments["hypothesis_class"] = finite_class(arguments["hypothesis_class"], **reading)
    with progress_line() as progress:
        result = question(**arguments, progress=progress)
    status = show(result, as_json)
    if plot is not None:
        from vcdim.plots.growth import draw_growth

        draw_growth(arguments["hypothesis_class"], result, plot)
    return status
