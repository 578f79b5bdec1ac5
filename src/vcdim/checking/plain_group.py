"""A table's symmetries for the second search, which trusts none until it has checked it."""

from collections.abc import Collection, Sequence
from functools import cached_property
from random import Random

import numpy as np

from vcdim.checking.plain_search import Names
from vcdim.checking.saved import Refuted

_ELEMENTS = 10


class PlainGroup:
    """Any subgroup will do, so a stabilizer is known by a few random elements."""

    def __init__(self, degree: int, elements: Sequence[Names]) -> None:
        self._degree = degree
        self._elements = [one for one in elements if (one != np.arange(degree)).any()]

    @classmethod
    def checked(
        cls, generators: Sequence[Sequence[int]], rows: Collection[frozenset[int]], points: int
    ) -> "PlainGroup":
        """An image is twice a point, plus 1 if its labels are exchanged. A row lists its ones."""
        for place, signed in enumerate(generators, 1):
            images = [image // 2 for image in signed]
            if sorted(images) != list(range(points)):
                raise Refuted(f"generator {place} is no permutation of the table's points")
            exchanged = frozenset(image // 2 for image in signed if image % 2)
            if any(exchanged ^ {images[point] for point in row} not in rows for row in rows):
                raise Refuted(f"generator {place} is no symmetry of the table")
        return cls(points, [np.array(signed) // 2 for signed in generators])

    @cached_property
    def highest(self) -> Names:
        """For each point, the highest of its orbit."""
        highest, before = np.arange(self._degree), np.zeros(0, np.int64)
        while self._elements and not np.array_equal(highest, before):
            before = highest
            for element in self._elements:
                highest = np.maximum(highest, highest[element])
                highest[element] = np.maximum(highest[element], highest)
            highest = highest[highest]
        return highest

    @cached_property
    def lowest(self) -> Names:
        lowest = np.arange(self._degree)
        np.minimum.at(lowest, self.highest, np.arange(self._degree))
        return lowest[self.highest]

    def stabilizer(self, fixed: int) -> "PlainGroup":
        if not self._elements:
            return self
        random, product, mixed = Random(fixed), np.arange(self._degree), []
        for _ in range(_ELEMENTS):
            for element in random.choices(
                self._elements, k=2 * len(self._elements) + random.getrandbits(1)
            ):
                product = element[product]
            mixed.append(product)
        inverses = [(step, np.argsort(step)) for step in self._elements]
        way_back, orbit = dict[int, Names](), [fixed]
        for point in orbit:
            for step, inverse in inverses:
                if (further := int(inverse[point])) != fixed and further not in way_back:
                    way_back[further] = step
                    orbit.append(further)
        for place, element in enumerate(mixed):
            while element[fixed] != fixed:
                mixed[place] = element = way_back[element[fixed]][element]
        return PlainGroup(self._degree, mixed)
