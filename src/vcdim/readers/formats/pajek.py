"""Pajek's networks and project files.

networkx has a reader, but it merges vertices of one label, misreads `*Edgeslist`, and takes the
edges that follow `*Arcs` for arcs.
"""

import re
from array import array

from vcdim.errors import quoted
from vcdim.readers.formats import Format, Reading, _counted, opens_with
from vcdim.readers.graphs import check_graph
from vcdim.readers.incidence import Incidence
from vcdim.readers.text import File

_LINKS = "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"
_OTHER_OBJECTS = "*partition", "*vector", "*permutation", "*cluster", "*hierarchy"


def read(file: File, reading: Reading) -> Incidence:
    networks = _networks(file)
    (first, words), *lines = networks[_counted.chosen_graph(file, len(networks), reading)]
    if len(words) not in (2, 3):
        raise file.error(first, "expected `*Vertices N`, or `*Vertices N FIRST` for two modes")
    size, first_mode, *_ = *_counted.wholes(file, first, words[1:]), 0
    check_graph(file.name, size, sum(len(words) for _, words in lines))
    if first_mode > size:
        raise file.error(first, "the first mode has more vertices than there are")
    labels: dict[int, str] = {}
    arcs, edges = array("I"), array("I")
    section, start = "*vertices", first
    cells: list[str] = []
    for line, words in [*lines, (0, ["*edges"])]:
        if words[0][:1] == "*":
            if section == "*matrix":
                ends = edges if first_mode else arcs
                ends.extend(_matrix(file, start, cells, size, first_mode))
            section, start, cells = words[0].lower(), line, []
            if section not in _LINKS:
                raise file.error(line, f"{quoted(words[0])} is not read; expected *Edges or *Arcs")
        elif section == "*vertices":
            labels[_counted.places(file, line, words[:1], size)[0]] = words[:2][-1]
        elif section == "*matrix":
            cells += words
        elif section.endswith("list"):
            tail, *heads = _counted.places(file, line, [w.removeprefix("-") for w in words], size)
            ends = arcs if section == "*arcslist" else edges
            ends.extend(end for head in heads for end in (tail, head))
        elif len(words) < 2:
            raise file.error(line, "an edge needs two vertices")
        else:
            ends = arcs if section == "*arcs" else edges
            ends.extend(_counted.places(file, line, words[:2], size))
    mixed = edges[::-1] if arcs and reading.directed else array("I")
    graph = _counted.numbered_graph(file, size, arcs + edges + mixed, directed=bool(arcs))
    if labels:
        names = [labels.get(vertex) or str(vertex + 1) for vertex in range(size)]
        if len(set(names)) == size:
            graph.rows = graph.columns = names
        else:
            file.note(first, "some labels repeat, so the vertices are named by their numbers")
    return graph


def _networks(file: File) -> list[list[tuple[int, list[str]]]]:
    """The lines of each network, from its `*Vertices` on."""
    networks: list[list[tuple[int, list[str]]]] = []
    skipping = False
    for line, text in file.lines():
        words = [a or b for a, b in re.findall(r'"([^"]*)"|([^\s,;]+)', text)]
        if not words or words[0][:1] in ("%", "#"):
            continue
        keyword = words[0].lower()
        if keyword == "*network" or keyword in _OTHER_OBJECTS:
            skipping = keyword != "*network"
        elif keyword == "*vertices" and not skipping:
            networks.append([(line, words)])
        elif not networks and not skipping:
            file.note(line, f"skipped {quoted(text)} as a title")
        elif not skipping:
            networks[-1].append((line, words))
    return networks


def _matrix(file: File, line: int, cells: list[str], size: int, first_mode: int) -> list[int]:
    """The ends of the edges. With two modes, a row is of the first and a column of the second."""
    rows, columns = first_mode or size, size - first_mode
    _counted.check_promise(file, line, rows * columns, len(cells), "entries")
    try:
        ones = [place for place, cell in enumerate(cells) if float(cell)]
    except ValueError:
        raise file.error(line, "this matrix holds something other than numbers") from None
    return [end for one in ones for end in (one // columns, first_mode + one % columns)]


FORMAT = Format(
    "Pajek",
    ("graph",),
    read,
    suffixes=(".paj",),
    shared_suffixes=(".net",),
    signature=opens_with("*vertices", rf"\*vertices{_counted.GAP}\d"),
    several=True,
)
