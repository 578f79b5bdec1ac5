"""`vc:D`, any two-label class of VC dimension D."""

from vcdim.bounds.growth import log_sauer
from vcdim.bounds.interval_arithmetic import Ball, log, log_sum
from vcdim.families.spec import Spec
from vcdim.families.theorem import TheoremClass


class OfDimension(TheoremClass):
    """A class whose growth is at most Sauer's sum, or with `as_power` the m^d + 1 of textbooks."""

    example = "vc:10"
    meaning = "any class of that dimension; growth=power: m^d + 1, not Sauer's sum"
    options = ("growth",)

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> "OfDimension":
        as_power = spec.one_of("growth", ("sauer", "power"), "sauer") == "power"
        if spec.first.lower() in ("inf", "infinite", "infinity", "∞"):
            return cls(None)
        return cls(spec.size("the dimension", least=0, most=None), as_power)

    def __init__(self, dimension: int | None, as_power: bool = False) -> None:
        self.name = f"vc:{'infinite' if dimension is None else dimension}"
        self.name += ",growth=power" if as_power else ""
        self.stated = dimension or 0
        self.as_power = as_power
        if dimension is None:
            self.infinite = "a class of infinite dimension fits any labels on some samples"

    def _log_growth(self, points: int) -> Ball:
        if not self.as_power:
            return log_sauer(points, self.stated)
        return log_sum(self.stated * log(points), log(1))

    def _dimension_at_least(self) -> int:
        return self.stated

    def _dimension_at_most(self) -> int:
        return self.stated

    def why_at_most(self, dimension: int) -> str:
        return "the name says so"
