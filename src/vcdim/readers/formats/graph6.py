"""nauty's graph6 and sparse6, through networkx: a graph to a line, with vertices from 0."""

import re
from array import array
from itertools import chain

from vcdim.errors import quoted
from vcdim.readers.formats import Format, _counted, opens_with
from vcdim.readers.graphs import check_graph
from vcdim.readers.incidence import Incidence, Numbered
from vcdim.readers.text import File


def read(file: File) -> Incidence:
    import networkx

    lines = [(line, text.strip()) for line, text in file.lines() if not text.startswith(("#", "%"))]
    lines = [(line, re.sub("^>>(graph|sparse)6<<", "", text)) for line, text in lines]
    lines = [(line, text) for line, text in lines if text]
    for line, text in lines:
        if not re.fullmatch(":?[?-~]+", text):
            raise file.error(line, f"{quoted(text)} is neither graph6 nor sparse6")
    line, text = lines[_counted.chosen_graph(file, len(lines))]
    size, sparse = _size(text.removeprefix(":")), text[0] == ":"
    if size is None:
        raise file.error(line, "the graph is cut short")
    check_graph(file.name, size, len(text) if sparse else 0)
    try:
        parse = networkx.from_sparse6_bytes if sparse else networkx.from_graph6_bytes
        found = parse(text.encode())
    except networkx.NetworkXError as error:
        raise file.error(line, f"broken graph6: {str(error).lower()}") from None
    ends, names = array("I", chain.from_iterable(found.edges())), Numbered(size)
    return Incidence(file.name, names, names, ends[::2], ends[1::2], kind="graph", directed=False)


def _size(text: str) -> int | None:
    """The number of vertices, in one, three or six characters of six bits."""
    start, length = (2, 6) if text[:2] == "~~" else (1, 3) if text[0] == "~" else (0, 1)
    digits = [ord(letter) - 63 for letter in text[start : start + length]]
    size = sum(digit << 6 * place for place, digit in enumerate(reversed(digits)))
    return size if len(digits) == length else None


def resembles(file: File, kind: str | None, sparse: bool = False) -> bool:
    """No edge is one word. A set could be, but hardly one of just the right length."""
    if kind not in ("graph", None) or not re.fullmatch(r"(?::?[?-~]++\n*+)+:?", file.opening):
        return False
    word = file.content.partition("\n")[0]
    if sparse or word[0] == ":":
        return sparse and word[0] == ":"
    size = _size(word) or 0
    return len(word) - (1 if size < 63 else 4) == (size * (size - 1) // 2 + 5) // 6


FORMAT = Format(
    "graph6",
    ("graph",),
    read,
    suffixes=(".g6", ".graph6"),
    signature=opens_with(">>", ">>graph6<<"),
    resembles=resembles,
    presumed=True,
    takes=("graph",),
)
