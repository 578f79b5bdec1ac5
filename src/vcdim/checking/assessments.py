"""What the checkers of both kinds of assessment read alike: the split and the held-out rows."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

from vcdim.arguments import probability
from vcdim.bounds.proportions import Counted, Proportion
from vcdim.bounds.rates import proportion_of
from vcdim.checking import evaluations
from vcdim.checking.claims import compare
from vcdim.checking.evaluations import size
from vcdim.checking.guarantees import exact_input
from vcdim.checking.saved import Refuted, Saved
from vcdim.families.models import holdout_guarantee


class Split(NamedTuple):
    epsilon: Fraction
    delta: Fraction
    labels: int
    training_rows: int
    training_errors: int
    holdout_rows: int
    holdout_groups: int | None


def read_split(saved: Saved) -> Split:
    given = saved.part("given").get("holdout", str)
    share = probability(given, f"{saved.name}: 'holdout'", zero=True)
    rows, labels = size(saved, "rows", 2), evaluations.label_counts(saved)
    held, groups = math.ceil(rows * share), None
    if saved.has("groups"):
        held, groups = size(saved, "holdout_rows"), math.ceil(size(saved, "groups", 2) * share)
    if held >= rows:
        raise Refuted("the split leaves no training row")
    errors = saved.integer("training_errors")
    if errors > rows - held or saved.integer("holdout_errors") > held:
        raise Refuted("there are more errors than rows")
    counts = {"training_rows": rows - held, "holdout_rows": held}
    compare(saved, counts, counts)
    levels = exact_input(saved, "epsilon"), exact_input(saved, "delta")
    return Split(*levels, len(labels), rows - held, errors, held, groups)


def check_held_out(saved: Saved, split: Split) -> tuple[str, ...]:
    """Returns the keys that it has checked. Release 0.1 saved no rates."""
    errors: Proportion | None = None
    has_rates = any(map(saved.has, ("rates", "guarantee", "groups", "passed", "max_error")))
    if split.holdout_rows and has_rates:
        rate = evaluations.check_rates(saved, split.holdout_rows, split.holdout_groups, split.delta)
        compare(saved, {"holdout_errors": rate.count}, ["holdout_errors"])
        errors = proportion_of(rate)
    elif split.holdout_rows:
        errors = Counted(saved.integer("holdout_errors"), split.holdout_rows)
    expected = holdout_guarantee(errors, split.epsilon, split.delta)
    compare(saved, expected, expected)
    if split.holdout_rows and has_rates:
        evaluations.check_gate(saved, expected["holdout_risk"])
    shared = evaluations.CHECKED if has_rates else ("delta", "given")
    return (*expected, *shared, "training_rows", "holdout_rows", "epsilon")


def check_training(saved: Saved, fields: dict[str, Any]) -> tuple[str, ...]:
    expected = {"class" if key == "class_name" else key: value for key, value in fields.items()}
    compare(saved, expected, expected)
    return tuple(expected)
