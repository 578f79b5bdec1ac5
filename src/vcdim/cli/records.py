import click

from vcdim.cli.options import json_option
from vcdim.cli.output import show


@click.command("records")
@click.option("--plot", metavar="FILE", help="Draw the bounds to a .png, .svg or .pdf file.")
@json_option
def command(plot: str | None, as_json: bool) -> int:
    """The best stored bounds on the VC dimension of ising:N."""
    from vcdim.api.records import records

    result = records()
    if plot is not None:
        from vcdim.reproduce.mertens.figure import draw_dimensions

        draw_dimensions(result.records, (), plot)
    return show(result, as_json)
