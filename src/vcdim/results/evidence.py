"""What a guarantee for one model rests on, and the figures that stand beside it."""

from dataclasses import dataclass

ROWS, GROUPS = "rows", "groups"


@dataclass(frozen=True)
class Evidence:
    """`count` of `rows`. With a prevalence there is one for each `label`, and None is the rest."""

    label: str | None
    count: int
    rows: int
    mean: float | None
    """Of the own rates of so many `groups`, or blocks in time. None if there are none."""
    groups: int | None


@dataclass(frozen=True)
class Copies:
    """About so many `rows` have copies, so only the `unique_share` of all is credited."""

    rows: int
    unique_share: float


@dataclass(frozen=True)
class Gate:
    """An upper `bound` on an error rate, or a lower one on a recall, and the limit for it.

    Examples:
        >>> import vcdim
        >>> truth = [0, 1] * 85 + [0]
        >>> [gate.passed for gate in vcdim.certify(truth, truth, max_error="5%").gates]
        [True]
    """

    name: str
    """The rate that is gated."""
    label: str | None
    """The label that it is for."""
    part: str | None
    """The value of `by` that it is for; None for all rows."""
    limit: float
    """What the user asked for."""
    bound: float
    """What the rows guarantee."""
    passed: bool
    """Whether the bound is within the limit."""


@dataclass(frozen=True)
class RateInUse:
    """An error rate or a precision where the labels have the shares that were given."""

    name: str
    label: str | None
    lower: float
    upper: float
    estimate: float | None


@dataclass(frozen=True)
class Difference:
    """The model's error rate less that of the `baseline` lies between `lower` and `upper`."""

    baseline: str
    lower: float
    upper: float
    worse: Evidence
    """The rows that only the model gets wrong."""
    better: Evidence
    """The rows that only the baseline gets wrong."""
    unlabelled: Evidence
