"""Combinators of the classes at the edge: those with no member, no point, or no label at 0."""

from itertools import product

import pytest

import vcdim

SHAPES = "halfspaces:2", "discs", "rectangles", "triangles", "polynomial:2,degree=0", "convex-sets"
THROUGH_ORIGIN = [
    *((shape, "halfspaces:2,bias=false") for shape in SHAPES),
    ("polynomial:1,degree=2", "halfspaces:1,bias=false"),
    ("boxes:3", "complement(halfspaces:3,bias=false)"),
]


@pytest.mark.parametrize("operands", THROUGH_ORIGIN, ids=",".join)
@pytest.mark.parametrize("combinator", ["either", "union", "intersection"])
def test_a_witness_avoids_the_origin_where_an_operand_gives_it_no_label(combinator, operands):
    for first, second in operands, operands[::-1]:
        result = vcdim.dimension(name := f"{combinator}({first},{second})")
        assert vcdim.verify(result)
        if result.witness:
            assert vcdim.count_labelings(name, result.witness).shattered


def test_such_a_class_is_drawn_and_a_stored_witness_with_the_origin_verifies(cli, tmp_path):
    name = "either(halfspaces:2,halfspaces:2,bias=false)"
    saved = cli("dimension", name, "--json", "--plot", tmp_path / "figure.png").json
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert "'witness'" in vcdim.verify(saved | {"witness": ["(0, 0)", "(1, 0)", "(0, 1)"]}).scope


@pytest.mark.parametrize(
    ("outer", "inner"),
    list(
        product(
            ["dual({})", "complement({})", "union({0},{0})"],
            ["dual({})", "complement({})", "either({0},{0})", "intersection({0},{0})"],
        )
    ),
)
def test_a_file_with_no_row_combines(cli, tmp_path, monkeypatch, outer, inner):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.csv").write_text("a,b,c\n")
    name = outer.format(inner.format("empty.csv"))
    has_member = name.count("dual(") and (outer + inner).count("dual") == 1
    assert cli("dimension", name, "--format", "matrix", "--json").json["upper"] == (
        0 if has_member else -1
    )
    for question in "dimension", "growth --points 2", "profile", "shattered":
        saved = cli(*question.split(), name, "--format", "matrix", "--json").json
        assert vcdim.verify(saved, name)
