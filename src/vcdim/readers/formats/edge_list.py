"""An edge to a line. Further columns are ignored if they are numbers, or have a header."""

import re
from collections.abc import Iterator
from itertools import chain

from vcdim.errors import quoted
from vcdim.readers.formats import Format, Reading
from vcdim.readers.incidence import Incidence, from_ends
from vcdim.readers.lists import check_names, doubt_first_line
from vcdim.readers.text import File

_END = (
    r"(?i)(source|target|from|to|src|dst|dest|destination|start|end|head|tail|node|vertex|id"
    r"|protein|gene)[ _]?(node|vertex)?[ _]?(id)?[ _]?([12abuv])?"
)
_DIGITS = dict.fromkeys(b"0123456789")


def read(file: File, reading: Reading) -> Incidence:
    graph = from_ends(file.name, ends(file, reading))
    check_names(graph, file.notes)
    # As SNAP and Gephi say it.
    said = r"(?im)^#\s*directed\b|[,;\t]directed[,;\t\n]"
    if "irected" in file.opening and re.search(said, file.opening):
        graph.directed = True
    if edges := len(graph.one_rows):
        first = {graph.one_rows[0], graph.one_columns[0]}
        doubt_first_line(file, graph, first, edges - 1, reading.named)
    return graph


def ends(file: File, reading: Reading) -> Iterator[str]:
    """The two vertices of each edge in turn."""
    comments = re.match(r"(?:[#%].*+\n)*+", file.content)
    start = comments.end() if comments else 0
    fitting = start and re.search(r"(?m)^[#%][ \t]*\d+[ \t]+\d+[ \t]*$", file.content[:start])
    if not fitting and all(map(_is_plain, file.blocks(start))) and start < len(file.content):
        return chain.from_iterable(map(str.split, file.blocks(start)))
    return chain.from_iterable(_pairs(file, reading))


def _is_plain(block: str) -> bool:
    """Two whole numbers to a line: most large files, which deserve a short cut."""
    block = block.replace("\t", " ").rstrip()
    gaps = block.translate(_DIGITS)
    return gaps + "\n" == " \n" * ((len(gaps) + 1) // 2) and not (
        block[0] == " " or " \n" in block or "\n " in block
    )


def _pairs(file: File, reading: Reading) -> Iterator[tuple[str, str]]:
    from vcdim.readers.layout import Layout, Shape, trimmed
    from vcdim.readers.numerals import is_numeral
    from vcdim.readers.records import drop_remarks, records, separator_of

    if "{" in file.content:  # networkx writes an edge's attributes as a dictionary
        file.content = re.sub(r'(?m)^([^{\n]*?)[ \t,;|]"?\{.*\}"?$', r"\1", file.content)
    drop_remarks(file)
    shape = Shape(is_heading=lambda cells: len(_end_columns(cells)) > 1)
    layout = Layout(file, trimmed(records(file, separator_of(file))), shape)
    names, (tail, head) = layout.names, (0, 1)
    if names:
        file.note(layout.names_line, "skipped as a header")
        found = _end_columns(names)
        indexed = len(names) > 2 and names[0].lower() in ("", "id", "index")
        tail, head = found[:2] if len(found) > 1 else (1, 2) if indexed else (0, 1)
        if reading.directed and re.match("(?i)target|to|dst|dest|end|head", names[tail]):
            tail, head = head, tail
    first_line, width = layout.names_line, len(names or ())
    for line, cells in layout.rows():
        if not width:
            first_line, width = line, len(cells)
            _refuse_other_lists(file, layout.head[-2:])
        if len(cells) <= max(tail, head) or not (cells[tail] and cells[head]):
            raise file.error(line, "an edge needs two vertices; start a title or comment with #")
        if len(cells) > width or (not names and len(cells) < width):
            message = f"{len(cells)} fields, but line {first_line} has {width}: the list is ragged"
            raise file.error(line, message)
        for column in range(2, 2 if names else width):
            if not is_numeral(cells[column]):
                raise file.error(
                    line,
                    f"{quoted(cells[column])} is no weight; an edge list has two vertices "
                    "to a line, or a header such as source,target",
                    column + 1,
                )
        yield cells[tail], cells[head]
    if width > 2:
        message = f"columns {tail + 1} and {head + 1} are the edges; the others were ignored"
        file.note(first_line, message)


def _end_columns(cells: list[str]) -> list[int]:
    columns = [column for column, cell in enumerate(cells) if re.fullmatch(_END, cell)]
    others = [column for column in columns if cells[column].lower() != "id"]
    return others if len(columns) > 2 else columns  # an edge may have an id of its own


def _refuse_other_lists(file: File, rows: list[tuple[int, list[str]]]) -> None:
    if all(cells[0].endswith(":") or cells[1:2] in ([":"], ["->"], ["--"]) for _, cells in rows):
        raise file.error(rows[0][0], "this looks like an adjacency list; write an edge to a line")
    if all(len(cells) > 4 and set(cells[1:]) <= {"0", "1"} for _, cells in rows):
        message = "this looks like a matrix and no edge list, but a graph's matrix is square"
        raise file.error(rows[0][0], f"{message}, with a label in every cell")


FORMAT = Format("", ("graph",), read, shared_suffixes=(".edgelist", ".edges"))
