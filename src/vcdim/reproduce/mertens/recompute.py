"""The checkable claims of Mertens' paper, and its Figure 1."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import pairwise

from vcdim import _core
from vcdim.api.records import records
from vcdim.hadamard_matrices.rules import sylvester
from vcdim.ising import lower, paper
from vcdim.ising.attempts import Attempt
from vcdim.ising.counting import Enumeration
from vcdim.ising.patterns import as_text, from_text
from vcdim.ising.searcher import IsingSearcher
from vcdim.ising.staircase import staircase, staircase_weights
from vcdim.measures.dimensions import vc
from vcdim.reproduce.mertens.figure import draw_dimensions
from vcdim.reproduce.mertens.result import Claim, MertensReproduction, Row
from vcdim.search.proven import ProvenBounds
from vcdim.search.runner import Runner

MOST_INPUTS = 31
MOST_EXACT_INPUTS = 15
_MOST_FORMULA_INPUTS = 21

# What the paper states.
SET_11 = "---++++", "-++--++", "-++++--", "+-+-+-+", "+-++-+-", "++--++-", "++-+--+"
DIMENSIONS = {5: 4, 7: 7, 9: 7}
NODES = {5: (77, 4), 7: (8389, 4625)}

Rows = dict[int, Row]


def reproduce(plot: str, runner: Runner) -> MertensReproduction:
    """A run that is stopped still draws what it has."""
    stored = [record for record in records().records if record.n <= MOST_INPUTS]
    rows = {record.n: Row(record.n, record.lower, record.upper) for record in stored}
    claims: list[Claim] = []
    with runner.stoppable():
        for claim in _claims(runner, rows):
            claims.append(claim)
    draw_dimensions(stored, list(rows.values()), plot)
    return MertensReproduction(
        class_name=None,
        method="search",
        claims=tuple(claims),
        rows=tuple(rows.values()),
        plot=plot,
        assumptions=(
            "nodes are counted as 1 plus the sets expanded; the paper does not say how it counts",
            "the paper's text does not give Figure 1's values, so they are not compared",
        ),
        **runner.reporter.ending(),
    )


def _claims(runner: Runner, rows: Rows) -> Iterator[Claim]:
    yield from _set_4(runner)
    yield from _set_11(runner)
    yield from _node_counts(runner)
    _settle_small(runner, rows)
    found = {inputs: rows[inputs].exact for inputs in DIMENSIONS}
    yield Claim("d = 4, 7, 7 at N = 5, 7, 9", _listed(found), found == DIMENSIONS)
    _search_from_below(runner, rows)
    yield from _comparisons(list(rows.values()))


def _frequency(runner: Runner, patterns: list[int], inputs: int) -> int | None:
    enumeration = Enumeration(runner, patterns, inputs)
    enumeration.run()
    return enumeration.least_frequency


def _set_4(runner: Runner) -> Iterator[Claim]:
    sizes = range(3, MOST_INPUTS + 1, 2)
    failed = [inputs for inputs in sizes if not _frequency(runner, staircase(inputs), inputs)]
    found = f"not at N = {failed}" if failed else f"counted for each odd N from 3 to {MOST_INPUTS}"
    yield Claim("set (4) is shattered", found, not failed)
    wrong = sum(
        (2 * (staircase_weights(inputs, labeling) ^ pattern).bit_count() < inputs)
        != (labeling >> place & 1)
        for inputs in range(3, _MOST_FORMULA_INPUTS + 1, 2)
        for place, pattern in enumerate(staircase(inputs))
        for labeling in range(1 << (inputs + 3) // 2)
    )
    found = f"{wrong} wrong labels for N up to {_MOST_FORMULA_INPUTS}"
    yield Claim("formulas (5) and (7), its misprint corrected, give the weights", found, not wrong)


def _set_11(runner: Runner) -> Iterator[Claim]:
    least = _frequency(runner, list(map(from_text, SET_11)), 7)
    yield Claim("set (11) is shattered", f"the minimum frequency is {least}", bool(least))
    # The paper's H_2 is the negative of the usual one, and so is its third power.
    cut = [
        from_text("".join("-" if entry > 0 else "+" for entry in row[1:])) for row in sylvester(8)
    ]
    texts = {as_text(pattern ^ sign, 7) for pattern in cut for sign in (0, 127)}
    matches = len(texts.intersection(SET_11))
    found = f"{matches} of its 7 patterns are, up to sign"
    yield Claim("set (11) is rows of H_8 less a column", found, matches == 7)


def _node_counts(runner: Runner) -> Iterator[Claim]:
    for inputs, published in NODES.items():
        before, found = runner.state.nodes, []
        for bound in False, True:
            paper.branch_and_bound(runner, inputs, ProvenBounds(0, inputs), bound)
            found.append(runner.state.nodes)
        runner.state.nodes = before + sum(found)
        claim = "the bound cuts {} nodes to {}".format(*published) + f" at N = {inputs}"
        yield Claim(claim, "{} to {}".format(*found), tuple(found) == published)


def _settle_small(runner: Runner, rows: Rows) -> None:
    for inputs in range(1, min(MOST_INPUTS, MOST_EXACT_INPUTS) + 1, 2):
        searcher = IsingSearcher(inputs)
        dimension = searcher.first_bounds("search")
        runner.reporter.watch(dimension)
        vc.narrow(searcher, runner, dimension)
        rows[inputs] = rows[inputs]._replace(exact=dimension.lower)


def _search_from_below(runner: Runner, rows: Rows) -> None:
    """Each method starts from nothing. Past the smallest N it has two attempts."""
    plan = [
        (method, Attempt(inputs, 1, runner.seed, number))
        for inputs in rows
        for method in ("random", "quasi-orthogonal", "hadamard")
        for number in range(2 if inputs > MOST_EXACT_INPUTS - 4 else 1)
    ]
    with closing(runner.results(partial(_attempt, *step) for step in plan)) as results:
        for done, (field, inputs, size, counted) in enumerate(results, 1):
            runner.state.nodes += counted
            best = max(size, getattr(rows[inputs], field) or 0)
            rows[inputs] = rows[inputs]._replace(**{field: best})
            runner.reporter.watch(ProvenBounds(best, inputs))
            runner.reporter.doing = f"lower bounds at N = {inputs}, step {done} of {len(plan)}"


def _attempt(method: str, attempt: Attempt, job: _core.Job) -> tuple[str, int, int, int]:
    finding = lower.run_attempt(method, attempt, attempt.inputs, job)
    return method.replace("-", "_"), attempt.inputs, len(finding.shattered), finding.counted


def _comparisons(rows: list[Row]) -> Iterator[Claim]:
    large = [row for row in rows if row.n > 5]
    gaps = [(row.random or 0) - (row.n + 3) // 2 for row in large]
    found = f"it ends {min(gaps):+} to {max(gaps):+} from that"
    yield Claim("random sampling stays within 2 of (N+3)/2", found, max(map(abs, gaps)) <= 2)
    leads = [(row.hadamard or 0) - (row.random or 0) for row in large]
    found = f"they lead by {min(leads)} to {max(leads)}"
    yield Claim(
        "Hadamard rows match or beat random sampling", found, min(leads) >= 0 and any(leads)
    )

    best = {row.n: row.exact or max(row.hadamard or 0, row.quasi_orthogonal or 0) for row in rows}
    excess = min(best[row.n] - (row.n + 3) // 2 for row in large)
    yield Claim("(N+3)/2 is exceeded for all N > 5", f"by {excess} or more", excess > 0)
    steps = {inputs: best[inputs] - best[before] for before, inputs in pairwise(best) if inputs > 3}
    jumps = {inputs: step for inputs, step in steps.items() if inputs & inputs + 1 == 0}
    other = max(step for inputs, step in steps.items() if inputs not in jumps)
    found = (
        f"steps of {_listed(jumps)}, and at most {other} elsewhere; "
        f"past N = {MOST_EXACT_INPUTS} these are steps of lower bounds"
    )
    yield Claim("d jumps at N = 2^n - 1", found, min(jumps.values()) >= other)


def _listed(values: Mapping[int, int | None]) -> str:
    return ", ".join(f"{value} at N = {inputs}" for inputs, value in values.items())
