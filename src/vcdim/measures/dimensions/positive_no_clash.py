"""The no-clash teaching dimension, where a member's set holds only points that it labels 1."""

from vcdim.measures.dimensions.no_clash import NoClash


class PositiveNoClash(NoClash):
    kind, is_positive = "positive-no-clash", True


measure = PositiveNoClash.measure
