"""The count that de Mello, Ponti and Ferreira print for p hyperplanes, and its correction."""

from vcdim.bounds.growth import log_cover
from vcdim.bounds.interval_arithmetic import (
    Ball,
    ball,
    log,
    log_binomial,
    log_falling_sum,
    log_sum,
    smaller,
)
from vcdim.bounds.sized import bare_report
from vcdim.results.base import ClassReport


def log_published_count(points: int, features: int, count: int) -> Ball:
    """The natural logarithm of 2 Σ C(n - 1, i)^p, for i from 0 to h."""
    gaps = points - 1

    def log_terms(top: int, bottom: int) -> Ball:
        terms = log_falling_sum(lambda size: (ball(size) / (gaps - size + 1)) ** count, top, bottom)
        return count * log_binomial(gaps, top) + terms

    last, middle = min(features, gaps), gaps // 2
    total = log_terms(min(last, middle), 0)
    if last > middle:  # the terms past the peak mirror those before it
        total = log_sum(total, log_terms(gaps - middle - 1, gaps - last))
    return log(2) + total


class FixedRule:
    """The correction: each hyperplane labels the points alone, and a fixed rule adds nothing."""

    why_unbounded = None
    shattered = 0

    def __init__(self, features: int, count: int) -> None:
        self.features = features
        self.count = count

    def log_growth(self, points: int) -> Ball:
        return smaller(self.count * log_cover(points, self.features), points * log(2))

    def log_size(self) -> None:
        return None


class Published:
    """Stands in for a class under the inequality `de-mello`, and answers for 2n with n points."""

    proven = False
    table_points: int | None = None
    why_unbounded = None
    shattered = 0

    def __init__(self, name: str, features: int, count: int) -> None:
        self.name = name
        self.features = features
        self.count = count

    def log_growth(self, points: int) -> Ball:
        return log_published_count(points // 2, self.features, self.count)

    def log_size(self) -> None:
        return None

    def report(self) -> ClassReport:
        return bare_report(self.name, "theorem")

    def record(self, points: list[int]) -> None:
        return None
