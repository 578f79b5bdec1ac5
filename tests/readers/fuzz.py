"""Coverage-guided fuzzing of one format. Anything but an answer or a one-line refusal stops it.

pip install atheris; cd tests; python -m readers.fuzz metis -max_total_time=300
A format's name may end in :KIND, as in csv:table. `any` lets the file choose, and `patterns` reads
Ising patterns.
"""

import contextlib
import io
import os
import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vcdim"]):
    from vcdim import InputError
    from vcdim.readers import formats, frames, graphs, layout, patterns, points, tables  # noqa: F401

    formats.names("table")
    from vcdim.readers import read_file
    from vcdim.readers.formats import _nested  # noqa: F401
    from vcdim.readers.text import File

from readers import writers

NAME, _, KIND = sys.argv[1].partition(":")
FOLDER = Path(tempfile.mkdtemp())
WORDS = """p edge e a hs ds ocr sp % # bip sym asym unweighted *Vertices *Edges *Arcs *Matrix
*Network *Arcslist *Partition begin end rational graph node directed source target item1 Total mean
sep= true [[ ]] {{ }} ... 1/3 2.0 1e400 99999 @attribute @data skew-symmetric array NA 1,5 s1:"""


def seeds():
    import networkx as nx

    sets, rows = [[0, 1], [], [2, 1], [0]], [[1, 0.5], [2, -3], [1, 4]]
    yield from ((one[0], one[2](nx.path_graph(4))) for one in writers.UNDIRECTED)
    yield from ((one[0], one[2](nx.path_graph(4, nx.DiGraph))) for one in writers.DIRECTED)
    yield from ((one[0], one[3](sets, 3)) for one in writers.SET_SYSTEMS)
    yield from ((name, write(rows)) for name, write in writers.TABLES)
    yield "edge-list", 'Roads\n\nsource,target,weight\n1,"a b",0.5\n# x\n2,1.0,7\n'
    yield "edge-list", "3 2\n1 2\n2 3\n"
    yield "set-list", "item1;item2\na;b\n;\n2;2.0\n"
    yield "csv", 'Title\n\nkind,x\n(cm),(g)\n"a\nb",1\nb,$2\nTotal,3\nSource: us\n'
    yield from (("patterns", text) for text in ("+-+\n'--+\n", '{"witness": ["+-+"]}', "f 011\n"))


def read(data):
    choose = random.Random(len(data)).choice
    named = None if NAME in ("any", "patterns") else NAME
    kind = KIND or choose(formats.load(named).gives if named else [None, "table", *formats.KINDS])
    if NAME == "patterns" or kind == "table":
        path, sys.stdin = "-", io.TextIOWrapper(io.BytesIO(data))
        if NAME == "patterns":
            assert all(len(row) == 3 for row in patterns.read_patterns(path, 3).signs)
            return
        table = writers.read_table(path, format=named)
        assert all(len(column.cells()) == len(table.lines) for column in table.columns)
        points.exact_points(table, None, len(table.columns), "the class")
        return
    table = read_file(File("input", data), kind, named, None, kind == "graph" and choose([0, 1]))
    assert len(table.one_rows) == len(table.one_columns)
    assert max(table.one_rows, default=-1) < len(table.rows)
    assert max(table.one_columns, default=-1) < len(table.columns)
    assert len(table.columns) > 10_000 or len(set(table.columns)) == len(table.columns)


def try_one(data):
    try:
        read(data)
    except InputError as refusal:
        assert "\n" not in str(refusal)  # noqa: PT017


if __name__ == "__main__":
    graphs.MOST_ISOLATED = 1000  # or most of the time goes to graphs without edges
    os.mkdir(corpus := FOLDER / "corpus")
    for place, (name, content) in enumerate(seeds()):
        if NAME in (name, "any") and (name == "patterns" or not formats.load(name).magic):
            with contextlib.suppress(AttributeError):
                content = content.encode()
            (corpus / str(place)).write_bytes(content)
    (FOLDER / "words").write_text("".join(f'"{word}"\n' for word in WORDS.split()))
    options = [f"-dict={FOLDER / 'words'}", "-max_len=1000", "-timeout=10", *sys.argv[2:]]
    atheris.Setup([sys.argv[0], *options, str(corpus)], try_one)
    atheris.Fuzz()
