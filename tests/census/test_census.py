"""The census against single calls, which run other code, and its streams."""

import gzip
import io
import json
import random
import sys
from itertools import combinations

import brute_force
import networkx as nx
import numpy as np
import pytest

from vcdim import InputError, _core, census, dimension, finite_class
from vcdim.measures.census import batches
from vcdim.measures.dimension import kinds
from vcdim.readers.options import ReadOptions


@pytest.fixture(autouse=True)
def _single_calls_without_the_word_kernel(monkeypatch):
    monkeypatch.setattr("vcdim.measures.small.MOST_STEPS", 0)


ATLAS = nx.graph_atlas_g()[1:]


def graph6(graphs):
    return b"".join(nx.to_graph6_bytes(graph, header=False) for graph in graphs)


def listed(classes, kind, **options):
    found = []
    census(classes, kind, each=lambda number, values, text: found.append(values), **options)
    return found


def counts(result):
    return {one.values: one.count for one in result.histogram}


def write(tmp_path, content, name="classes"):
    (path := tmp_path / name).write_bytes(content)
    return path


@pytest.mark.parametrize("kind", sorted({*kinds()} - {"natarajan", "pseudo"}))
def test_each_kind_on_all_graphs_of_up_to_seven_vertices(tmp_path, kind):
    single = [(dimension(graph, kind=kind, threads=1).value,) for graph in ATLAS]
    assert listed(write(tmp_path, graph6(ATLAS)), kind) == single


def test_known_histograms(tmp_path):
    sevens = [graph for graph in ATLAS if len(graph) == 7]
    assert counts(census(write(tmp_path, graph6(sevens)))) == {(0,): 1, (1,): 61, (2,): 982}
    assert counts(census(sevens)) == {(0,): 1, (1,): 61, (2,): 982}


def test_tables_of_any_shape():
    rng = np.random.default_rng(0)
    shapes = [*rng.integers(1, 9, (60, 2)), (64, 5), (65, 5), (4, 64), (4, 65), (1, 1)]
    tables = [(rng.random(shape) < rng.choice([0.2, 0.5])).astype(int) for shape in shapes]
    single = [tuple(dimension(one, kind=kind).value for kind in kinds()) for one in tables]
    assert listed(tables, kinds()) == single
    assert listed((one.tolist() for one in tables), kinds(), threads=1) == single


@pytest.mark.parametrize(
    "shape", [(65, 7), (128, 6), (129, 8), (257, 7), (1024, 6), (7, 65), (9, 256)]
)
def test_tables_of_several_words_are_settled_natively(shape):
    rng = np.random.default_rng(shape)
    tables = rng.random((2, *shape)) < [[[0.15]], [[0.5]]]
    names = "vc", "dual", "littlestone", "teaching", "best-teaching", "recursive-teaching", "star"
    single = [tuple(dimension(one, kind=kind).value for kind in names) for one in tables]
    for form in tables, list(tables), tables.astype(int).tolist():
        assert listed(form, names) == single
    [batch] = batches.of_objects(tables, ReadOptions(), lambda: 2)
    found = batch.measured([_core.Measure.VC], _core.Job("portable", 0, 2**30))
    assert list(found.values) == [values[0] for values in single]


def test_values_past_a_byte_and_tables_past_the_words():
    singletons = np.eye(200, 199, dtype=int)
    assert listed([singletons, np.eye(257, dtype=int)], "vc,teaching") == [(1, 199), (1, 1)]
    assert listed([singletons[:100]], "no-clash,positive-no-clash") == [(1, 1)]
    assert listed(np.zeros((2, 0, 3)), "vc") == listed([np.zeros((0, 3))] * 2, "vc")


@pytest.mark.parametrize("neighborhoods", ["closed", "open"])
def test_larger_graphs_and_searches_that_are_handed_on(tmp_path, monkeypatch, neighborhoods):
    graphs = [nx.gnp_random_graph(size, 0.4, size) for size in (1, 15, 16, 17, 28, 60, 62, 63, 70)]
    graphs += (nx.gnp_random_graph(size, 0.05, size) for size in (64, 65, 129, 256, 257))
    single = [(dimension(one, neighborhoods=neighborhoods).value,) for one in graphs]
    for steps in 2**22, 50:
        monkeypatch.setattr(batches, "MOST_STEPS", steps)
        for start in 0, 4:  # 28 vertices start with a bracket
            path = write(tmp_path, graph6(graphs[start:]))
            assert listed(path, "vc", neighborhoods=neighborhoods) == single[start:]


def test_arrays():
    tables = np.random.default_rng(0).integers(2, size=(500, 10, 8))
    expected = [(brute_force.dimension(one.tolist()),) for one in tables]
    for form in tables, 2 * tables - 1, tables > 0, tables / 1:
        assert listed(form, "vc") == expected
    tables[300, 2, 2] = 7
    with pytest.raises(InputError, match=r"place 300: .* 7 is not a label") as caught:
        census(tables)
    assert caught.value.partial.classes == 300


