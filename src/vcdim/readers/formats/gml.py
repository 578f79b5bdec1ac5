"""The Graph Modelling Language: plain files by patterns, and all others through networkx."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from vcdim.core.errors import InputError
from vcdim.readers.formats import Format, _counted, opens_with
from vcdim.readers.incidence import Incidence, from_ends
from vcdim.readers.text import File

# What networkx refuses though other programs write it: keys that start with _, 1e-5, NaN, -Inf.
_TOKEN = (
    r'"[^"]*"|#.*|\[|\]|(?<!\S)(?P<key>_\w*+)'
    r"|(?<=\s)(?P<number>[-+]?(?:\d++[eE][-+]?\d++|nan|inf))(?![^\s\]])"
)


_WHOLE = r"(?:0|-?[1-9]\d{0,99}+)(?![^\s\]])"
_KEY = r"[A-Za-z_]\w*+\s*+"
_SCALAR = r'(?:"[^"]*+"|(?<=\s)[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?(?![^\s\]]))\s*+'
_MOST_NESTED = 3  # as in graphics [ Line [ point [ ... ] ] ]


def _plain_items() -> re.Pattern[str]:
    """Matches an edge, a node or a setting of a graph, or else all that is left.

    The groups are source, target, id, label, the setting `directed`, and that rest.
    """
    value = _SCALAR
    for _ in range(_MOST_NESTED):
        value = rf"(?:{_SCALAR}|\[\s*+(?>(?:{_KEY}{value})*)\]\s*+)"
    of_edge = rf"(?>(?:(?!(?:source|target|key)\b){_KEY}{value})*)"
    of_node = rf"(?>(?:(?!(?:id|label)\b){_KEY}{value})*)"
    label = rf'(?:label\s++({_WHOLE}|"[^"&\0-\x1f\x85\u2028\u2029]*+")\s*+{of_node})?'
    return re.compile(
        rf"edge\s*+\[\s*+(?:{of_edge})??source\s++({_WHOLE})\s++target\s++({_WHOLE})\s*+"
        rf"(?:\]|{of_edge}\])\s*+"
        rf"|node\s*+\[\s*+id\s++({_WHOLE})\s*+{of_node}{label}\]\s*+"
        rf"|(directed\s++[01]\s++)|(?!(?:nodes?|edges?|graph|directed)\b){_KEY}{_SCALAR}"
        r"|([\s\S]++)",
        re.ASCII,
    )


def read(file: File) -> Incidence:
    return _read_plain(file) or _read_any(file)


def _read_plain(file: File) -> Incidence | None:
    """Reads one graph with whole numbers as ids, as most programs write it. Else it gives None."""
    opening = rf"\s*+(?>(?:#.*+\s*+|{_KEY}{_SCALAR})*)graph\s*+(\[)\s*+"
    top = re.match(opening, file.content, re.ASCII)
    end = file.content.rfind("]")
    if not top or end < top.end() or file.content[end + 1 :].strip():
        return None
    items = _plain_items().findall(file.content, top.end(), end)
    ids = [item[2] for item in items if item[2]]
    places = {vertex: place for place, vertex in enumerate(ids)}
    directions = [item[4].split()[1] for item in items if item[4]]
    if not ids or items[-1][5] or len(places) < len(ids) or len(directions) > 1:
        return None
    try:
        edges = [(places[item[0]], places[item[1]]) for item in items if item[0]]
    except KeyError:
        return None
    _counted.chosen_graph(file, 1)
    labels = {item[2]: item[3].strip('"') for item in items if item[3]}
    names = list(_names(file, file.line_at(top.start(1)), ids, labels).values())
    is_directed = directions == ["1"]
    # A checkpoint's digest depends on the order of the edges, so it is the order of networkx.
    by_first: list[list[int]] = [[] for _ in ids]
    for one, other in edges:
        if is_directed or one <= other:
            by_first[one].append(other)
        else:
            by_first[other].append(one)
    graph = Incidence(file.name, names, names, kind="graph", directed=is_directed)
    for one, others in enumerate(by_first):
        graph.add_row(
            one, others if len(set(others)) == len(others) else Counter(others).elements()
        )
    return graph


def _names(file: File, line: int, ids: list[Any], labels: Mapping[Any, str]) -> Mapping[Any, str]:
    """Names the vertices by their labels if those tell them apart, and else by their ids."""
    if len(set(labels.values())) == len(ids):
        return labels
    if labels:
        file.note(line, "some labels repeat or are missing, so vertices are named by their ids")
    names = {vertex: str(vertex) for vertex in ids}
    if len(set(names.values())) < len(ids):
        raise file.error(line, "two nodes have the same id")
    return names


def _read_any(file: File) -> Incidence:
    import networkx

    graphs = _graphs(file)
    line, text = graphs[_counted.chosen_graph(file, len(graphs))]
    # Many public files repeat an edge without saying that they may.
    text = re.sub(r"\bmultigraph\s+0\b", "", text)[:-1] + " multigraph 1 ]"
    try:
        found = networkx.parse_gml("\n" * (line - 1) + f"graph {text}", label=None)
    except MemoryError:
        raise
    except Exception as error:  # it lets several kinds through
        cause = re.sub(r"at \((\d+), \d+\)", r"on line \1", str(error).partition("\n")[0])
        raise InputError(f"{file.name} is broken GML: {cause[:200]}") from None
    if found.graph.keys() & {"nodes", "edges", "graph"}:
        raise file.error(line, "this graph holds other graphs or lists, which are not read")
    labels = {
        vertex: str(label) for vertex, label in found.nodes(data="label") if label is not None
    }
    names = _names(file, line, list(found), labels)
    ends = (names[end] for edge in found.edges() for end in edge)
    graph = from_ends(file.name, ends, names.values())
    graph.directed = found.is_directed()
    return graph


def _graphs(file: File) -> list[tuple[int, str]]:
    """The first line and the bracket of each graph, in the spelling that networkx takes."""

    def respelled(token: re.Match[str]) -> str:
        if token["key"] or token["number"]:
            return f"x{token[0]}" if token["key"] else f'"{token[0]}"'
        if token[0][0] == '"':  # its line ends move behind it
            return token[0].replace("\n", " ") + "\n" * token[0].count("\n")
        return "" if token[0][0] == "#" else token[0]

    text = re.sub(_TOKEN, respelled, file.content, flags=re.IGNORECASE)
    text = re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)
    graphs, depth, start, line, passed, stray = [], 0, None, 1, 0, False
    for token in re.finditer(r'"[^"]*"|(?:\b(graph|node|edge)\s*)?(\[)|(\])', text):
        if token[2] and not depth:
            start = token.start(2) if token[1] == "graph" else None
            stray = token[1] in ("node", "edge")  # other lists are some program's settings
        depth += bool(token[2]) - bool(token[3])
        if depth < 0:
            raise file.error(text.count("\n", 0, token.start()) + 1, "this ] closes no bracket")
        if token[3] and not depth and start is not None:
            line, passed = line + text.count("\n", passed, start), start
            graphs.append((line, text[start : token.end()]))
        elif token[3] and not depth and stray:
            raise file.error(text.count("\n", 0, token.start()) + 1, "this lies outside the graph")
    if depth:
        raise InputError(f"{file.name} is cut short: a bracket is never closed")
    return graphs


FORMAT = Format(
    "GML",
    ("graph",),
    read,
    shared_suffixes=(".gml",),
    signature=opens_with("graph", r"graph\s*\["),
    takes=("graph",),
)
