"""Checks a count of the labelings that an Ising perceptron gives to some patterns."""

from collections.abc import Callable
from functools import partial

import numpy as np

from vcdim.checking import classes
from vcdim.checking.claims import (
    COUNTED,
    CheckReport,
    VerifyOptions,
    count_interval,
)
from vcdim.checking.classes import points_named
from vcdim.checking.given_labels import LabelsReport, Reference, check_labels, labels_of_numbered
from vcdim.checking.ising.labelings import (
    MOST_INPUTS,
    MOST_MARKED_PATTERNS,
    Folded,
    Signs,
    as_signs,
    folded_labelings,
    is_shattered_by_layout,
)
from vcdim.checking.listed_labelings import check_list, require_signs
from vcdim.checking.saved import Refuted
from vcdim.core import bits
from vcdim.core.errors import OutOfReach, quoted
from vcdim.families.named.ising import IsingClass
from vcdim.families.sample import Sample
from vcdim.readers.patterns import read_patterns
from vcdim.results.ising import SavedIsingCount
from vcdim.shapes.examples import Examples

Shown = Callable[[float], None]

_MOST_PATTERNS_FOR_FREQUENCIES = 28
_MOST_INPUTS_FOR_OBSTACLES = 31


def check(saved: SavedIsingCount, given: VerifyOptions) -> CheckReport:
    """Recounts the embedded patterns, and compares them with their file if that is given."""
    size, lower, upper = count_interval(saved)
    family = classes.built_in(saved, IsingClass)
    inputs, texts, progress = family.inputs, list(saved.patterns), given.progress
    if not texts or len(texts) != size:
        raise Refuted(f"the result is for {quoted(size)} points, but holds {len(texts)} patterns")
    patterns = as_signs(texts, inputs)
    source = given.points if given.source is None else given.source
    reading = given._replace(source=source).options(saved)
    if source is not None and read_patterns(source, inputs, reading).signs != texts:
        raise Refuted("the result's patterns are not those of the file")
    if saved.reached is not None and saved.reached != (saved.weights is not None):
        raise Refuted("'reached' does not agree with 'weights'")
    if saved.threshold is not None and (inputs % 2 or saved.weights is None):
        raise Refuted("only weights for even N have a threshold")
    if saved.weights is not None:
        _check_weights(saved, saved.weights, patterns, inputs)
    labels = _check_labels(saved, family, patterns)
    if labels.finding and lower != upper and saved.missing is None:
        return labels.alone(
            ["class", "class_kind", "weights", "threshold", *["patterns"] * (source is not None)]
        )

    caveats = ["The count holds for these patterns. It is not the growth function."]
    checked = [
        "class",
        "class_kind",
        *COUNTED,
        "missing",
        "labelings",
        "weights",
        "threshold",
        "min_frequency",
    ]
    checked += ["patterns"] * (source is not None)
    if is_shattered_by_layout(patterns):
        count, reached = 1 << size, None
    else:
        reached = Folded(patterns)
        count = reached.count(1 << size, progress)
    if count < lower or (upper is not None and count > upper):
        claimed = quoted(lower if count < lower else upper)
        raise Refuted(f"the patterns get {quoted(count)} labelings, not {claimed}")
    absent = {} if saved.missing is None else {"missing": saved.missing}
    if saved.reached is False:
        absent["labeling"] = saved.needs(saved.labeling, "labeling")
    for labeling in (require_signs(text, key, size) for key, text in absent.items()):
        if reached is None or labeling in reached:
            raise Refuted(f"some weights do give the labeling {quoted(labeling)}")
    if saved.labelings is not None:
        check_list(saved, family, points_named(family.definition, texts))
    if saved.min_frequency is not None:
        least = _least_frequency(patterns, progress) if count == 1 << size else 0
        if least is None:
            caveats.append("The minimum frequency is too costly to recount.")
            checked.remove("min_frequency")
        elif least != saved.min_frequency:
            raise Refuted(f"the minimum frequency is {least:,}")
    shown = f"{count:,}" if size <= 64 or count < 1 << size else f"all 2^{size}"
    finding = f"{family.name} gives these {size:,} patterns {shown} labelings"
    return labels.added_to(CheckReport(finding, tuple(checked), tuple(caveats)))


def _check_labels(saved: SavedIsingCount, family: IsingClass, patterns: Signs) -> LabelsReport:
    if "member" not in saved.keys:  # releases before it gave the weights alone
        return LabelsReport()
    threshold = {None: "", 1: "+", -1: "-"}.get(saved.threshold, "")
    if saved.member != (saved.weights and saved.weights + threshold):
        raise Refuted("'member' does not agree with 'weights'")
    points = points_named(family.definition, saved.patterns)
    rows = {point: row for row, point in enumerate(points)}

    def occurring(examples: Examples) -> Callable[[int], bool]:
        if not examples.points:
            return lambda labeling: True
        if (
            family.weights > _MOST_INPUTS_FOR_OBSTACLES
            or len(examples.points) > MOST_MARKED_PATTERNS
        ):
            raise OutOfReach("there are too many weight vectors")
        reached = Folded(patterns[[rows[point] for point in examples.points]])
        reached.count(1 << reached.size, lambda share: None)
        return lambda labeling: bits.as_signs(labeling, reached.size) in reached

    reference = Reference(partial(labels_of_numbered, saved, family.definition, points), occurring)
    return check_labels(saved, family, Sample(points, {}), reference)


def _check_weights(saved: SavedIsingCount, text: str, patterns: Signs, inputs: int) -> None:
    weights = as_signs([require_signs(text, "weights", inputs)], inputs)[0]
    if inputs % 2 == 0:
        if (threshold := saved.needs(saved.threshold, "threshold")) not in (-1, 1):
            raise Refuted("the threshold is not 1 or -1")
        weights[-1] = threshold
    products = (patterns * weights).sum(axis=1, dtype=np.int64)
    labels = "".join("+" if product > 0 else "-" for product in products)
    if labels != require_signs(saved.needs(saved.labeling, "labeling"), "labeling", len(patterns)):
        raise Refuted(f"the weights give the labeling {quoted(labels)}, not the one claimed")


def _least_frequency(patterns: Signs, progress: Shown) -> int | None:
    size, inputs = patterns.shape
    if inputs > MOST_INPUTS or size > _MOST_PATTERNS_FOR_FREQUENCIES:
        return None
    frequencies = np.zeros(1 << size - 1, np.int64)
    for labelings in folded_labelings(patterns, progress):
        np.add.at(frequencies, labelings, 1)
    return int(frequencies.min())
