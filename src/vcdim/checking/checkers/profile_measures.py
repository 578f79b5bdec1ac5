"""A profile: each measure is a result of its own."""

from vcdim import checking
from vcdim.checking.claims import Given, Proof, compare
from vcdim.checking.saved import Refuted, Saved
from vcdim.errors import quoted


def check(saved: Saved, given: Given) -> Proof:
    measures = saved.part("measures")
    parts = {
        kind: (measures.part(kind), {"quantity": "dimension", "kind": kind})
        for kind in measures.keys
    }
    for key in filter(saved.has, ("shattered", "rademacher")):
        parts[key] = saved.part(key), {"quantity": key}
    if not parts:
        raise Refuted("the profile has no measure")
    scopes = []
    for name, (part, expected) in parts.items():
        expected |= {key: saved.get(key, str) for key in ("class", "class_kind")}
        compare(part, expected, expected)
        if not (verification := checking.check(part, given)):
            raise Refuted(f"for {quoted(name)}, {verification.finding}")
        sides = [
            side for side in ("lower", "upper") if f"'{side}'" not in (verification.scope or "")
        ]
        scopes.append(f"{name} ({' and '.join(sides) or 'neither'})")
    return Proof(
        f"each of its {len(parts)} measures holds as far as its witness goes",
        (),
        (f"The bounds proven are: {', '.join(scopes)}. Verify one alone for its full scope.",),
    )
