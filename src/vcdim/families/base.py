"""What every hypothesis class can say of itself, and what a finite one adds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from vcdim.caching import cached_property
from vcdim.errors import OutOfReach
from vcdim.families.spec import Spec

if TYPE_CHECKING:
    from vcdim.bounds.answers import Bounded, Subject
    from vcdim.readers.incidence import Incidence
    from vcdim.results.capacity import Dimension, Growth
    from vcdim.results.count import Count
    from vcdim.search.kernel import Kernel
    from vcdim.search.runner import Runner

MOST_ENUMERATED = 2**24  # labels worked out one by one, which take some seconds


class HypothesisClass(ABC):
    """A family of classifiers."""

    name: str
    kind: str
    """Tells `verify` how to get the class back. docs/formats.md lists the kinds."""
    labels = 2
    assumptions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    read: str | None = None

    # For a class in `named`:
    example: ClassVar[str]
    meaning: ClassVar[str]
    options: ClassVar[tuple[str, ...]] = ()
    operands: ClassVar[int] = 0
    """How many classes it takes in brackets."""

    count_options: tuple[str, ...] | None = None
    """The keywords that `count` takes. None if the class cannot count."""

    @classmethod
    def from_spec(cls, spec: Spec, *operands: "HypothesisClass") -> "HypothesisClass":
        raise NotImplementedError

    @property
    def size(self) -> int | None:
        """An upper bound on the number of different classifiers, if that is finite."""
        return None

    @property
    def fingerprint(self) -> str:
        """What a checkpoint knows the class by."""
        return self.name

    def known_dimension(self) -> "Dimension":
        """By theorem, for a class that is not searched."""
        raise NotImplementedError

    def known_growth(self, points: int) -> "Growth":
        raise NotImplementedError

    @abstractmethod
    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        """The class as the inequalities see it. One that gains by a search may call for it."""

    def as_published(self) -> "Subject | None":
        """The formulas that de Mello et al. print for the class, if their paper covers it."""
        return None

    def count(self, source: object, runner: "Runner", **options: Any) -> "Count":
        """The labelings of the points in a file or a list. See `vcdim.count_labelings`."""
        raise NotImplementedError

    def report(self) -> dict[str, Any]:
        """The fields of a result that describe the class."""
        return {
            "class_name": self.name,
            "class_kind": self.kind,
            "assumptions": self.assumptions,
            "notes": self.notes,
            "read": self.read,
        }

    def __repr__(self) -> str:
        return f"<hypothesis class {self.name}>"


class FiniteClass(HypothesisClass):
    """Members and points, each numbered from 0. A subclass needs their counts, and `contains`."""

    kind = "enumerated"
    count_options: tuple[str, ...] | None = ()

    member_count: int
    point_count: int

    @abstractmethod
    def contains(self, member: int, point: int) -> bool:
        """Whether the member labels the point 1. `verify` trusts it, so keep it plain."""

    def member_name(self, member: int) -> str:
        return str(member)

    def point_name(self, point: int) -> str:
        return str(point)

    def symmetries(self) -> Iterable[Sequence[int]]:
        """Generators of a group: each permutes the points, and keeps the table the same but for
        the order of its rows and the complements of some columns."""
        return ()

    @cached_property
    def kernel(self) -> "Kernel":
        """The search. Override it only to do better than the table allows."""
        from vcdim.search.table_kernel import TableKernel

        return TableKernel(self)

    @property
    def size(self) -> int:
        return self.member_count

    @property
    def fingerprint(self) -> str:
        return self.kernel.fingerprint

    @cached_property
    def points_by_name(self) -> dict[str, int]:
        self._require_enumerable(self.point_count, "points")
        return {self.point_name(point): point for point in range(self.point_count)}

    def label(self, points: Sequence[int]) -> Iterator[tuple[int, ...]]:
        """For each member, those of the points that it labels 1, in the order given."""
        self._require_enumerable(self.member_count * max(1, len(points)), "labels to work out")
        for member in range(self.member_count):
            yield tuple(point for point in points if self.contains(member, point))

    def table(self, check: Callable[[], None] = lambda: None) -> "Incidence":
        """Worked out anew, with a call to `check` for each row."""
        from vcdim.readers.incidence import Incidence

        self._require_enumerable(self.member_count * self.point_count, "labels in its table")
        rows: list[str] = []
        table = Incidence(self.name, rows, list(self.points_by_name))
        for member, ones in enumerate(self.label(range(self.point_count))):
            check()
            rows.append(self.member_name(member))
            table.add_row(member, ones)
        return table

    def capacity(self, find_dimension: "Callable[[], Dimension] | None" = None) -> "Bounded":
        from vcdim.bounds.sized import SizeAndDimension

        size, fields = max(self.size, 1), self.report()
        if find_dimension is None:
            return SizeAndDimension(self.name, size, **fields)
        found = find_dimension()
        fields |= {key: getattr(found, key) for key in ("notes", "stats", "stopped")}
        return SizeAndDimension(self.name, size, max(found.upper or 0, 0), **fields)

    def count(self, source: object, runner: "Runner", **options: Any) -> "Count":
        from vcdim.readers.points import point_names
        from vcdim.results.count import Count

        names = point_names(source, self.points_by_name, self.name)
        labelings = self._labelings([self.points_by_name[name] for name in dict.fromkeys(names)])
        return Count(
            method="enumeration",
            lower=labelings,
            upper=labelings,
            points=len(names),
            evidence={**self._origin(), "names": names},
            **self.report(),
        )

    def report_witness(self, witness: list[int]) -> dict[str, Any]:
        """`report`, with the points that prove a lower bound and what `verify` needs for them."""
        return {**self.report(), "witness": tuple(map(self.point_name, witness))}

    def _labelings(self, points: list[int]) -> int:
        return len(set(self.label(points)))

    def _origin(self) -> dict[str, Any]:
        """The keys of a result that say how to get the class back, if its name does not."""
        return {}

    def _require_enumerable(self, count: int, what: str) -> None:
        if count > MOST_ENUMERATED:
            raise OutOfReach(f"{self.name} has more than {MOST_ENUMERATED:,} {what}, the limit")
