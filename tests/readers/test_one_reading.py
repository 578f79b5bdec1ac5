"""What a file leaves open is refused with its option, and what it settles is read exactly."""

import json
import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from readers.writers import members, read_class, read_table

import vcdim


def cells(table):
    return {column.name: column.cells() for column in table.data_columns()}


def edges(source, **options):
    table = read_class(source, format="graph", neighborhoods="open", directed=True, **options)
    ends = zip(table.one_rows, table.one_columns, strict=True)
    return " ".join(f"{table.rows[tail]}-{table.columns[head]}" for tail, head in ends)


@pytest.mark.parametrize(
    ("content", "format", "flag", "keyword", "size"),
    [
        ("n,a\n#f,1\ng,0\n", "matrix", "--no-comments", {"comments": False}, 2),
        ("n,a\n#f,1\ng,0\n", "matrix", "--comments", {"comments": True}, 1),
        ("#tag a\nb a\n", "sets", "--no-comments", {"comments": False}, 2),
        ("a,b\n#x,b\nb,c\n", "graph", "--no-comments", {"comments": False}, 4),
        ("hero,comic\na,b\nb,c\n", "graph", "--header", {"header": True}, 3),
        ("hero,comic\na,b\nb,c\n", "graph", "--no-header", {"header": False}, 5),
        ("0,1,x\n1,0,0\n", "matrix", "--header", {"header": True}, 1),
        ("a,b,c,d\n0,1\n", "matrix", "--skip-rows 1", {"skip_rows": 1}, 1),
        ("a,b\nc;d\n", "sets", "--separator", {"separator": ";"}, 2),
        ("70 1 2\n70 2 3\n90 3 1\n", "graph", "--columns", {"columns": "1,2"}, 3),
        ("0,1\n1,1\n".encode("utf-16-be"), "matrix", "--encoding", {"encoding": "utf-16-be"}, 2),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(
    cli, saved, content, format, flag, keyword, size
):
    path = saved(content)
    assert flag in cli.error("dimension", path, "--format", format)
    with pytest.raises(vcdim.InputError, match=f"{min(keyword)}="):
        members(path, format)
    assert len(members(path, format, **keyword)) == size


def test_an_option_without_effect_is_refused(cli, saved):
    dimacs = saved("p edge 2 1\ne 1 2\n")
    assert "--header does not apply" in cli.error("dimension", dimacs, "--header")
    with pytest.raises(vcdim.InputError, match="separator= does not apply"):
        vcdim.vc_dimension([[0, 1]], separator=",")


def test_a_stated_encoding(saved):
    path = saved("жук кот\nкот\n".encode("cp1251"))
    assert members(path, "sets", encoding="cp1251") == [{"жук", "кот"}, {"кот"}]
    assert "read as Windows-1252; encoding=" in read_class(path, format="sets").notes[0]
    with pytest.raises(vcdim.InputError, match="is not utf-8"):
        members(path, "sets", encoding="utf-8")


@pytest.mark.parametrize(
    "content",
    [
        "# time,a,b\n7,1,2\n7,2,3\n",
        "#Interaction\tGene A\tGene B\n7\t1\t2\n8\t2\t3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        '"from" "to"\n"1" 1 2\n"2" 2 3\n',
        "id,u,v,weight\n1,1,2,3\n2,2,3,1\n",
        "1 2 5\n2 3 1\n",
        '[{"weight": 3, "source": 1, "target": 2}, {"source": 2, "target": 3}]',
    ],
)
def test_the_two_ends_are_found(saved, content):
    assert edges(saved(content)) == "1-2 2-3"


def test_the_two_ends_can_be_named(saved):
    frame = pd.DataFrame({"t": [5, 6], "a": [2, 3], "b": [1, 2]})
    assert (
        edges(frame, columns="b,a") == edges(saved(frame.to_csv()), columns=["b", "a"]) == "1-2 2-3"
    )
    assert vcdim.verify(vcdim.vc_dimension(frame, format="graph", columns="b,a"), frame)
    assert edges(saved("#a,#b\n#b,#c\n")) == "#a-#b #b-#c"


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("g.sif", "1 2 3\n", "SIF"),
        ("g.txt", "1 a\n2 b\n#\n1 2\n", "TGF"),
        ("g.txt", "# a\nb 1\nc 1\n# b\nc 1\n", "LGL"),
        ("g.txt", "nodedef>name\na\nb\nedgedef>node1,node2\na,b\n", "GDF"),
        ("g.txt", "DL n=3\nformat=edgelist1\ndata:\n1 2\n", "UCINET DL"),
    ],
)
def test_formats_that_pass_for_edge_lists(cli, saved, name, content, format):
    assert f"looks like {format}," in cli.error(
        "dimension", saved(content, name), "--format", "graph"
    )


