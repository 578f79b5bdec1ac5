"""The quick ways to read a long file must give what the general ways give."""

import io
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from vcdim.assessment.data import coded
from vcdim.core.errors import InputError
from vcdim.readers import numerals, records, text
from vcdim.readers.formats import csv, gml
from vcdim.readers.options import NO_OPTIONS, ReadOptions
from vcdim.readers.points import exact_points
from vcdim.readers.sources import read_table
from vcdim.readers.table import Column
from vcdim.readers.text import File


def outcome(read, content, **options):
    file = File("file", content.encode(), ReadOptions(**options))
    try:
        return read(file), file.notes
    except InputError as error:
        return None, str(error)


def random_gml(rng):
    ids = rng.sample(range(-3, 40), rng.randint(1, 9))
    extras = ["", "", "value 1.5e-3", 'name "a ] b"', "graphics [ x -1 Line [ point [ y .5 ] ] ]"]
    labels = rng.choice([[""], ['label "v {}"'], ["label {}"], ['label "x"', ""]])
    items = [f"directed {rng.getrandbits(1)}", 'comment "node ["'][: rng.randint(0, 2)]
    for one in ids:
        label = rng.choice(labels).format(2 * one)
        items.append(f"node [ id {one} {rng.choice(extras)} {label} ]")
    for _ in range(rng.randint(0, 25)):
        ends = f"source {rng.choice(ids)} target {rng.choice(ids)}"
        items.append(f"edge [ {rng.choice(['', 'id 7'])} {ends} {rng.choice(extras)} ]")
    return 'Creator "me"\ngraph\n[\n' + rng.choice(" \n").join(items) + "\n]\n"


def test_plain_gml_gives_the_same_ones_in_the_same_order():
    rng = random.Random(0)
    written = io.BytesIO()
    nx.write_gml(nx.les_miserables_graph(), written)
    for content in written.getvalue().decode(), *(random_gml(rng) for _ in range(150)):
        assert outcome(gml._read_plain, content) == outcome(gml._read_any, content), content


def test_gml_with_a_slip_is_left_to_networkx_or_read_alike():
    rng, ways = random.Random(1), Counter()
    slips = ["", "]", "[", "07", "1.0", '"1"', "id", "label", "key", "#", "node", '"&amp;"', "3"]
    for _ in range(400):
        words = random_gml(rng).split(" ")
        words[rng.randrange(len(words))] = rng.choice(slips)
        plain = outcome(gml._read_plain, content := " ".join(words))
        ways[plain[0] is None] += 1
        assert plain[0] is None or plain == outcome(gml._read_any, content), content
    assert min(ways[True], ways[False]) > 30


@pytest.mark.parametrize("separator", [",", "\t"])
def test_every_way_to_split_lines_gives_one_table(monkeypatch, separator):
    def cells(file):
        table = csv.read(file)
        return list(table.lines), [(one.name, one.cells()) for one in table.columns]

    rng, read = random.Random(2), 0
    usual = ["1", "2.5", "cat", "New York", '"dog"', f'"a{separator}b"', " x ", "é\xa0", '" y"']
    odd = ["", '""', '"a""b"', '"two\nlines"', ' "z"', '5"', '"open', "#1", "\n", f"1{separator}2"]
    monkeypatch.setattr(text, "_BLOCK", 200)
    for trial in range(60):
        pool = usual if trial % 3 else usual[:4]
        rows = [[str(at), rng.choice(pool), rng.choice(pool)] for at in range(300)]
        for _ in range(trial % 4):
            rng.choice(rows[150:])[rng.randrange(3)] = rng.choice(odd)
        content = "\n".join(map(separator.join, [["n", "a", "b"], *rows])) + "\n" * (trial % 2)
        options = {"kind": "table", "quotes": False if trial % 10 == 0 else None}
        with monkeypatch.context() as singly:
            singly.setattr(csv, "records_in_runs", lambda file, at, _: records.records(file, at))
            expected = outcome(cells, content, **options)
        for fewest in 0, 10**9:
            monkeypatch.setattr(records, "_FEWEST_NATIVE", fewest)
            assert outcome(cells, content, **options) == expected, trial
        read += expected[0] is not None
    assert read > 25


def test_cells_are_coded_in_the_order_in_which_they_appear():
    rng, column = random.Random(3), Column("label")
    pool = ["", "a", "ab", "é", "\ud800", *map(str, range(500))]
    for size in 0, 1, 2000, 2000:
        column.extend(rng.choices(pool, k=size))
    found = coded.from_column(column)
    assert found.values == list(dict.fromkeys(column.cells()))
    assert [found.values[code] for code in found.codes] == column.cells()


def test_a_column_of_floats_is_spelled_as_each_float_is():
    rng = np.random.default_rng(0)
    values = np.r_[
        [np.nan, np.inf, -np.inf, -0.0, 1e16, 1e15, 1e-4, 1e-5, 1.234e-7, 1.234e100],
        *(
            rng.normal(size=200).round(places) * 10.0**power
            for places in (3, 17)
            for power in (0, 9)
        ),
    ]
    assert numerals.floats_as_text(values.tolist()) == list(map(numerals.as_text, values))


@pytest.mark.parametrize("cells", [["0", "0.0"], ["-.5", "+2.", "10"], ["0.250", "-1.75", "007"]])
def test_plain_decimals_give_the_points_that_powers_of_ten_do(cells):
    plain, with_powers = (
        exact_points(read_table([[cell + end] for cell in cells], NO_OPTIONS), None, 1, "rays")
        for end in ("", "e0")
    )
    assert (plain.rows, plain.units) == (with_powers.rows, with_powers.units)


def test_a_small_power_among_plain_decimals():
    table = read_table([["-2.5e-05"], ["0.001"], ["0e-07"]], NO_OPTIONS)
    points = exact_points(table, None, 1, "rays")
    assert (points.rows, points.units[0]) == ([(-1,), (40,), (0,)], (250, 10**7))
