import sys
from contextlib import redirect_stdout
from typing import Any

import click

from vcdim.cli.options import json_option
from vcdim.cli.output import show
from vcdim.cli.table_options import table_options


@click.command("assess")
@click.argument("file")
@click.option("--target", required=True, metavar="COLUMN", help="The column of labels.")
@click.option(
    "--model",
    required=True,
    metavar="NAME",
    help="linear-svm, logistic, perceptron, poly-svm, rbf-svm, stump, tree, forest, adaboost, "
    "mlp or knn.",
)
@click.option(
    "--param", "params", multiple=True, metavar="KEY=VALUE", help="A setting of scikit-learn's."
)
@click.option(
    "--epsilon", default="0.05", metavar="E", help="For the sample size; 0.05 by default."
)
@click.option(
    "--delta", default="0.05", metavar="D", help="The chance of failure; 0.05 by default."
)
@click.option("--holdout", default="0.3", metavar="SHARE", help="Of the rows; 0.3 by default.")
@click.option("--seed", default="0", metavar="N", help="For the split and the fit.")
@click.option("--html", metavar="FILE", help="Write a report there.")
@table_options
@click.option("--format", metavar="NAME", help="The table's format, if the file does not show it.")
@click.option("--categorical", metavar="A,B,...", help="Columns to read as categories.")
@json_option
def command(file: str, model: str, as_json: bool, **arguments: Any) -> int:
    """Fit a model to the table in FILE, and bound its error on new rows."""
    from vcdim.api.assessment import assess

    with redirect_stdout(sys.stderr):  # a verbose model prints
        result = assess(model, file, **arguments)
    return show(result, as_json)
