"""A graph of the PACE challenges: `p tw N M`, `p ds N M` or the like, and an edge to a line."""

from array import array

from vcdim.readers.formats import Format, _counted, opens_with
from vcdim.readers.graphs import check_graph
from vcdim.readers.incidence import Incidence
from vcdim.readers.text import File

_PROBLEMS = "tw", "td", "tdp", "tww", "ds", "vc", "cep", "ocr"


def read(file: File) -> Incidence:
    lines = _counted.words_by_line(file, "c%#")
    first, words = _counted.first_line(file, lines)
    two_sided = words[:2] == ["p", "ocr"]
    if (
        words[0] != "p"
        or len(words) - two_sided not in (4, 4 + two_sided)
        or words[1] not in _PROBLEMS
    ):
        raise file.error(first, "expected a line like `p ds VERTICES EDGES`; start a title with c")
    counts = _counted.wholes(file, first, words[2:])
    size, promised = sum(counts[: 1 + two_sided]), counts[1 + two_sided]
    check_graph(file.name, size, promised)
    ordering = size if len(counts) == 4 else 0  # an instance with a cutwidth lists its vertices
    ends = array("I")
    for line, words in lines:
        if len(words) != (1 if ordering else 2):
            raise file.error(line, f"expected {'a vertex' if ordering else 'two vertices'}")
        vertices = _counted.places(file, line, words, size)
        ends.extend(() if ordering else vertices)
        ordering -= bool(ordering)
    _counted.check_promise(file, first, promised, len(ends) // 2, "edges")
    return _counted.numbered_graph(file, size, ends, directed=False)


_SIGNATURE = (
    rf"p{_counted.GAP}(?:{'|'.join(_PROBLEMS)})(?:{_counted.GAP}\d+){{2,4}}{_counted.THEN_DATA}"
)
FORMAT = Format(
    "PACE", ("graph",), read, shared_suffixes=(".gr",), signature=opens_with("p", _SIGNATURE)
)
