"""Everything that a search must remember in order to go on, and its form in a checkpoint.

docs/formats.md describes the keys, whose spelling is fixed.
"""

from typing import Any

from vcdim.core.proven import ProvenBounds
from vcdim.search.frontier import Done, Frontier, Unit
from vcdim.search.group import Group, Permutation

AnyBounds = ProvenBounds[Any, Any]


class SearchState:
    def __init__(self) -> None:
        self.nodes = 0
        self.runs = 0
        """How many runs came before this one."""
        self.frontier: Frontier | None = None
        self.refutation: tuple[int, list[Done]] | None = None
        """The smallest size refuted, and the units that did it."""
        self.refuted_from_quads = False
        self.group: Group | None = None
        self._tracked: tuple[AnyBounds, AnyBounds | None] | None = None
        self._saved_bounds: dict[str, Any] | None = None

    @property
    def generators(self) -> tuple[Permutation, ...]:
        return self.group.generators if self.group else ()

    def track(self, dimension: AnyBounds, labelings: AnyBounds | None = None) -> None:
        """Brings the bounds up to those remembered, and remembers them from now on."""
        if saved := self._saved_bounds:
            dimension.offer(_as_points(saved["witness"]))
            if saved["upper"] is not None:
                dimension.at_most(saved["upper"])
            if labelings:
                labelings.at_least(saved["best"][0], _as_points(saved["best"][1]))
                if saved["exhausted"]:
                    labelings.close()
        self._tracked = dimension, labelings

    def to_json(self) -> dict[str, Any]:
        frontier = self.frontier
        return {
            "runs": self.runs + 1,
            "counts": {"nodes": self.nodes},
            "standing": self._bounds(),
            "ledger": frontier
            and {"question": frontier.question, "pending": frontier.pending, "done": frontier.done},
            "refutation": self.refutation,
            **({"from_quads": True} if self.refuted_from_quads else {}),
            "symmetry": self.group and self.group.to_json(),
        }

    def restore(self, saved: dict[str, Any]) -> None:
        self.nodes, self.runs = saved["counts"]["nodes"], saved["runs"]
        self._saved_bounds = saved["standing"]
        if units := saved["ledger"]:
            pending = [
                Unit(tuple(start), tuple(end), budget) for start, end, budget in units["pending"]
            ]
            self.frontier = Frontier(units["question"], [*pending, *_done(units["done"])])
            if not self.frontier.is_whole():
                raise ValueError("a unit is missing")
        if saved["refutation"]:
            size, done = saved["refutation"]
            self.refutation = size, _done(done)
            self.refuted_from_quads = bool(saved.get("from_quads"))
        if group := saved.get("symmetry"):  # format 1 has none
            self.group = Group.from_json(group)

    def _bounds(self) -> dict[str, Any] | None:
        if self._tracked is None:
            return self._saved_bounds
        dimension, labelings = self._tracked
        bounds: dict[str, Any] = {"witness": dimension.witness, "upper": dimension.upper}
        if labelings:
            bounds |= {
                "best": (labelings.lower, labelings.witness),
                "exhausted": not labelings.open,
            }
        return bounds


def _done(rows: list[Any]) -> list[Done]:
    return [Done(tuple(start), tuple(end), nodes, work) for start, end, nodes, work in rows]


def _as_points(saved: list[Any]) -> list[Any]:
    """JSON gives a point with coordinates as a list."""
    return [tuple(point) if isinstance(point, list) else point for point in saved]
