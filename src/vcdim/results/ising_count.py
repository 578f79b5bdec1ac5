"""The labelings that an Ising perceptron gives to some patterns."""

from dataclasses import dataclass
from typing import Any

from vcdim.results.count import Count


@dataclass(frozen=True, kw_only=True, repr=False)
class IsingCount(Count):
    """Patterns, labelings and weights are written in + and -. None is "not asked or not known".

    Examples:
        >>> import vcdim
        >>> vcdim.count_labelings("ising:3", ["+++", "+--"], weights_for="+-").reached
        True
    """

    kind: str = "ising"
    patterns: tuple[str, ...]
    """The points that were given."""
    min_frequency: int | None = None
    """The fewest weight vectors that give any one labeling. It is 0 unless they are shattered."""
    labeling: str | None = None
    """The labeling that weights were asked for."""
    reached: bool | None = None
    """Whether any weights give `labeling`."""
    weights: str | None = None
    """Weights that give the `labeling`."""
    threshold: int | None = None
    """For even N, what is added to the product of `weights` and a pattern."""

    def _answer(self) -> dict[str, Any]:
        keys = "min_frequency", "labeling", "reached", "weights", "threshold", "patterns"
        return {**super()._answer(), **{key: getattr(self, key) for key in keys}}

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
        if self.exact and self.reason:
            lines.append(f"The rest is unknown: {self.reason}.")
        return lines
