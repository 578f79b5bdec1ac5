"""The results that only the Ising perceptron and Hadamard matrices have."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from vcdim.core.figures import new_figure
from vcdim.results.capacity import Dimension
from vcdim.results.count import Count
from vcdim.results.drawable import Drawable
from vcdim.results.ising import SavedHadamard, SavedIsingCount
from vcdim.results.schema import (
    Saved,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True, repr=False)
class ConstructedDimension(Dimension):
    """A VC dimension whose shattered set is too large to list, and is given by parameters."""

    @property
    def construction(self) -> Mapping[str, Any]:
        """The parameters that stand in for a witness. docs/formats.md has the keys."""
        return self.evidence["construction"] or {}

    def _proof_lines(self) -> list[str]:
        built, opening = self.construction, "The shattered set is too large to list. It is"
        if built["name"] == "cells":
            layout = f"{built['groups']:,} groups of {built['cells_per_group']:,} cells"
            return [f"{opening} {layout}, each made from:", *(f"  {x}" for x in built["cell"])]
        blocks = (f"  {one['copies']:,} × {' '.join(one['rows'])}" for one in built["blocks"])
        return [f"{opening} the sum of these blocks:", *blocks]


@dataclass(frozen=True, kw_only=True, repr=False)
class IsingCount(Count):
    """A count for an Ising perceptron, with patterns, labelings and weights in + and -.

    A field is None if it was not asked for or is not known.

    Examples:
        >>> import vcdim
        >>> vcdim.count_labelings("ising:3", ["+++", "+--"], weights_for="+-").reached
        True
    """

    _schema: ClassVar[type[Saved]] = SavedIsingCount

    kind: str = "ising"
    patterns: tuple[str, ...]
    """The points that were given."""
    min_frequency: int | None = None
    """The fewest weight vectors that give any one labeling. It is 0 unless they are shattered."""

    @property
    def weights(self) -> str | None:
        """Weights that give the `labeling`. For even N, `member` has one more sign."""
        return None if self.member is None else str(self.member)[: len(self.patterns[0])]

    @property
    def threshold(self) -> int | None:
        """For even N, what is added to the product of `weights` and a pattern."""
        return {"+": 1, "-": -1}.get(str(self.member or "")[len(self.patterns[0]) :])

    def _labeling_lines(self) -> list[str]:
        return []

    def _missing_line(self) -> str:
        return f"A labeling that no weights give: {self.missing}"

    def _details(self) -> list[str]:
        lines = []
        if self.min_frequency is not None:
            lines.append(f"Fewest weight vectors for a labeling: {self.min_frequency:,} (exact)")
        if self.weights is not None:
            threshold = "" if self.threshold is None else f", threshold {self.threshold:+}"
            lines.append(f"Weights for {self.labeling}: {self.weights}{threshold}")
        elif self.reached is False:
            lines.append(f"No weights give {self.labeling}.")
        lines += self._obstacle_lines()
        if self.exact and self.reason:
            lines.append(f"The rest is unknown: {self.reason}.")
        return lines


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
    _schema: ClassVar[type[Saved]] = SavedHadamard
    kind: str = "matrix"

    matrix: tuple[tuple[int, ...], ...]
    """The rows of the matrix."""
    construction: str
    """The name of the rule that built the matrix."""
    alternatives: tuple[str, ...] = ()
    """The other constructions of this order."""

    @property
    def order(self) -> int:
        """The number of rows."""
        return len(self.matrix)

    def _lines(self) -> list[str]:
        also = f" (also: {', '.join(self.alternatives)})" if self.alternatives else ""
        return [
            f"Hadamard matrix of order {self.order}: {self.construction}{also}",
            *("".join(["+" if entry > 0 else "-" for entry in row]) for row in self.matrix),
        ]

    def _draw(self) -> "Figure":
        figure = new_figure(5, 5.3)
        axes = figure.subplots()
        axes.imshow(self.matrix, cmap="gray", vmin=-1, vmax=1, interpolation="nearest")
        axes.set(title=f"{self.construction} (white is +1)", xticks=[], yticks=[])
        return figure
