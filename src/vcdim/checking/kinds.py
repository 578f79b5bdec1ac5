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


def with_kinds(saved: Saved, has_file: bool) -> Saved:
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
    if name and class_kind == "table" and not saved.has("class_kind"):
        kinds["class"] = _as_file(name, has_file)
    return Saved(saved.name, {**saved.keys, **kinds})


def _as_file(name: str, has_file: bool) -> str:
    """A file that bears a class's name is shown as ./NAME. A name with a size, such as `ising:3`,
    is more likely a forgery than a file, so it takes the file to show that it is one."""
    return f"./{name}" if registry.is_name(name) and (has_file or ":" not in name) else name
