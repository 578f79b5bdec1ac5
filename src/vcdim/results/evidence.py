"""The JSON keys that a result holds only for `verify`. docs/formats.md explains each of them."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from vcdim.results.schema import Natural, Positive, Saved, inlined


class EmbeddedRow(TypedDict):
    """A member of the class, with the points of the witness that it labels 1, or their labels."""

    name: str
    ones: NotRequired[Sequence[str]]
    labels: NotRequired[Sequence[str]]


class EmbeddedTable(TypedDict):
    """A whole finite class, with a row of + and - for each member."""

    points: Sequence[str]
    members: Sequence[str]
    rows: Sequence[str]


class RefutedUnit(TypedDict):
    """A range of paths in a search that holds no shattered set."""

    start: Sequence[int]
    end: Sequence[int]
    nodes: Natural


class Refutation(TypedDict):
    """The units of a search that found no shattered set of `size` points."""

    format: NotRequired[Positive | None]
    from_quads: NotRequired[bool]
    size: Positive
    labelings: NotRequired[Positive]
    """For a search over order types, the number of labelings that no type of that size has."""
    units: Sequence[RefutedUnit]
    generators: NotRequired[Sequence[Sequence[int]] | None]


class SatProof(TypedDict):
    """The labelings that no set of `size` points can have all of, as a SAT solver showed."""

    format: Positive
    size: Positive
    labelings: Sequence[str]


class LogGrowth(TypedDict):
    """The bound ln G(points) ≤ numerator / 2^places."""

    points: Natural
    numerator: Natural
    places: Natural


class Recorded(TypedDict, total=False):
    """What was known of a class beyond its name.

    A finite class has `size` and `dimension`, a searched continuous class has `dimension` and
    `witness`, and a user's growth function has `labels` and `log_growth`.
    """

    size: Positive
    dimension: Natural
    witness: Sequence[str] | None
    labels: Positive
    log_growth: Sequence[LogGrowth]


class Block(TypedDict):
    rows: Sequence[str]
    copies: Natural


class BlockSum(TypedDict):
    """A shattered set of the Ising perceptron that is a sum of small blocks."""

    name: str
    patterns: Natural
    blocks: Sequence[Block]
    padding_columns: Natural


class CellLayout(TypedDict):
    """A shattered set of the Ising perceptron that is made of copies of one cell."""

    name: str
    patterns: Natural
    cell: Sequence[str]
    groups: Positive
    cells_per_group: Positive
    code_columns: Natural
    rounding_columns: Natural
    padding_columns: Natural


class Evidence(TypedDict, total=False):
    """What `verify` needs besides the answer. Which keys there are depends on the class."""

    source: Mapping[str, Any] | None
    """The options with which the class or the points were read."""
    rows: Sequence[EmbeddedRow] | None
    table: EmbeddedTable | None
    names: Sequence[str] | None
    """The points that were given to a finite class."""
    coordinates: Sequence[Any] | None
    units: Sequence[str] | None
    """What 1 is worth in each of the `coordinates`, for a result that may hold a member."""
    members: Mapping[str, Mapping[str, Any]] | None
    """For a formula, a member for each labeling that the lower bound counts."""
    recorded: Recorded | None
    proof: SatProof | None
    searched: Sequence[tuple[Natural, Positive]] | None
    """Numbers of points, each with the upper bound on their labelings that a search gave."""
    construction: Mapping[str, Any] | None
    """A `BlockSum` or a `CellLayout`, as its `name` says."""
    shattered_set: Mapping[str, Any] | None
    """The result for the VC dimension, where that bounds another measure from below."""


class SavedWithEvidence(Saved):
    """A saved result that a search or a theorem gave for some class."""

    class_name: str
    class_kind: str
    evidence: Evidence = inlined()

    @property
    def source(self) -> Mapping[str, Any]:
        return self.evidence.get("source") or {}
