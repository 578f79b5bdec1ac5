"""What `assess` and `certify` are both asked, and what they both say of the data."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from vcdim.arguments import exact_text, probability
from vcdim.assessment.examples import Examples
from vcdim.bounds.answers import nearest_float

EACH_ROW_ALONE = "the model labels each row by itself"


@dataclass(frozen=True)
class Terms:
    delta: Fraction
    max_error: Fraction | None

    @classmethod
    def checked(cls, delta: object, max_error: object) -> "Terms":
        limit = None if max_error is None else probability(max_error, "the error limit", zero=True)
        return cls(probability(delta, "delta"), limit)

    def fields(self, examples: Examples, **numbers: Fraction) -> dict[str, Any]:
        """Those of a result that do not depend on the model. `numbers` are also given."""
        given = {**numbers, "delta": self.delta, "max_error": self.max_error}
        parts, groups = examples.parts, examples.groups
        return {
            "data": examples.name,
            "target": examples.target,
            "labels": examples.truth.counts(),
            "rows": len(examples),
            "by": parts and parts.title,
            "parts": tuple(parts.names if parts else ()),
            "group": groups and groups.title,
            "groups": groups and len(groups.values),
            "delta": nearest_float(self.delta),
            "max_error": None if self.max_error is None else nearest_float(self.max_error),
            "given": {key: exact_text(value) for key, value in given.items() if value is not None},
            "notes": tuple(examples.notes),
            "read": examples.read,
        }


def sampling(examples: Examples) -> str:
    unit = "groups" if examples.groups else "rows"
    return f"the {unit} are independent, and drawn like the {unit} met later"


def for_rates(examples: Examples) -> str:
    parts = " or parts" * bool(examples.parts)
    return f"for the rates, new rows have no other labels{parts} than these"
