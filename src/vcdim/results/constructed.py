"""A dimension of the Ising perceptron whose shattered set is too large to list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vcdim.results.capacity import Dimension


@dataclass(frozen=True, kw_only=True, repr=False)
class ConstructedDimension(Dimension):
    @property
    def construction(self) -> Mapping[str, Any]:
        """The parameters that stand in for a witness. docs/formats.md has the keys."""
        parameters: Mapping[str, Any] = self.evidence["construction"]
        return parameters

    def _proof_lines(self) -> list[str]:
        built, opening = self.construction, "The shattered set is too large to list. It is"
        if built["name"] == "cells":
            layout = f"{built['groups']:,} groups of {built['cells_per_group']:,} cells"
            return [f"{opening} {layout}, each made from:", *(f"  {x}" for x in built["cell"])]
        blocks = (f"  {one['copies']:,} × {' '.join(one['rows'])}" for one in built["blocks"])
        return [f"{opening} the sum of these blocks:", *blocks]
