"""Reference definitions of the combinators."""

from collections.abc import Callable, Iterable
from functools import partial
from operator import or_

from vcdim.checking.reference_shapes import Classifier, Definition, Reader, Stated
from vcdim.families.spec import Spec, split_operands

DEFINITIONS: dict[str, Definition] = {
    "complement": lambda shapes, spec: shapes.complement(*shapes.operands(spec)),
    "union": lambda shapes, spec: shapes.union(*shapes.operands(spec)),
    "intersection": lambda shapes, spec: shapes.intersection(*shapes.operands(spec)),
    "either": lambda shapes, spec: or_(*shapes.operands(spec)),
}


def _names(spec: Spec) -> list[str]:
    return split_operands(spec.text, "", ())[1]


def _complement(spec: Spec, member: Stated) -> Classifier:
    inner = member.fields("complement_of")[0].classifier(*_names(spec))
    return lambda point: not inner(point)


def _joined(rule: Callable[[Iterable[bool]], bool], spec: Spec, member: Stated) -> Classifier:
    parts = list(map(Stated.classifier, member.fields("first", "second"), _names(spec)))
    return lambda point: rule(part(point) for part in parts)


def _either(spec: Spec, member: Stated) -> Classifier:
    key = "second" if member.has("second") else "first"
    return member.fields(key)[0].classifier(_names(spec)[key == "second"])


MEMBERS: dict[str, Reader] = {
    "complement": _complement,
    "union": partial(_joined, any),
    "intersection": partial(_joined, all),
    "either": _either,
}