def test_a_guess_never_drops_every_row(saved):
    with pytest.raises(vcdim.InputError, match="comments=False"):
        members(saved("a,b\n# 0,1\n# 1,1\n"), "matrix")


@pytest.mark.parametrize(
    "content",
    [
        "model,x,y\n0,0,1\n1,0,1\n",
        "a,b\nyes,no\nYes,No\nNO,no\n",
        "x,id\n0,1\n1,0\n",
        "t,F\nT,f\nf,F\n",
    ],
)
def test_two_labels_have_one_dimension(saved, content):
    kinds = "vc", "natarajan", "pseudo"
    found = {vcdim.dimension(saved(content), kind=kind, format="matrix").value for kind in kinds}
    assert len(found) == 1


def test_a_first_column_that_could_be_labels(saved):
    path = saved("0,0,1\n1,1,1\n2,1,0\n3,0,0\n")
    assert vcdim.vc_dimension(path, format="matrix").value == 2
    with pytest.raises(vcdim.InputError, match="row_names=True or row_names=False"):
        vcdim.dimension(path, kind="natarajan")


def test_among_other_words_letter_case_tells_letters_apart():
    rows = [["T", "Yes"], ["t", "yes"], ["T", "maybe"], ["t", "maybe"]]
    assert vcdim.dimension(rows, kind="natarajan").value == 2
    assert vcdim.dimension([["Yes"], ["yes"]], kind="natarajan").value == 0


def test_a_result_that_spells_its_labels_as_the_file_does(saved):
    path = saved("a,b\nYes,no\nNo,no\nYes,no\n")
    result = vcdim.dimension(path, kind="natarajan").to_dict()
    assert result["label_pairs"] == [["0", "1"]]
    spelled = json.dumps(result).replace('["0", "1"]', '["No", "Yes"]')
    spelled = spelled.replace('["0"]', '["No"]').replace('["1"]', '["Yes"]')
    assert vcdim.verify(json.loads(spelled), path)
    twice = spelled.replace('"No"', '"yes"').replace('"name": "1"', '"name": "2"')
    assert "are one label" in str(vcdim.verify(json.loads(twice), path))


CIRCLE = [["3/2", "2"], ["-3/2", "2"], ["5/2", "0"], ["3/2", "-2"]]


def test_fractions_keep_a_circle_round(saved):
    rows = [list(map(Fraction, row)) for row in CIRCLE]
    text = "".join(",".join(row) + "\n" for row in CIRCLE)
    cdd = f"begin\n4 2 rational\n{text.replace(',', ' ')}end\n"
    for source in rows, pd.DataFrame(rows), saved(text), saved(cdd, "p.ext"):
        result = vcdim.count_labelings("discs", source)
        assert result.value == 14
        assert vcdim.verify(result, source)
    dated = saved("month,x\n3/2024,1\n4/2024,2\n")
    assert vcdim.count_labelings("halfspaces:1", dated).columns == ("x",)
    primes = [[Fraction(1, n)] for n in range(10**6, 10**6 + 2000)]
    with pytest.raises(vcdim.InputError, match="past the limit"):
        vcdim.count_labelings("halfspaces:1", primes)


def test_fractions_are_exact_labels():
    rows = [[Fraction(1, 3)], [Fraction(1, 3) + Fraction(1, 10**30)]]
    for kind in "natarajan", "pseudo":
        result = vcdim.dimension(rows, kind=kind)
        assert result.value == 1
        assert vcdim.verify(result.to_dict(), rows)


