from dataclasses import replace
from typing import Any

import click

from vcdim.cli.options import (
    class_options,
    json_option,
    limit_options,
    plot_option,
    symmetry_option,
)
from vcdim.cli.output import progress_line, show, show_list
from vcdim.core.lazy import lazy_imports

with lazy_imports():
    from vcdim.api.counting import count_labelings


@click.command("count")
@class_options
@click.argument("points", metavar="FILE")
@click.option("--missing", is_flag=True, help="Show a labeling that no member gives.")
@click.option("--list", is_flag=True, help="Print all that occur, and nothing else.")
@click.option("--labels", metavar="+-+...", help="Show a member that gives them, or an obstacle.")
@plot_option
@click.option("--weights-for", metavar="+-+...", help="ising:N: show weights for this labeling.")
@click.option("--polynomial", is_flag=True, help="Show the hyperplanes' characteristic polynomial.")
@symmetry_option
@limit_options
@json_option
def command(as_json: bool, **arguments: Any) -> int:
    """How many labelings a class gives to the points in FILE.

    For a class of shapes, FILE is a table (CSV, TSV or xlsx) with a point in each row. For a class
    on bits or signs it lists patterns, and for any other finite class, the names of points.
    """
    with progress_line() as progress:
        result = count_labelings(**arguments, progress=progress)
    if arguments["list"] and not as_json:
        return show_list(replace(result, labelings=None), result.labelings or ())
    return show(result, as_json)
