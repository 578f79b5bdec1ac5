import gzip
import random
import zipfile
from fractions import Fraction

import numpy as np
import openpyxl
import pandas as pd
import pytest
from readers.writers import read_table

from vcdim import InputError
from vcdim.readers.points import exact_points

NAMES = ["größe", "weight", "kind"]
ROWS = [["5.1", "3", "café"], ["4.95", "-2", "tea"], ["0.5", "1200", "café"], ["7", "0", "tea"]]
CONTENT = {
    "größe": [5.1, 4.95, 0.5, 7],
    "weight": [3, -2, 1200, 0],
    "kind": ["café", "tea", "café", "tea"],
}


def lines(separator=",", decimal=".", header=True):
    rows = [NAMES] * header + [[cell.replace(".", decimal) for cell in row] for row in ROWS]
    quoted = ([f'"{cell}"' if separator in cell else cell for cell in row] for row in rows)
    return [separator.join(row) for row in quoted]


def content(table):
    found = {}
    for column in table.data_columns():
        numbers = table.numbers(column)
        cells = [float(cell) if cell else None for cell in numbers] if numbers else column.cells()
        found[column.name] = cells
    return found


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        if isinstance(data, list):
            data = "\n".join(data) + "\n"
        path = tmp_path / "table.csv"
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_table(path, **options)

    return read


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ", "; "])
@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("title", [[], ["Drinks"], ["Drinks, sold in 2024", "", "by the shop", ""]])
def test_separators_decimal_marks_and_titles_change_nothing(read, separator, decimal, title):
    if separator == " ":
        title = [f"# {line} of this year" for line in title if line]
    assert content(read(title + lines(separator, decimal))) == CONTENT
    headless = content(read(title[:1] + lines(separator, decimal, header=False)))
    assert headless == dict(zip("012", CONTENT.values(), strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, end):
    data = end.join(lines()).encode(encoding)
    assert content(read(data)) == content(read(gzip.compress(data, mtime=0))) == CONTENT


HEADER, *BODY = lines()


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (["Drinks,,", ",,", HEADER, *BODY], "line 1: skipped 'Drinks' as a title"),
        (["Drinks, sold, counted", HEADER, *BODY], "as a title"),
        ([HEADER, "(cm),(g),", *BODY], "as a row of units"),
        ([HEADER, "-,-,", *BODY], "as a row of units"),
        ([HEADER, *BODY[:2], "", ",,", *BODY[2:]], "blank lines 4, 5"),
        ([HEADER, *BODY[:2], "# checked", *BODY[2:]], "as comments: lines 4"),
        ([HEADER, *BODY[:2], HEADER, *BODY[2:]], "a repeat of the header"),
        ([HEADER, *BODY, "", "Source: the till"], "as a footnote"),
        ([HEADER, *BODY, "Total,1201,"], "a row of totals"),
        ([f",{HEADER}", *(f"{n},{row}" for n, row in enumerate(BODY))], "rows' names"),
        ([HEADER, *(f"r{n},{row}" for n, row in enumerate(BODY))], "rows' names"),
        (["sep=,", HEADER, *BODY], ""),
        (["# " + HEADER, *BODY], ""),
        ([HEADER, *(row + "," for row in BODY)], ""),
        ([f",,{line},," for line in lines()], ""),
    ],
)
def test_what_surrounds_the_rows_is_skipped_and_noted(read, text, note):
    table = read(text)
    assert content(table) == CONTENT
    assert note in "\n".join(table.notes)


def test_rows_that_look_like_something_else_are_kept(read):
    table = read(["tag,x,y", "#1,1,2", "Total,3,4", "b,,", '"two\nlines",5,6', "#2,7,"])
    assert table.find("tag").cells() == ["#1", "Total", "b", "two\nlines", "#2"]
    assert list(table.lines) == [2, 3, 4, 5, 7]


def test_headers_of_numbers_and_tables_of_words(read):
    assert content(read(["0,1,2", "0.5,1.5,2.5", "3.5,4.5,5.5"]))["2"] == [2.5, 5.5]
    assert content(read(["0,1", "1,0", "1,1"]))["0"] == [0, 1, 1]
    assert content(read(["0,1,y", "3,4,a", "5,6,b", "7,8,a"]))["y"] == ["a", "b", "a"]
    assert content(read(["size,spam", "1,ham", "2,spam", "3,spam"]))["size"] == [1, 2, 3]
    words = ["red,yes", "blue,no", "red,no", "blue,yes"]
    assert len(read(words).lines) == len(read(["color,label", *words]).lines) == 4
    assert len(read(words, header=True).lines) == 3
    assert len(read(["color,label", *words], header=False).lines) == 5


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "2", "$3"], [1234.5, 2, 3]),
        (["1.234,5", "2", "−3"], [1234.5, 2, -3]),
        (["1 234", "1'000", "(5)"], [1234, 1000, -5]),
        (["12%", "1E-3", ".5"], [0.12, 0.001, 0.5]),
        (["1,234", "0,125", "NA"], [1.234, 0.125, None]),
        (["1.234", "?", "-"], [1.234, None, None]),
    ],
)
def test_numbers_as_people_write_them(read, cells, numbers):
    assert content(read(["x\ty", *(f"{cell}\t1" for cell in cells)]))["x"] == numbers


