"""The JSON of the results that the package `ising` gives, which no checker may import."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from vcdim.results.count import SavedCount
from vcdim.results.schema import Integer, Natural, Positive, Saved


class SavedIsingCount(SavedCount):
    min_frequency: Natural | None = None
    weights: str | None = None
    threshold: Integer | None = None
    patterns: Sequence[str]


class SavedHadamard(Saved):
    order: Positive
    construction: str | None = None
    alternatives: Sequence[str] = ()
    matrix: Sequence[Sequence[int]]


class SavedRecord(TypedDict):
    n: Positive
    lower: Natural
    upper: Natural | None
    witness: Sequence[str]
    command: NotRequired[str]
    seed: NotRequired[Natural]
    upper_proof: NotRequired[str]
    exact: NotRequired[bool | None]


class SavedRecords(Saved):
    records: Sequence[SavedRecord]
