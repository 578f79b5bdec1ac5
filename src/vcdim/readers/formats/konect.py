"""KONECT: an edge list under `% sym`, `% asym` or `% bip`, and perhaps `% EDGES LEFT RIGHT`.

The two sides of a bipartite graph each count from 1, and are named L1, L2, ... and R1, R2, ...
"""

import re
from dataclasses import replace
from itertools import cycle
from operator import add

from vcdim.readers.formats import Format, _counted, edge_list, opens_with
from vcdim.readers.graphs import check_graph
from vcdim.readers.incidence import Incidence, from_ends
from vcdim.readers.text import File

_GAP = _counted.GAP
_WEIGHTS = r"\w*(?:weighted|positive|signed|dynamic)"
_BANNER = rf'%[ \t,;|"]*(sym|asym|bip)(?:{_GAP}({_WEIGHTS}).*|[ \t,;|"]*$)'


def read(file: File) -> Incidence:
    banner = re.search(rf'(?im)^[ \t"]*{_BANNER}', file.opening)
    if not banner:
        raise file.error(1, "expected a line like `% sym unweighted`")
    line, structure = file.line_at(banner.start()), banner[1].lower()
    if banner[2] == "dynamic":
        raise file.error(line, "edges come and go in this network; list those of one moment")
    counts = re.match(
        rf'\s*"?%[ \t,;|"]*(\d+){_GAP}(\d+){_GAP}(\d+)', file.content[banner.end() :][:200]
    )
    promised, left, right = (
        _counted.wholes(file, line + 1, counts.groups()) if counts else (0, 0, 0)
    )
    sides = {"L": left, "R": right} if structure == "bip" else {"": max(left, right)}
    check_graph(file.name, sum(sides.values()), promised)
    if counts:  # or they would be noted as an edge that a comment hides
        file.content = file.content.replace(counts[0].strip(), "%", 1)
    file.options = replace(file.options, columns=(0, 1), header=False, comments=True)
    ends = edge_list.ends(file)
    graph = from_ends(file.name, map(add, cycle(sides), ends))
    graph.directed = structure == "asym"
    if structure == "bip":
        file.note(line, "the two sides were named L1, L2, ... and R1, R2, ...")
    if counts:
        check_graph(file.name, sum(sides.values()), len(graph.one_rows))
        stated = [f"{side}{n}" for side, size in sides.items() for n in range(1, size + 1)]
        known = set(graph.columns)
        if known.issubset(stated):
            graph.rows = graph.columns = [*graph.columns, *(n for n in stated if n not in known)]
        else:
            file.note(
                line + 1, "some vertices lie beyond these counts, so none was added as isolated"
            )
        if len(graph.one_rows) != promised:
            file.note(
                line + 1, f"{promised:,} edges are promised, but {len(graph.one_rows):,} follow"
            )
    return graph


FORMAT = Format("KONECT", ("graph",), read, signature=opens_with("%", _BANNER))
