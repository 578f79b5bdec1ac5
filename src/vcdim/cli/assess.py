import sys
from contextlib import redirect_stdout
from typing import Any

import click

from vcdim.cli.evaluation import Recorded, answer_and_report, evaluation_options
from vcdim.cli.options import reading_options
from vcdim.core.lazy import lazy_imports

with lazy_imports():
    from vcdim.api.assessment import assess
    from vcdim.assessment.saving import check_model_path, save_model


@click.command("assess", cls=Recorded)
@click.argument("file")
@click.option("--target", required=True, metavar="COLUMN", help="The column of labels.")
@click.option(
    "--model",
    required=True,
    metavar="NAME",
    help="linear-svm, logistic, perceptron, poly-svm, rbf-svm, stump, tree, forest, adaboost, "
    "mlp, knn, hist-boosting, xgboost or lightgbm; or ising, integer or short-tree, which "
    "certify themselves.",
)
@click.option(
    "--param", "params", multiple=True, metavar="KEY=VALUE", help="A setting of scikit-learn's."
)
@click.option(
    "--epsilon", default="0.05", metavar="E", help="For the sample size; 0.05 by default."
)
@click.option(
    "--holdout",
    default="0.3",
    metavar="SHARE",
    help="Of the rows or groups; 0.3 by default. A model that certifies itself allows 0.",
)
@click.option("--seed", default="0", metavar="N", help="For the split and the fit.")
@click.option("--learning-curve", is_flag=True, help="Estimate the error at smaller sizes too.")
@click.option("--save", metavar="FILE", help="Write the certified model there, for skops.")
@click.option("--threads", metavar="N", help="For the fit; by default each library decides.")
@evaluation_options
@reading_options
@click.option("--categorical", metavar="A,B,...", help="Columns to read as categories.")
@click.option("--exclude", metavar="A,B,...", help="Columns that are not to be features.")
def command(
    file: str, model: str, html: str | None, save: str | None, as_json: bool, **arguments: Any
) -> int:
    """Fit a model to the table in FILE, and bound its error on new rows."""

    def question() -> Any:
        with redirect_stdout(sys.stderr):  # a verbose model prints
            return assess(model, file, **arguments)

    def keep(result: Any) -> None:
        if save is not None:
            save_model(result.model, save)

    check_model_path(save, file, html)
    return answer_and_report(question, file, html, as_json, keep)