def test_a_doubtful_mark_is_settled_by_other_columns_or_by_the_user(read):
    assert content(read(["x;y", "1.234;0,5", "987;1,5"]))["x"] == [1234, 987]
    doubtful = ["x;y", "1.234;1", "987;2"]
    with pytest.raises(InputError, match=r"line 2, column 'x': '1.234' could be 1.234 or 1234"):
        content(read(doubtful))
    assert content(read(doubtful, decimal="point"))["x"] == [1.234, 987]
    assert content(read(doubtful, decimal="comma"))["x"] == [1234, 987]
    assert content(read(["x", "1,5", "2"], decimal="comma")) == {"x": [1.5, 2]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (["x,y", "1,2", "3,4", "5,six", "7,8"], "line 4, column 'y': 'six' is text among numbers"),
        (["x,y", "1,2", "3,4,5", "6,7"], "line 3: 3 cells, but the table has 2"),
        (["x,y,z", "1,2,3", "4,5,6", "7,8"], "line 4: 2 cells"),
        (["x,y", "1,a", '2,"b', "3,c"], "line 3: a quote is opened and never closed"),
        (["x;y", "1.5;1", "2,5;2"], "another decimal mark"),
        (["x,y", "$1,1", "€2,2"], "currencies"),
        (["x", "1,5", "2,5"], "could be one number or two"),
        (['"x,y'], "never closed"),
        (["x,y"], "no rows"),
        ([",,", ",,"], "is empty"),
        (b"\xd0\xcf\x11\xe0 old", "save it as .xlsx"),
        (b"PK\x03\x04 broken", "damaged"),
    ],
)
def test_bad_tables_name_the_cause_and_place(read, text, message):
    with pytest.raises(InputError, match=message):
        content(read(text))


def test_columns_are_found_in_any_case_or_by_place(read):
    table = read(['Size,"a, b",x,x', "1,2,3,4"])
    assert [column.cells() for column in table.select("SIZE,a, b,-1")] == [["1"], ["2"], ["4"]]
    with pytest.raises(InputError, match=r"did you mean 'Size'"):
        table.find("sise")
    with pytest.raises(InputError, match="any of the columns 2, 3"):
        table.find("x")


def test_workbooks(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Data")
    for row in [["Drinks"], [], NAMES, *zip(*CONTENT.values(), strict=True)]:
        sheet.append([None, *row])
    other = book.create_sheet("Other")
    for row in ["x", "y"], [1.234, "0,5"], [987]:
        other.append(row)
    book.save(path := tmp_path / "drinks.xlsx")
    table = read_table(path)
    assert content(table) == CONTENT
    assert "sheet= can choose 'Other'" in table.notes[0]
    assert content(read_table(path, sheet="other")) == {"x": [1.234, 987], "y": [0.5, None]}
    with pytest.raises(InputError, match="unknown sheet"):
        read_table(path, sheet="third")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", "x\n1\n")
    with pytest.raises(InputError, match=r"no \.xlsx workbook"):
        read_table(path)


def test_python_objects_are_read_as_the_decimals_that_they_print():
    def rows(source):
        return exact_points(read_table(source), None, 2, "the class").rows

    values = [[0.1, 1.234], [0.3, 2]]
    assert rows(values) == rows(np.float32(values)) == [(1, 617), (3, 1000)]
    assert rows(pd.DataFrame({"a": [0.1, None, 0.3], "b": [1, 2, 3], "c": list("xyz")})) == [
        (1, 1),
        (3, 3),
    ]
    assert rows([[Fraction(1, 3), True], [0.5, False]]) == [(2, 1), (3, 0)]
    with pytest.raises(InputError, match="row 1: 1 cells"):
        rows([[1, 2], [3]])
    with pytest.raises(InputError, match="past the limit"):
        rows([["1e999999999", 2]])


@pytest.mark.parametrize("between", ["", "# in metres"])
def test_a_title_is_set_off_by_a_blank_line_or_a_comment(saved, between):
    table = read_table(saved(f"My data from 2020\n{between}\n2  -3\n-2  2.65\n4.25  3\n"))
    assert table.read == "table, 3 rows, 2 columns"


@pytest.mark.parametrize("seed", range(40))
def test_whole_blocks_read_as_their_lines_do(tmp_path, monkeypatch, seed):
    rng, separator = random.Random(seed), ",;\t"[seed % 3]
    lines = [separator.join(["a", "b", "c"])]
    lines += (separator.join(rng.choices(["1", "2.5", "x", "é", "3 4"], k=3)) for _ in range(300))
    odd = "", "# note", "a,b,c", " 1 , 2 ,3 ", "1,2,", ",,", "1,2", "1,2,3,4", '"x,y",1,2', "1,5%,2"
    for line in rng.sample(odd, seed % 4):
        lines.insert(rng.randrange(100, 302), line.replace(",", separator))
    (path := tmp_path / "t.csv").write_text("\n".join(lines) + "\nSource: a note\n" * (seed % 2))
    monkeypatch.setattr("vcdim.readers.text._BLOCK", 100)

    def outcome():
        try:
            table = read_table(path)
        except InputError as error:
            return str(error)
        return [column.cells() for column in table.columns], list(table.lines), table.notes

    in_runs = outcome()
    monkeypatch.setattr("vcdim.readers.records._as_run", lambda *_: None)
    assert in_runs == outcome()
    monkeypatch.setattr("vcdim.readers.formats.csv.HEAD", 1000)
    assert in_runs == outcome()


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        (
            "f\ng\n",
            "dimension --kind natarajan --row-names --header",
            "no column beside the rows' names",
        ),
        ("% a comment\n", "count --format arff --row-names halfspaces:1", "t.txt"),
    ],
)
def test_a_table_with_nothing_to_read_gets_one_line(cli, tmp_path, content, arguments, cause):
    (path := tmp_path / "t.txt").write_text(content)
    assert cause in cli.error(*arguments.split(), path)


def test_a_header_of_three_columns_without_edges_is_the_empty_graph(cli, tmp_path):
    (path := tmp_path / "t.txt").write_text("a b c\n")
    assert cli("dimension", path, "--format", "edge-list", "--header", "--json").json["upper"] == -1
