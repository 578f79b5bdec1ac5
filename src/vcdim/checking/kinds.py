"""The kind of a result, and of its class. Results of release 0.1 state neither."""

from vcdim.checking.saved import Saved
from vcdim.families import registry

_ONLY_KIND = {
    "dimension": "vc",
    "growth": "labelings",
    "sample-size": "sufficient",
    "bound": "inequality",
    "assessment": "split",
    "hadamard": "matrix",
    "records": "ising",
}


def with_kinds(saved: Saved) -> Saved:
    """The result, with any kind that it leaves out worked out from the keys that it has."""
    quantity = saved.get("quantity", str)
    kind = _ONLY_KIND.get(quantity)
    if quantity == "count":
        kind = "finite" if saved.has("names") else "ising" if saved.has("patterns") else "geometric"

    name = saved.get("class", str) if saved.has("class") else None
    recorded = saved.part("recorded") if saved.has("recorded") else None
    assumptions = saved.list_of("assumptions", str) if saved.has("assumptions") else []
    if name is None or quantity == "assessment":
        class_kind = None
    elif saved.has("rows") or saved.has("names"):
        class_kind = "table"
    elif f"{name} bounds the class's growth function" in assumptions or (
        recorded and recorded.has("log_growth")
    ):
        class_kind = "growth-function"
    elif name.startswith("ising:"):
        class_kind = "ising"
    else:
        class_kind = "table" if recorded else "theorem"

    kinds = {"kind": kind, "class_kind": class_kind}
    kinds |= {key: saved.get(key, str) for key in kinds if saved.has(key)}
    if name and class_kind == "table" and not saved.has("class_kind") and _is_newer_name(name):
        kinds["class"] = f"./{name}"  # as a file of that name is shown now
    return Saved(saved.name, {**saved.keys, **kinds})


def _is_newer_name(name: str) -> bool:
    return registry.is_name(name) and not registry.is_of_first_release(name)
