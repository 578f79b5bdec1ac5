"""No edit that makes a claim false is verified, unless the scope names its key."""

import contextlib
import copy
import json
import random
from fractions import Fraction
from itertools import combinations, permutations, product
from math import inf, log2, nextafter
from pathlib import Path

import brute_force
import pytest
from random_formulas import labeling
from released import record

import vcdim
from vcdim.assessment import checkers as model_checkers
from vcdim.assessment.capacity.model_class import ModelClass, training_guarantee
from vcdim.assessment.results.evidence import Evidence
from vcdim.checking import checkers
from vcdim.core import plugins
from vcdim.families.theorem import point_from_text

TESTS = Path(__file__).parents[1]
ROWS = [[random.Random(f"{i} {j}").getrandbits(1) for j in range(8)] for i in range(30)]
LABELS = [[random.Random(f"{i} {j}").randrange(3) for j in range(4)] for i in range(30)]
PLANE = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2), (1, 1)]
PATTERNS = ["+++++", "+++--", "++-+-", "+-++-", "-+++-"]
OWN = vcdim.growth_class(lambda m: m**3 + 1, name="vc:1")
BY_TEST = vcdim.realizable_class(lambda _, labels: bool(labels.sum() <= 1))


def few_records():
    saved = vcdim.records().to_dict()
    return {**saved, "records": saved["records"][2:5]}


def sample(name):
    return json.loads((TESTS / f"samples/format1-{name}.json").read_text())


def by_types(name):
    return json.loads((TESTS / f"samples/format4-refutation-{name}.json").read_text())