def test_any_class_can_be_among_them():
    classes = ["ising:5", [{"a"}, set()], finite_class([[0], [1]]), [], "triangles", ["01", "11"]]
    assert listed(classes, "vc") == [(4,), (1,), (1,), (-1,), (7,), (1,)]
    assert listed([[[0, 2], [3, 2]], [[0], [1]]], "natarajan") == [(1,), (1,)]
    with pytest.raises(InputError, match="place 1: its vc dimension was not settled"):
        census(["triangles", "network:9-9-1"])


def test_the_first_examples_are_the_first_on_any_threads(tmp_path):
    graphs = random.Random(0).sample(ATLAS * 8, 8 * len(ATLAS))
    path, both = write(tmp_path, text := graph6(graphs)), "vc,recursive-teaching"
    values, result = listed(path, both), census(path, both, threads=3)
    assert result.classes == len(graphs)
    for one in result.histogram:
        assert (one.first, one.count) == (values.index(one.values) + 1, values.count(one.values))
        assert one.example.encode() == text.split()[one.first - 1]


def test_files_as_people_save_them(cli, tmp_path, monkeypatch):
    text = graph6(graphs := ATLAS[100:200])
    rows = [
        (nx.to_numpy_array(one, dtype=int) + np.eye(len(one), dtype=int)).tolist() for one in graphs
    ]
    lines = "\n".join(map(json.dumps, rows)).encode()
    sparse = b"".join(map(nx.to_sparse6_bytes, graphs))
    expected = counts(census(graphs))
    for content in (
        *(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), text.rstrip(), gzip.compress(text)),
        *(b">>graph6<<" + text, b"\n# all\n" + text + b"\n\n", sparse),
        *(lines, b"\xef\xbb\xbf" + lines.replace(b"\n", b"\r\n\r\n")),
    ):
        assert counts(census(write(tmp_path, content))) == expected
    wide = write(tmp_path, text.decode().encode("utf-16"))
    assert counts(census(wide, encoding="utf-16")) == expected
    assert "--encoding" in cli.error("census", wide)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    found = cli("census", "-", "--json").json
    assert found["classes"] == 100
    assert {tuple(one["values"]): one["count"] for one in found["histogram"]} == expected


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        (b"Bw", b"Bww", "broken graph6"),
        (b"Bw", b"1 2", "neither graph6 nor sparse6"),
        (b"[[0],[1]]", b"[[0],[1]", "is not JSON"),
        (b"[[0],[1]]", b'"ising:3"', "no list of rows"),
        (b"[[0],[1]]", b"[[0],[1,1]]", "row"),
        (b"[[0],[1]]", b"[[0],[2]]", "not a label"),
    ],
)
def test_a_bad_line_is_named_after_the_results_so_far(cli, tmp_path, good, bad, message):
    ran = cli("census", write(tmp_path, b"\n".join([*[good] * 5000, bad, good])))
    assert (ran.status, "the first 5,000 classes" in ran.out) == (2, True)
    assert (ran.err.count("\n"), "line 5,001: " in ran.err, message in ran.err) == (1, True, True)


def test_a_stream_that_is_cut_short_keeps_its_beginning(tmp_path):
    with pytest.raises(InputError, match="damaged or cut short") as caught:
        census(write(tmp_path, gzip.compress(graph6(ATLAS))[:-100]))
    assert 500 < caught.value.partial.classes < len(ATLAS)


def test_a_stop_gives_the_histogram_so_far():
    def endless():
        while True:
            yield [[0], [1]]

    def interrupt(progress):
        if progress.classes > 500:
            raise KeyboardInterrupt

    result = census(endless(), progress=interrupt)
    assert (result.stopped, counts(result)) == ("interrupted", {(1,): result.classes})
    assert result.classes > 500

    result = census(endless(), time_limit=0.2)
    so_far = {(1,): result.classes} if result.classes else {}  # a busy machine may count none
    assert (result.stopped, counts(result)) == ("time-limit", so_far)


def test_the_list_goes_alone_to_standard_output(cli, tmp_path):
    ran = cli("census", write(tmp_path, b"Bw\n\nB?\n"), "--kind", "vc,star", "--list")
    assert (ran.out, "2 classes" in ran.err) == ("1\t0\t0\tBw\n3\t1\t2\tB?\n", True)
    for options in ("--kind", "vc,vc"), ("--kind", "size"), ("--list", "--json"):
        cli.error("census", tmp_path / "classes", *options)


def test_sets_in_the_shape_of_a_table_are_sets(tmp_path):
    sets = [["a", 1], ["b", 1], ["c", 2], ["d", "NA"]]
    path = write(tmp_path, json.dumps(sets).encode())
    assert listed(path, "vc", format="sets") == listed([[*map(set, sets)]], "vc", format="sets")
    assert listed([sets], "vc", format="sets") == [(1,)]


def cube(size):
    return [set(one) for count in range(size + 1) for one in combinations(range(size), count)]


def test_known_no_clash_dimensions():
    both = "no-clash", "positive-no-clash"
    assert listed([cube(4), cube(5)], both) == [(2, 4), (3, 5)]
