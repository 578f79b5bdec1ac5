"""The Littlestone dimension: ask for a tree of one depth after another."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from vcdim import _core
from vcdim.measures.dimensions._table_search import TableSearch, Witness
from vcdim.measures.reduced import orbits
from vcdim.results.relatives import Relative

MEMO_BYTES = 2**28
LABELS_FOR_A_ONE = 128  # up to which a set of members is searched as a dense table


class LittlestoneDimension(Relative):
    def _described(self, witness: Sequence[str]) -> tuple[str, Iterable[str]]:
        return "a tree of points, each after a label for the one above", _tree(witness, 0, "")


def _tree(points: Sequence[str], at: int, start: str) -> Iterator[str]:
    if at < len(points):
        yield start + points[at]
        indent = "   " * ((at + 1).bit_length() - 1)
        for label in 0, 1:
            yield from _tree(points, 2 * at + 1 + label, f"{indent}{label}: ")


class Littlestone(TableSearch):
    kind = "littlestone"
    result_type = LittlestoneDimension
    tree: Sequence[int] = ()

    def search(self) -> None:
        table, bounds, runner = self.table, self.bounds, self.runner
        bounds.at_most(table.system.ones_of_first(1).bit_length())
        leaders = [orbit[0] for orbit in orbits(table.points, table.point_images)]
        asked = table.system, leaders, MEMO_BYTES, LABELS_FOR_A_ONE
        trees = runner.call(partial(_core.MistakeTrees.of, *asked))
        while bounds.open:
            depth = bounds.lower + 1
            runner.reporter.doing = f"looking for a tree of depth {depth}"
            if any(runner.call_together(partial(trees.exists, depth))):
                self.tree = runner.call(partial(trees.tree, depth))
                bounds.at_least(depth)
            else:
                bounds.close()

    def witness(self) -> Witness:
        names = {point: self.table.family.definition.point_name(point) for point in set(self.tree)}
        return {"witness": tuple(map(names.__getitem__, self.tree))}


measure = Littlestone.measure
