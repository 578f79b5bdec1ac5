"""Checks the `members` that prove a formula's lower bound, by evaluating each at the points."""

from collections.abc import Mapping, Sequence
from typing import Any

from vcdim.checking.listed_labelings import require_signs
from vcdim.checking.reference_shapes import Stated
from vcdim.checking.saved import Refuted
from vcdim.core.errors import quoted
from vcdim.core.stopping import spend
from vcdim.families.theorem import TheoremClass

Members = Mapping[str, Any] | None


def count_members(members: Members, family: TheoremClass, points: Sequence[Any]) -> int:
    """Returns how many labelings of the points the result's members give."""
    if fault := family.unlabelled(list(points)):
        raise Refuted(f"point {fault[0] + 1}: {fault[1]}")
    if members is None:
        raise Refuted("the witness of a formula needs its 'members'")
    for labeling, member in members.items():
        require_signs(labeling, "members", len(points))
        stated = Stated(member, family.features or 0, f"the member for {quoted(labeling)}")
        label_of = stated.classifier(family.name)
        for place, (point, sign) in enumerate(zip(points, labeling, strict=True), 1):
            spend(10 * len(family.name))
            if label_of(point) != (sign == "+"):
                raise Refuted(f"{stated.place} does not give point {place} the label {sign}")
    return len(members)
