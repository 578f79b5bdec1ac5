"""What the commands `assess` and `certify` share."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from vcdim.cli.options import json_option
from vcdim.cli.output import show
from vcdim.lazy import lazy_imports

with lazy_imports():
    from vcdim.assessment.report import check_report_path, write_report

if TYPE_CHECKING:
    from vcdim.results.evaluation import Evaluation


class Recorded(click.Command):
    """Keeps the command as it was typed, for the report."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = shlex.join(["vcdim", str(self.name), *args])
        return super().parse_args(ctx, args)


def evaluation_options(function: Callable[..., int]) -> Any:
    for option in (
        json_option,
        click.option("--html", metavar="FILE", help="Write a report there."),
        click.option("--max-error", metavar="X", help="Exit with 1 if the guarantee is above X."),
        click.option(
            "--group", metavar="COLUMN", help="Rows that belong together, such as a patient's."
        ),
        click.option("--by", metavar="COLUMN", help="Give the rates for each of its values too."),
        click.option(
            "--delta", default="0.05", metavar="D", help="The chance of failure; 0.05 by default."
        ),
    ):
        function = option(function)
    return function


def answer_and_report(
    question: "Callable[[], Evaluation]", file: str, html: str | None, as_json: bool
) -> int:
    """Prints the answer before writing the report, so that a full disk cannot lose it."""
    check_report_path(html, file)
    result = question()
    show(result, as_json)
    if html is not None:
        write_report(result, html, click.get_current_context().meta["typed"])
    return int(result.passed is False)