@pytest.mark.parametrize("form", ["1 1:{}\n", '{{"y": 1, "x": {}}}\n', "1,{}\n"])
def test_large_integers_stay_apart(saved, form):
    path = saved("".join(form.format(2**53 + more) for more in range(3)))
    assert vcdim.count_labelings("halfspaces:1", path, columns=[1]).value == 6


def test_stray_quotes_swallow_no_row(saved):
    path = saved('text,y\n"five,1\nsix,0\nseven",1\neight,0\n')
    with pytest.raises(vcdim.InputError, match="line 2: a quoted cell runs on to line 4"):
        read_table(path)
    assert [len(read_table(path, quotes=quotes).lines) for quotes in (False, True)] == [4, 2]
    assert len(read_table(saved('text,y\n"a, b",0\n"five,\nsix",1\n')).lines) == 2


@pytest.mark.parametrize(
    "data",
    [
        "1,'b, c'\n0,NA\n",
        "1\t'b, c'\n0\tNA\n",
        '1 "b, c" % why\n0  NA\n',
        "1, 'b, c',\n0, NA,\n",
        "1,'b, c',{2}\n0,NA {0.5}\n",
        "{0 1, 1 'b, c'}, {3}\n{}\n",
    ],
)
def test_arff_as_programs_write_it(saved, data):
    table = read_table(
        saved("@relation r\n@attribute x real\n@attribute y {NA, 'b, c'}\n@data\n" + data)
    )
    assert cells(table) == {"x": ["1", "0"], "y": ["b, c", "NA"]}
    assert not table.find("y").is_missing("NA")


def test_json_records(saved):
    records = [{"x": 0.1, "ok": True}, {"ok": None, "x": 2, "tags": ["a"]}]
    expected = {"x": ["0.1", "2"], "ok": ["true", ""], "tags": ["", '["a"]']}
    for text in json.dumps(records, indent=1), "\r\n\r\n".join(map(json.dumps, records)):
        assert cells(read_table(saved(text))) == expected
    with pytest.raises(vcdim.InputError, match="line 2: broken JSON"):
        read_table(saved('{"x": 1}\n{"x": }\n'))
    assert members(saved('{"a": 0, "b": 1}\n{"a": 1, "b": 1}\n'), "matrix") == [{"b"}, {"a", "b"}]


@pytest.mark.parametrize("index", [["who"], ["who", "when"]])
def test_the_index_in_parquet_names_the_rows(saved, index):
    frame = pd.DataFrame({"x": [0, 1, 1], "who": [7, 3, 3], "when": [1.5, 1.5, 2]})
    table = read_table(saved(frame[["x", *index]].set_index(index).to_parquet()))
    assert list(cells(table)) == ["x"]


def test_a_formula_without_a_value_gets_a_note(tmp_path):
    book = openpyxl.Workbook()
    for row in ["x", "y"], [1, 2], [3, "=A3+1"], [5, 6]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert "without a saved value were read as empty cells: B3" in read_table(path).notes[0]


def test_a_row_like_a_header_of_numbers_is_kept(saved):
    assert len(read_table(saved("0,1\n1,1\n0,1\n"), header=True).lines) == 2


def test_half_an_exponent_is_text(saved):
    with pytest.raises(vcdim.InputError, match="'3e' is text among numbers"):
        vcdim.count_labelings("halfspaces:1", saved("x\n1\n2\n3e\n4\n"))


def test_no_group_is_possessive():
    """Python 3.11.2, which Debian 12 has, matches those wrongly."""
    for path in Path(vcdim.__file__).parent.rglob("*.py"):
        assert not re.search(r"(?<!\\)\)(?:[*+?]|\{[\d,{}]+\})\+", path.read_text("utf-8")), path


@pytest.mark.parametrize("kind", ["vc", "natarajan"])
def test_a_result_that_took_a_marked_header_for_a_comment_verifies(saved, kind):
    top = {"vc": 1, "natarajan": 2}[kind]
    path = saved(f"#a,b,c\n0,0,1\n0,1,{top}\n1,0,0\n1,1,0\n")
    stored = vcdim.dimension(path, kind=kind, format="matrix", header=False).to_dict()
    del stored["source"]["header"]
    assert stored["witness"] == ["0", "1"]
    assert vcdim.verify(stored, path)
    assert not vcdim.verify(stored | {"witness": ["0", "2"]}, path)