# name: a result of the search over order types, and how many of its units verify rechecks
BY_TYPES = {
    "dimension by types": (lambda: by_types("plane"), 0),
    "dimension by rechecked types": (lambda: vcdim.dimension("stumps:2", method="scratch"), 100),
    "growth by types": (lambda: by_types("growth"), 0),
    "growth by rechecked types": (lambda: vcdim.growth("rectangles", 5, method="scratch"), 100),
    "listed types": (lambda: vcdim.shattered_sets("rectangles", size=3, list=True), 0),
    "counted types": (lambda: vcdim.shattered_sets("trees:2,leaves=3", method="scratch"), 0),
    "abstract types": (lambda: vcdim.shattered_sets("halfspaces:2", size=3), 0),
    "no types": (lambda: vcdim.shattered_sets("discs", size=4), 0),
}
# name: the result, and what verify is given with it
RESULTS = {
    "dimension of ising": (lambda: vcdim.dimension("ising:5"), None),
    "stopped dimension": (lambda: vcdim.dimension("ising:7", time_limit=0), None),
    "estimated dimension": (lambda: vcdim.dimension("ising:5", estimate=True), None),
    "dimension by blocks": (lambda: vcdim.dimension("ising:10007"), None),
    "dimension by cells": (lambda: vcdim.dimension("ising:1e9"), None),
    "dimension of a table": (lambda: vcdim.dimension(ROWS, threads=1), None),
    "dimension with its table": (lambda: vcdim.dimension(ROWS, threads=1), ROWS),
    "dimension by enumeration": (lambda: vcdim.dimension("dual(ising:3)"), None),
    "dimension by theorem": (lambda: vcdim.dimension("trees:3,leaves=4"), None),
    "dimension with a set by theorem": (lambda: vcdim.dimension("rectangles"), None),
    "infinite dimension": (lambda: vcdim.dimension("trees:3"), None),
    "dimension of a formula": (lambda: sample("dimension-formula"), None),
    "growth of a formula": (lambda: sample("growth-formula"), None),
    "count of a formula": (lambda: sample("count-formula"), None),
    "count of a linear formula": (lambda: vcdim.count_labelings("{y > a*x+b}", PLANE), PLANE),
    "dimension of a function": (lambda: vcdim.dimension(OWN), None),
    "no member": (lambda: vcdim.dimension([]), None),
    **{
        kind: (lambda kind=kind: vcdim.dimension(ROWS, kind=kind, threads=1), ROWS)
        for kind in ("dual", "littlestone", "teaching", "recursive-teaching", "star")
    },
    **{
        kind: (lambda kind=kind: vcdim.dimension(ROWS, kind=kind, threads=1), ROWS)
        for kind in ("best-teaching", "no-clash", "positive-no-clash", "unlabeled-compression")
    },
    "natarajan": (lambda: vcdim.dimension(LABELS, kind="natarajan", threads=1), LABELS),
    "pseudo": (lambda: vcdim.dimension(LABELS, kind="pseudo", threads=1), LABELS),
    "star by theorem": (lambda: vcdim.dimension("rays", kind="star"), None),
    "shattered sets": (lambda: vcdim.shattered_sets(ROWS, list=True), ROWS),
    **{name: (make, None) for name, (make, _) in BY_TYPES.items()},
    "rademacher": (lambda: vcdim.rademacher(ROWS), ROWS),
    "profile": (lambda: vcdim.profile("parities:2"), None),
    "growth of ising": (lambda: vcdim.growth("ising:5", 5, threads=1), None),
    "growth of a table": (lambda: vcdim.growth(ROWS, 5, threads=1), None),
    "growth with its table": (lambda: vcdim.growth(ROWS, 5, threads=1), ROWS),
    "growth by theorem": (lambda: vcdim.growth("halfspaces:3", 20), None),
    "table of growth": (lambda: vcdim.growth("intervals", range(4)), None),
    "huge growth": (lambda: vcdim.growth("halfspaces:1000", 10**100), None),
    "growth of a function": (lambda: vcdim.growth(OWN, 20), None),
    "count of halfspaces": (lambda: vcdim.count_labelings("halfspaces:2", PLANE), None),
    "count of conics": (lambda: vcdim.count_labelings("polynomial:2,degree=2", PLANE), PLANE),
    "polynomial": (lambda: vcdim.count_labelings("halfspaces:2", PLANE, polynomial=True), None),
    "list of discs": (lambda: vcdim.count_labelings("discs", PLANE, missing=True, list=True), None),
    "count of stumps": (lambda: vcdim.count_labelings("stumps:2", PLANE), None),
    "count of ising": (
        lambda: vcdim.count_labelings("ising:5", PATTERNS, missing=True, weights_for="+++++"),
        None,
    ),
    "count of even ising": (
        lambda: vcdim.count_labelings("ising:4", ["++++", "++--"], weights_for="+-"),
        None,
    ),
    "count by a test": (lambda: vcdim.count_labelings(BY_TEST, [1, 2, 3, 4], list=True), BY_TEST),
    "count of a table": (lambda: vcdim.count_labelings(ROWS, ["0", "1", "2", "3", "4"]), ROWS),
    "sample size": (lambda: vcdim.sample_size("hyperplanes:3,count=4", 0.05, 0.01), None),
    "necessary size": (lambda: vcdim.sample_size("triangles", 0.01, 0.01), None),
    "sample size of a table": (lambda: vcdim.sample_size(ROWS, 0.05, 0.01, time_limit=60), None),
    "sample size of a function": (lambda: vcdim.sample_size(OWN, 0.05, 0.01), None),
    "test set": (
        lambda: vcdim.sample_size("finite:1", 0.05, 0.01, error_rate=0.1, bound="binomial"),
        None,
    ),
    "risk": (lambda: vcdim.risk_bound("ising:9", 1000, 100, 0.05, ghost_size=2000), None),
    "failure probability": (lambda: vcdim.risk_bound("stumps:3", 10**4, epsilon=0.1), None),
    "assessment": (
        lambda: json.loads((TESTS / "samples/format1-assessment.json").read_text()),
        None,
    ),
    "assessment with rates": (lambda: sample("assessment-groups"), None),
    "assessment of a rule": (lambda: sample("assessment-rule"), None),
    "assessment of a tree's rule": (lambda: sample("assessment-rule-tree"), None),
    "certification": (lambda: sample("certification"), None),
    "chosen threshold": (
        lambda: vcdim.certify(
            [0, 1] * 40,
            score=[at % 2 + at % 7 / 5 for at in range(80)],
            positive=1,
            min_recall=0.7,
            independent=True,
        ),
        None,
    ),
    "certification of groups": (lambda: sample("certification-groups"), None),
    **{
        line: (lambda line=line: record.answer(line), None)
        for line in (
            "assess copies.csv --target label --columns a,b,c --model logistic",
            "assess copies.csv --target label --columns a,b,c --model short-tree --holdout 0",
            "certify copies.csv --truth label --prediction guess",
            "certify unlabelled.csv --truth truth --prediction steady --baseline other",
            "certify series.csv --truth truth --prediction bursts --time minute --min-recall 10%",
        )
    },
    "power": (lambda: sample("sample-size-power"), None),
    "hadamard": (lambda: vcdim.hadamard(4), None),
    "records": (few_records, None),
}
WORDS = (
    "ising:3 ising:5 vc:1 halfspaces:2 stumps:2 table theorem ising growth-function finite vc 0.5"
)
LOOSENED = "lower", "upper", "log2_upper", "samples", "risk", "gap", "delta", "log10_delta"
QUESTION = "class", "class_kind", "points", "errors", "bound", "given", "recorded"


