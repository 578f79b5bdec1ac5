from typing import Any

import click

from vcdim.cli.options import class_options, json_option, search_options, symmetry_option
from vcdim.cli.plotting import answer_and_draw, plot_option


@click.command("growth")
@class_options
@click.option("--points", metavar="M", required=True, help="How many points.")
@plot_option
@search_options
@symmetry_option
@json_option
def command(plot: str | None, as_json: bool, **arguments: Any) -> int:
    """The most labelings that a class gives to any M points."""
    from vcdim.api.capacity import growth

    return answer_and_draw(growth, arguments, plot, as_json)
