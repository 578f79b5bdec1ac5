"""What every hypothesis class can say of itself, and the protocols for what only some can do.

A question asks for the protocol that it needs, as in `family.counter`, and gets None from a class
that lacks it. Every finite class is held by the one wrapper in `tabulated.py`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Protocol, runtime_checkable

from vcdim.core.caching import uncached
from vcdim.core.stopping import Budget
from vcdim.families.finite_class import FiniteClass
from vcdim.families.sample import Obstacle, Sample
from vcdim.families.spec import Spec
from vcdim.readers.options import ReadOptions
from vcdim.results.base import ClassReport

if TYPE_CHECKING:
    from fractions import Fraction

    from numpy.random import Generator

    from vcdim.bounds.answers import Bounded, Subject
    from vcdim.results.capacity import Dimension
    from vcdim.results.count import Count
    from vcdim.search.runner import Runner
    from vcdim.shapes import Point
    from vcdim.shapes.examples import Examples, Fit
    from vcdim.shapes.regions import Regions, View


class CountsLabelings(Protocol):
    """A class that can count and list its labelings of given points."""

    @property
    def count_options(self) -> tuple[str, ...]:
        """The further keywords that `count` takes."""

    def read_points(self, source: object, options: ReadOptions) -> Sample:
        """Reads the points in a file or a list. See `vcdim.count_labelings`."""

    def count(self, sample: Sample, runner: "Runner", **options: Any) -> "Count": ...

    def labelings(self, points: Sequence[Any], budget: Budget) -> Collection[int]:
        """Lists each labeling of these points once, without native code."""

    def require_listable(self, points: Sequence[Any], runner: "Runner") -> None:
        """Raises OutOfReach if it can tell sooner than `labelings` that there are too many."""

    def obstacle(self, points: Sequence[Any], budget: Budget) -> Obstacle | None:
        """Finds labels for some of the points that no member gives. None if they are shattered."""

    def fit(self, examples: "Examples", budget: Budget) -> "Fit":
        """Finds a member that gives the examples their labels, or a conflict among them.

        The examples may be none, or repeat a point. The conflict need not be minimal, and may be
        all of them. It raises OutOfReach, with the reason, if it cannot tell.
        """


@runtime_checkable
class FitsOnThreads(Protocol):
    """A class that has a quicker `fit` if it is given a runner's threads."""

    def fit_on(self, runner: "Runner", examples: "Examples", budget: Budget) -> "Fit": ...


@runtime_checkable
class ListsNatively(Protocol):
    """A class that has a quicker `labelings`, for points whose labelings it has counted."""

    def listed(self, points: Sequence[Any], runner: "Runner") -> list[str]:
        """Lists each labeling of one or more points once, in + and -."""


class DrawsMembers(Protocol):
    """A class whose members are regions of the line or the plane."""

    @property
    def needs_distances(self) -> bool:
        """Whether stretching one axis can change its labelings."""

    def unlabelled(self, points: "list[Point]") -> tuple[int, str] | None:
        """The place of a point to which the class gives no label, and why."""

    def regions(self, view: "View", budget: Budget) -> "Regions":
        """Gives, for each labeling that occurs, a member with that labeling."""


class TestsLabels(Protocol):
    """A class that is known only by a user's test of whether some member gives some labels."""

    def drawn(self, rng: "Generator", size: int) -> list[Any]:
        """Draws so many points with the user's sampler."""

    def read_points(self, source: object) -> Sample: ...

    def accepts(self, points: Sequence[Any], labeling: int, budget: Budget) -> bool: ...

    def labelings(self, points: Sequence[Any], budget: Budget) -> Collection[int]: ...

    def refuse(self) -> NoReturn:
        """Says that a test bounds the growth function only from below."""


class HasManyLabels(Protocol):
    """A table of any labels, which a dimension's `measure_labels` searches."""

    @property
    def labels_are_numbers(self) -> bool:
        """Whether the labels can be held against a threshold."""


class Named:
    """What the registry reads of a class in the folder `named`."""

    example: ClassVar[str]
    meaning: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    usual_size: ClassVar[str | None] = None
    """What follows the colon if the name is bare. Empty for a name that takes no size."""
    operands: ClassVar[int] = 0
    """How many classes it takes in brackets."""
    takes_points: ClassVar[bool] = False
    """Whether the last operand is a file of points instead."""

    @classmethod
    def from_spec(cls, spec: Spec, *operands: Any) -> "HypothesisClass | FiniteClass":
        """A finite operand comes without its wrapper, and a finite class may be given back so."""
        raise NotImplementedError


class HypothesisClass(Named, ABC):
    """A family of classifiers, as every question takes it."""

    name: str
    kind: str
    """Tells `verify` how to get the class back. docs/formats.md lists the kinds."""
    labels = 2
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: str | None = None
    share: "Fraction | int" = 1
    """The share of δ that it may spend: less than 1 if the data chose it among many sizes."""
    table_points: int | None = None
    """For a guarantee that holds only on the points of a table, how many those are."""
    is_a_model = False
    """Whether it stands for a model that a user handed in."""
    runs_user_code = False
    """Whether it calls code of its user's, which may not pickle."""
    features: int | None = None
    """How many coordinates a point has, if it has any."""

    @property
    def counter(self) -> CountsLabelings | None:
        return None

    @property
    def drawer(self) -> DrawsMembers | None:
        return None

    @property
    def tester(self) -> TestsLabels | None:
        return None

    @property
    def label_table(self) -> HasManyLabels | None:
        return None

    @property
    def size(self) -> int | None:
        """An upper bound on the number of different classifiers, if that is finite."""
        return None

    @property
    def fingerprint(self) -> str:
        """What a checkpoint knows the class by."""
        return self.name

    @abstractmethod
    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        """The class as the inequalities see it. One that gains by a search may call for it."""

    def as_published(self) -> "Subject | None":
        """The formulas that de Mello et al. print for the class, if their paper covers it."""
        return None

    def report(self) -> ClassReport:
        """The fields of a result that describe the class."""
        return {
            "class_name": self.name,
            "class_kind": self.kind,
            "assumptions": self.assumptions,
            "notes": self.notes,
            "read": self.read,
        }

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what it has cached, which may be native code's and is worked out again."""
        return uncached(self)

    def __repr__(self) -> str:
        return f"<hypothesis class {self.name}>"
