"""METIS: `VERTICES EDGES [WEIGHTS [COUNT]]`, and then each vertex's neighbors on a line.

A blank line is a vertex without neighbors. PACE writes directed graphs in the same way.
"""

from array import array
from itertools import repeat

from vcdim.readers.formats import Format, _counted, attempt
from vcdim.readers.graphs import check_graph
from vcdim.readers.incidence import Incidence
from vcdim.readers.text import File


def read(file: File) -> Incidence:
    lines = _counted.words_by_line(file, blanks=True)
    first, words = _counted.first_line(file, lines)
    counts = _counted.wholes(file, first, words)
    flags = f"{sum(counts[2:3]):03}"
    if not 2 <= len(counts) <= 4 or len(flags) > 3 or flags.strip("01"):
        raise file.error(first, "expected METIS's `VERTICES EDGES`, and perhaps flags such as 011")
    size, edges = counts[:2]
    check_graph(file.name, size, edges)
    has_size, has_weights, has_lengths = map(int, flags)
    skipped = has_size + has_weights * max([*counts[3:], 1])
    graph, vertex = _counted.numbered_graph(file, size, array("I"), directed=False), 0
    for vertex, (line, words) in enumerate(lines, 1):
        if vertex > size and words:
            message = f"line {first} promises {size:,} vertices, and a blank line counts as one"
            raise file.error(line, f"this is one vertex too many: {message}")
        if vertex <= size and (len(words) < skipped or (len(words) - skipped) % (1 + has_lengths)):
            raise file.error(line, f"a weight is missing that the flags {flags} promise")
        _counted.wholes(file, line, words)
        neighbors = _counted.places(file, line, words[skipped :: 1 + has_lengths], size)
        graph.one_columns.extend(neighbors)
        graph.one_rows.extend(repeat(vertex - 1, len(neighbors)))
        if len(graph.one_rows) > 2 * edges:
            raise file.error(line, f"there are more than the {edges:,} edges of line {first}")
    graph.directed = len(graph.one_rows) == edges > 0
    if graph.directed or skipped:  # otherwise an editor may have cut blank lines off the end
        _counted.check_promise(file, first, size, min(vertex, size), "vertices")
    if not graph.directed:
        _counted.check_promise(file, first, 2 * edges, len(graph.one_rows), "neighbors")
        _check_both_ways(file, first, graph)
    if int(flags):
        _counted.note_weights(file, first)
    return graph


def _check_both_ways(file: File, line: int, graph: Incidence) -> None:
    size, ends = len(graph.rows), (graph.one_rows, graph.one_columns)
    arcs = {x * size + y for x, y in zip(*ends, strict=True)}
    arcs.difference_update(y * size + x for x, y in zip(*ends, strict=True))
    if arcs:
        source, target = divmod(min(arcs), size)
        message = f"vertex {source + 1} lists {target + 1}, which does not list it"
        raise file.error(line, f"{message}; a blank line counts as a vertex")


def resembles(file: File, kind: str | None) -> object:
    asked = kind in ("graph", "sets", None) and _counted.starts_with_counts(file, 4)
    graph = attempt(lambda: read(file), file) if asked else None
    return graph and graph.one_rows and not graph.directed


FORMAT = Format(
    "METIS",
    ("graph",),
    read,
    suffixes=(".metis",),
    shared_suffixes=(".graph", ".mgraph"),
    resembles=resembles,
)
