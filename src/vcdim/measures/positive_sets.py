"""Sets of positive points that no two members of a sparse table clash on, found greedily."""

from array import array
from collections import Counter, defaultdict
from itertools import chain, pairwise

from vcdim.core.stopping import spend
from vcdim.measures.reduced import ReducedTable


class PositiveSets:
    """It works on the class's own columns, since opposite ones differ here."""

    def __init__(self, table: ReducedTable) -> None:
        self._family = family = table.family
        members, starts, ones = table.system.labelings(range(family.point_count))
        points = array("I", ones)
        rows = (frozenset(points[start:end]) for start, end in pairwise(array("Q", starts)))
        self._rows = dict(zip(array("I", members), rows, strict=True))

    def greedy(self) -> dict[str, tuple[str, ...]]:
        """With the most ones first, each member has a point that tells it from any later one."""
        later: dict[int, set[int]] = defaultdict(set)
        sets = {}
        for count, member in enumerate(sorted(self._rows, key=lambda one: len(self._rows[one]))):
            row, chosen = self._rows[member], list[int]()
            if count:
                chosen.append(min(row, key=lambda point: len(later[point])))
                rivals = later[chosen[0]]
                while rivals:
                    spend(len(row) * (10 + len(rivals)))
                    chosen.append(min(row, key=lambda point: len(rivals & later[point])))
                    rivals = rivals & later[chosen[-1]]
            spend(10 * len(row))
            for point in row:
                later[point].add(member)
            names = map(self._family.definition.point_name, sorted(chosen))
            sets[self._family.row_name(member)] = tuple(names)
        return sets

    def at_least(self) -> int:
        """Members within a member, that lack disjoint sets of its points, each take one of them."""
        within: dict[int, list[frozenset[int]]] = defaultdict(list)  # by their rarest point
        ones = Counter(chain.from_iterable(self._rows.values()))
        for row in filter(None, self._rows.values()):
            within[min(row, key=ones.__getitem__)].append(row)
        most = 0
        for row in self._rows.values():
            near = [other for point in row for other in within[point]]
            spend(10 * len(row) + 5 * len(near))
            used, count = set[int](), 0
            for other in sorted(filter(row.__gt__, near), key=len, reverse=True):
                if used <= other:
                    used, count = used | (row - other), count + 1
            most = max(most, count)
        return most
