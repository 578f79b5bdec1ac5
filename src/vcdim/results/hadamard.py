"""A Hadamard matrix."""

from dataclasses import dataclass
from typing import Any, ClassVar

from vcdim.results.drawable import Drawable


@dataclass(frozen=True, kw_only=True, repr=False)
class Hadamard(Drawable):
    """A square matrix of 1 and -1 with orthogonal rows. Its first row and column are all 1.

    Examples:
        >>> import vcdim
        >>> result = vcdim.hadamard(4)
        >>> result.construction, result.matrix[1]
        ('sylvester-4', (1, -1, 1, -1))
    """

    quantity: ClassVar[str] = "hadamard"
    kind: str = "matrix"

    matrix: tuple[tuple[int, ...], ...]
    """Its rows."""
    construction: str
    """The name of the rule that built it."""
    alternatives: tuple[str, ...] = ()
    """The other constructions of this order."""

    @property
    def order(self) -> int:
        """The number of rows."""
        return len(self.matrix)

    def _answer(self) -> dict[str, Any]:
        return {
            "order": self.order,
            "construction": self.construction,
            "alternatives": self.alternatives,
            "matrix": self.matrix,
        }

    def _lines(self) -> list[str]:
        also = f" (also: {', '.join(self.alternatives)})" if self.alternatives else ""
        return [
            f"Hadamard matrix of order {self.order}: {self.construction}{also}",
            *("".join(["+" if entry > 0 else "-" for entry in row]) for row in self.matrix),
        ]