def as_dict(result):
    return result if isinstance(result, dict) else result.to_dict()


def edits(value, rng):
    """Other values for a key. Lists and objects are edited in one place."""
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from {value + 1, value - 1, value + 2, value - 2, 2 * value, value // 2, 0}
    elif isinstance(value, float):
        yield from (value * 0.999, value * 1.001, value / 2, value + 1, float("nan"))
    elif isinstance(value, str):
        at = rng.randrange(len(value) or 1)
        yield value[:at] + {"+": "-", "-": "+"}.get(value[at], "1") + value[at + 1 :]
        yield from WORDS.split()
    elif value is None:
        yield from (True, False, 1, 2, "+-+-+", ["0"], {"size": 2, "dimension": 0})
    elif isinstance(value, list):
        yield from ([], value[1:], value + value[:1], value[::-1])
        for at in rng.sample(range(len(value)), min(len(value), 3)):
            yield from ([*value[:at], new, *value[at + 1 :]] for new in edits(value[at], rng))
    else:
        for key, item in value.items():
            yield from ({**value, key: new} for new in edits(item, rng))


def labelings_of(saved, points):
    if saved["class_kind"] == "table":
        return brute_force.labelings(ROWS, list(map(int, points)))
    # The perceptron's table is symmetric, so its dual has the same labelings.
    return brute_force.ising_labelings(points, len(points[0])) if points else 1


def is_another_witness(saved, key):
    """For the relatives of the VC dimension, by their definitions."""
    kind, lower, witness = saved["kind"], saved["lower"], saved["witness"]
    if key == "class":
        return vcdim.dimension(saved[key], kind=kind).value == lower
    if kind in ("natarajan", "pseudo"):
        columns = [[str(row[int(x)]) for row in LABELS] for x in witness]
        if kind == "pseudo":
            pairs = zip(columns, saved["thresholds"], strict=True)
            sides = [[float(x) >= float(level) for x in column] for column, level in pairs]
            return len(set(zip(*sides, strict=True))) == 2**lower
        return set(zip(*columns, strict=True)) >= set(product(*saved["label_pairs"]))
    if kind == "dual":
        return (
            brute_force.labelings(list(zip(*ROWS, strict=True)), list(map(int, witness)))
            == 2**lower
        )
    if kind == "littlestone":
        paths = {0: ROWS}
        for at, point in enumerate(witness):
            for label in 0, 1:
                paths[2 * at + 1 + label] = [row for row in paths[at] if row[int(point)] == label]
        return all(paths.values()) and len(witness) == 2**lower - 1
    if kind == "star":
        center = ROWS[int(saved["member"])]
        unlike = [[x for x in witness if row[int(x)] != center[int(x)]] for row in ROWS]
        return len(witness) == lower and all([x] in unlike for x in witness)
    if kind == "best-teaching":
        taught = ROWS[int(saved["member"])]
        alike = (row for row in ROWS if all(row[int(x)] == taught[int(x)] for x in witness))
        return len(witness) <= saved["upper"] and all(row == taught for row in alike)
    if kind == "unlabeled-compression":
        given = [
            (set(one["points"]), dict(zip(witness, one["labels"], strict=True)))
            for one in saved["scheme"]
            if len(set(one["points"])) <= saved["upper"]
        ]
        return all(
            any(
                kept <= set(sample) and all(labels[x] == "-+"[row[int(x)]] for x in sample)
                for kept, labels in given
            )
            for row in ROWS
            for size in range(len(witness) + 1)
            for sample in combinations(witness, size)
        )
    sets = saved["teaching_sets"]
    if kind.endswith("no-clash"):
        return all(
            len(sets[one]) <= saved["upper"]
            and all(ROWS[int(one)][int(x)] or kind == "no-clash" for x in sets[one])
            and any(ROWS[int(one)][int(x)] != ROWS[int(other)][int(x)] for x in both)
            for one, other in permutations(witness, 2)
            for both in [sets[one] + sets[other]]
        )
    order = witness if kind == "recursive-teaching" else list(sets)
    hard = [ROWS[int(name)] for name in saved.get("hardest") or [saved["member"]]]
    return all(
        len(sets[name]) <= saved["upper"]
        and any(ROWS[int(name)][int(x)] != ROWS[int(other)][int(x)] for x in sets[name])
        for at, name in enumerate(order)
        for other in order[at + 1 :] + order[:at] * (kind == "teaching")
    ) and all(
        brute_force.fewest_to_teach(row, hard if "hardest" in saved else ROWS) >= lower
        for row in hard
    )


def asked_anew(saved):
    """Today's answer to the question that a result by theorem or by inequality states."""
    name, given = saved["class"], saved.get("given", {})
    if saved["quantity"] == "dimension":
        return vcdim.dimension(name, kind=saved["kind"])
    if saved["quantity"] == "growth":
        return vcdim.growth(name, saved["points"])
    if saved["quantity"] == "sample-size":
        return vcdim.sample_size(name, bound=saved["bound"], **given)
    return vcdim.risk_bound(name, saved["samples"], saved["errors"], bound=saved["bound"], **given)


def claims_no_more(saved, true):
    def end(result, key, unstated):
        return (
            unstated
            if result.get(key) is None
            else float(
                min(int(result[key]), 10**300)
                if isinstance(result[key], str | int)
                else result[key]
            )
        )

    uppers = ["upper", "log2_upper", "risk", "gap", "delta", "log10_delta"]
    uppers += ["samples"] * (saved["quantity"] == "sample-size")
    return end(saved, "lower", 0) <= end(true, "lower", 0) and all(
        end(saved, key, inf) >= end(true, key, inf) for key in uppers
    )


def with_sorted_blocks(construction):
    blocks = ((sorted(one["rows"]), one["copies"]) for one in construction.get("blocks", []))
    return {**construction, "blocks": sorted(blocks)}


def is_true_of_types(honest, saved, key, scope):
    """By the native search, and by the class's own count on points."""
    name, value = saved["class"], saved[key]

    def labelings(texts):
        return vcdim.count_labelings(name, list(map(point_from_text, texts))).value if texts else 1

    if key == "witness":
        needed = saved["lower"] if saved["quantity"] == "growth" else 2 ** len(value)
        return not value or labelings(value) >= needed
    if key == "sets":
        return (
            len(value) == len(set(map(tuple, value))) == saved["lower"]
            and all(labelings(one) == 2 ** saved["size"] for one in value)
            and len(set(map(type_of_three, value))) == len(value)
        )
    if key == "refutation":
        return value | {"units": sorted(value["units"], key=lambda x: x["start"])} == honest[key]
    if key == "by_size":
        return value == list(vcdim.shattered_sets(name, method="scratch").by_size[: len(value)])
    if saved["quantity"] == "shattered":
        true = vcdim.shattered_sets(name, size=saved["size"]).to_dict()
    else:
        true = asked_anew(saved).to_dict()
    vouched = {one: saved[one] for one in saved if f"'{one}'" not in scope or one == "quantity"}
    claims = true | vouched
    return key in (*LOOSENED, *QUESTION, "size", "kind") and claims_no_more(claims, true)


def type_of_three(texts):
    """Three points in the plane are a chain or are not."""
    heights = [y for _, y in sorted(map(point_from_text, texts))]
    return sorted(heights) in (heights, heights[::-1])


def holds_for_a_formula(honest, saved, key):
    """Whether the members still give their labelings, by Python's own evaluation."""
    if key in ("lower", "upper"):
        return saved["lower"] <= honest["lower"] and saved["upper"] >= honest["upper"]
    points = [point_from_text(text, has_decimals=True) for text in saved.get("witness", ())]
    if saved["quantity"] == "count":
        points = [[x * Fraction(saved["units"][0]) for x in row] for row in saved["coordinates"]]
    members = saved["members"].items()
    return all(labeling(saved["class"], one, points) == signs for signs, one in members) and (
        key in ("members", "witness", "class") or (key, saved[key]) == ("missing", "+--+")
    )


def is_still_true(honest, saved, key):
    """By brute force, or since the edit only takes a claim away. False if that is not clear."""
    value = saved[key]
    if honest["class"] and honest["class"].startswith("{") and "members" in honest:
        return holds_for_a_formula(honest, saved, key)
    if key == "construction":  # without it the theorems are applied again
        return value is None or with_sorted_blocks(value) == with_sorted_blocks(honest[key])
    if saved["quantity"] in ("sample-size", "bound") or (
        saved["method"] in ("theorem", "record") and saved["class_kind"] == "theorem"
    ):
        if key == "witness":
            return sorted(value) in ([], sorted(honest[key]))
        if key == "alternatives":
            least = {row["bound"]: row["samples"] for row in honest[key]}
            least[honest["bound"]] = honest["samples"]
            return all(row["samples"] >= least[row["bound"]] for row in value)
        if saved["class_kind"] in ("table", "growth-function") and key not in (
            "class",
            "class_kind",
        ):
            return key in LOOSENED and claims_no_more(saved, honest)
        return key in LOOSENED + QUESTION and claims_no_more(saved, asked_anew(saved).to_dict())
    if saved["quantity"] == "assessment" and key in ("risk", "dimension", "samples_needed"):
        errors = Evidence(None, honest["training_errors"], honest["training_rows"], None, None)
        epsilon, delta = (Fraction(honest["given"][name]) for name in ("epsilon", "delta"))
        today = training_guarantee(ModelClass(**honest["model_class"]), errors, epsilon, delta)
        return value is None or float(value) >= today[key]
    if saved["quantity"] == "dimension" and saved["kind"] != "vc" and key != "lower":
        return is_another_witness(saved, key)
    if saved["quantity"] == "rademacher" and key in ("lower", "upper"):
        return saved["lower"] <= brute_force.rademacher(ROWS) <= saved["upper"]
    if key == "sets":
        return sorted(map(sorted, value)) == sorted(honest[key])
    if key == "witness" or (key, value) == ("kind", "vc"):
        value = saved["witness"]
        needed = 2 ** len(value) if saved["quantity"] == "dimension" else saved["lower"]
        return labelings_of(saved, value) >= needed >= saved["lower"]
    if key == "rows" and saved["kind"] == "table":
        sizes = [int(row["points"]) for row in value]
        return [row["lower"] for row in value] == [1 + m * (m + 1) // 2 for m in sizes]
    if key == "labelings":
        return sorted(value) == honest[key]
    if key == "missing" and honest["labelings"]:
        return value not in honest["labelings"]
    if key == "rows":
        return all(
            set(row["ones"]) == {x for x in saved["witness"] if ROWS[int(row["name"])][int(x)]}
            for row in value
        )
    if key == "names":
        return labelings_of(saved, value) == saved["lower"]
    if key in ("weights", "threshold"):
        signs = [
            [1 if sign == "+" else -1 for sign in text]
            for text in (saved["weights"], *saved["patterns"])
        ]
        fields = [sum(map(int.__mul__, signs[0], x)) + (saved["threshold"] or 0) for x in signs[1:]]
        return "".join("+" if field > 0 else "-" for field in fields) == saved["labeling"]
    if key == "missing":
        return not vcdim.count_labelings(
            saved["class"], saved["patterns"], weights_for=value
        ).reached
    if key == "coordinates":
        return sorted(value) == sorted(honest[key])
    if key == "lower":
        return value < honest[key]
    if key == "matrix":
        return all(
            sum(map(int.__mul__, a, b)) == 0 for at, a in enumerate(value) for b in value[:at]
        )
    if key == "class" and saved["quantity"] == "count":
        return vcdim.count_labelings(value, PLANE).value == saved["lower"]
    return False


@pytest.mark.parametrize("name", RESULTS)
def test_every_key_is_checked_or_named(name):
    make, source = RESULTS[name]
    honest, rng, refused = as_dict(make()), random.Random(name), 0
    recheck = BY_TYPES[name][1] if name in BY_TYPES else 0
    whole = vcdim.verify(honest, source, recheck=recheck)
    assert whole
    assert not recheck or "proves the upper bound" in whole.scope
    for key in (*honest, "infinite", "rank", "claim"):
        for value in edits(honest.get(key), rng):
            saved = {**copy.deepcopy(honest), key: value}
            if saved == honest or (key == "infinite" and value is False):
                continue
            verification = None
            with contextlib.suppress(vcdim.InputError):
                verification = vcdim.verify(saved, source, recheck=recheck)
            refused += not verification
            if not verification or f"'{key}'" in verification.scope:
                continue
            if name in BY_TYPES:
                assert is_true_of_types(honest, saved, key, verification.scope), (key, value)
            else:
                assert is_still_true(honest, saved, key), (key, value)
    assert refused > 20


def test_every_checker_is_among_those_edited():
    results = (as_dict(make()) for make, _ in RESULTS.values())
    covered = {f"{one['quantity']}-{one.get('kind', 'split')}" for one in results}
    assert covered == {*plugins.names_in(checkers), *plugins.names_in(model_checkers)}


@pytest.mark.parametrize("key", ["n", "lower", "upper", "exact", "witness"])
def test_a_record_agrees_with_its_witness(key):
    saved = few_records()
    first = saved["records"][0]
    first[key] = {"n": 7, "lower": 5, "upper": 3, "exact": False, "witness": ["+++++"] * 4}[key]
    assert not vcdim.verify(saved)


@pytest.mark.parametrize("path", sorted(TESTS.glob("samples/forged/*")), ids=lambda path: path.name)
def test_a_forged_file_fails_with_status_1(cli, path):
    ran = cli("verify", path)
    assert ran.status == 1
    assert ran.out.startswith("NOT verified")


@pytest.mark.parametrize("name", ["ising:3", " ISING: 3", "halfspaces:1", "dual(ising:3)"])
def test_a_table_cannot_take_a_built_in_name(name):
    for result in vcdim.dimension(ROWS), vcdim.growth(ROWS, 4), vcdim.sample_size(ROWS, 0.1, 0.1):
        saved = {**result.to_dict(), "class": name}
        assert not vcdim.verify(saved)
        older = vcdim.verify({key: saved[key] for key in saved if "kind" not in key})
        assert not older or result.quantity == "sample-size"  # which holds for ising:3 as well


def test_an_older_result_for_a_file_named_like_a_later_class_verifies_alone():
    saved = vcdim.dimension(ROWS).to_dict()
    older = {key: saved[key] for key in saved if "kind" not in key} | {"class": "intervals"}
    assert vcdim.verify(older).class_name == "./intervals"


def test_an_older_result_for_a_file_of_such_a_name_verifies_with_the_file(tmp_path):
    (path := tmp_path / "ising:3").write_text("0 1\n1 1\n")
    saved = vcdim.dimension(path, format="matrix").to_dict()
    older = {key: saved[key] for key in saved if "kind" not in key} | {"class": "ising:3"}
    assert vcdim.verify(older, path)


@pytest.mark.parametrize("name", ["vc:1", "ising:9", "halfspaces:2"])
def test_a_users_class_may_have_any_name(name):
    own = vcdim.growth_class(lambda m: m**3 + 1, name=name)
    guarantees = vcdim.sample_size(own, 0.1, 0.1), vcdim.risk_bound(own, 1000, 10, 0.05)
    for result in (
        vcdim.dimension(own),
        vcdim.growth(own, 30),
        vcdim.growth(own, 10**3000),
        *guarantees,
    ):
        assert "user's own" in vcdim.verify(result).scope
    for saved in (result.to_dict() for result in guarantees):
        assert vcdim.verify({key: saved[key] for key in saved if "kind" not in key})
    assert not vcdim.verify({**vcdim.dimension(own).to_dict(), "upper": 3})
    assert not vcdim.verify({**vcdim.growth(own, 30).to_dict(), "upper": 26000, "log2_upper": None})


@pytest.mark.parametrize(
    "change",
    [
        {"rank": 2},
        {"rank": 4},
        {"cover_bound": 30},
        {"distinct_points": 6},
        {"lower": 2, "upper": 4, "exact": False},
    ],
)
def test_a_count_agrees_with_its_points(change):
    assert not vcdim.verify({**vcdim.count_labelings("halfspaces:2", PLANE).to_dict(), **change})


def test_a_padded_witness_refutes_an_upper_bound_too():
    saved = vcdim.growth("ising:5", 5).to_dict()
    padded = {"class": "ising:1001", "witness": [x + "-" * 996 for x in saved["witness"]]}
    assert not vcdim.verify({**saved, **padded, "lower": 10, "upper": 10, "log2_upper": None})


@pytest.mark.parametrize("name", ["halfspaces:3", "ising:5"])
def test_a_logarithm_from_another_system_verifies_if_it_is_true(name):
    saved = vcdim.growth(name, 5).to_dict()
    for direction in 0, inf:
        assert vcdim.verify(saved | {"log2_upper": nextafter(saved["log2_upper"], direction)})
    assert not vcdim.verify(saved | {"log2_upper": nextafter(log2(saved["upper"]), 0)})
