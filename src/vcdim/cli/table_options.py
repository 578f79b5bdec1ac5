"""Options of the commands that read a table."""

from collections.abc import Callable
from typing import Any

import click

format_option = click.option(
    "--format", metavar="NAME", help="The table's format, if the file does not show it."
)


def reading_options(function: Callable[..., int]) -> Any:
    for option in (
        click.option("--sheet", metavar="NAME", help="The workbook's first by default."),
        click.option("--decimal", metavar="point|comma", help="If the table leaves it open."),
        click.option(
            "--header/--no-header",
            default=None,
            help="Whether the table starts with names, if it leaves that open.",
        ),
    ):
        function = option(function)
    return function


def table_options(function: Callable[..., int]) -> Any:
    columns = click.option("--columns", metavar="A,B,...", help="The columns to use as features.")
    return columns(reading_options(function))
