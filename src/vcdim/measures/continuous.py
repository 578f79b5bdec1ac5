"""The VC dimension of a class on real features: from what is known, and by search if asked."""

import os
from contextlib import closing
from dataclasses import replace
from math import inf
from random import Random

from vcdim.core.bits import as_signs
from vcdim.core.errors import InputError, counted, option
from vcdim.core.files import write_atomically
from vcdim.core.lazy import lazy_imports
from vcdim.core.proven import ProvenBounds
from vcdim.families.continuous import Narrowed
from vcdim.families.theorem import MOST_SEARCHED_POINTS, DimensionBounds, TheoremClass
from vcdim.measures.point_search import workers
from vcdim.measures.point_search.narrowing import BRIEF_WORK, Narrowing
from vcdim.measures.point_search.order_types import NativeClass, Question, why_no_types
from vcdim.measures.point_search.strategies import (
    Finding,
    Grid,
    Points,
    PointSearchState,
    Strategy,
    climb,
)
from vcdim.results.capacity import Dimension
from vcdim.results.estimate import EstimatedDimension
from vcdim.results.evidence import Evidence
from vcdim.sat import proofs
from vcdim.search.runner import Runner

with lazy_imports():
    from vcdim.families.formula.family import FormulaClass

_MOST_WORKERS = 64
_MOST_FORMULA_POINTS = 10, 15  # without a time limit and with one; each labeling needs its member
_SECONDS_FOR_A_WITNESS = 5  # once a theorem's lower bound has turned out to be the dimension


class _DimensionSearch(Narrowing):
    def __init__(self, family: TheoremClass, state: PointSearchState, runner: Runner) -> None:
        super().__init__(family, runner)
        self._state, begun = state, Question.of(runner.state.frontier)
        self._abstract = begun.size - 1 if begun else 0
        """The largest size that has a shattered type, with or without coordinates."""
        self._settled_at: float | None = None

    def is_open(self) -> bool:
        state, now = self._state, self.runner.reporter.elapsed
        if state.lower < state.largest_size:
            return True
        self._settled_at = self._settled_at or now
        return len(state.witness) < state.lower and now < self._settled_at + _SECONDS_FOR_A_WITNESS

    def question(self) -> Question | None:
        least = max(self._state.lower, self._abstract) + 1
        size = max(least, min(self.runner.settings.estimate_size, self._state.largest_size))
        return Question(size, 1 << size) if size <= self._state.largest_size else None

    def strategy(self, grid: Grid, rng: Random) -> Strategy:
        return climb(grid, self._state, rng)

    def learn(self, finding: Finding) -> None:
        self._state.learn(finding)

    def found(self, question: Question, labelings: int, best: tuple[int, Points] | None) -> None:
        self._abstract = question.size
        if best:
            self._state.offer(best[1])

    def refuted(self, question: Question) -> None:
        self._state.at_most(question.size - 1)


def has_types(family: TheoremClass, runner: Runner) -> bool:
    """Whether the search would be one over order types, which has units."""
    native, settings = NativeClass.of(family), runner.settings
    return (
        bool(native and native.geometry) and settings.proof is None and settings.method != "theorem"
    )


def measure(family: TheoremClass, known: Dimension, runner: Runner) -> Dimension:
    result = _measure(family, known, runner)
    if runner.settings.estimating:
        return EstimatedDimension(**vars(result), estimate=runner.reporter.estimate)
    return result


def _measure(family: TheoremClass, known: Dimension, runner: Runner) -> Dimension:
    settings = runner.settings
    from_scratch, folder = settings.method == "scratch", settings.proof
    if why_not := family.why_not_searched(known):
        if folder is not None or from_scratch:
            asked = option("method", "scratch") if folder is None else option("proof")
            raise InputError(f"{asked} does not apply to {family.name}, since {why_not}")
        if known.exact or known.infinite:
            return known
        return replace(known, reason=f"{known.reason}; it is not searched, since {why_not}")
    if folder is not None:
        _prepare(family, folder)
    elif family.has_formula:
        return _of_formula(family, known, runner)
    elif known.exact and not from_scratch:
        return known

    facts = [] if from_scratch else family.facts()
    before = Narrowed([family, *family.alike()], facts).known_dimension()
    assert before.upper is not None
    # A proof, or a search from scratch, refutes a size even if that is known to be too large.
    refutes_anyway = family.encoding is not None and (from_scratch or folder is not None)
    size_limit = min(before.upper + refutes_anyway, MOST_SEARCHED_POINTS)
    if from_scratch:
        state = PointSearchState(size_limit)
    else:
        state = PointSearchState(size_limit, before.lower, family.known.shown_points() or ())
    shown = ProvenBounds(before.lower, before.upper)

    def show() -> None:
        shown.at_least(state.lower)
        shown.at_most(shown.upper if state.upper is None else state.upper)

    state.on_change = show
    runner.reporter.watch(shown)
    by_types = _DimensionSearch(family, state, runner) if has_types(family, runner) else None
    with runner.stoppable():
        if by_types:
            runner.state.track(state)
            by_types.run(0 if family.clauses or settings.estimating else inf)
        if not settings.estimating and (not by_types or (family.clauses and by_types.is_open())):
            _search_with_solver(family, state, runner)

    found = [DimensionBounds(len(state.witness), None, state.witness, "this search")]
    if not from_scratch and len(state.witness) <= len(before.witness or ()):
        found = []
    evidence: Evidence = {}
    notes = [] if by_types else _unused_settings(runner)
    refutation = None
    if by_types and state.upper is not None and not state.refutation:
        size = state.upper + 1
        found.append(
            DimensionBounds(0, size - 1, source=f"refuting the order types of {size} points")
        )
        refutation = by_types.refutation(Question(size, 1 << size))
    if state.refutation:
        size, needed, _ = state.refutation
        source = f"refuting {size} points by SAT, with {counted(len(needed), 'labeling')}"
        found.append(DimensionBounds(0, size - 1, source=source))
        labelings = [as_signs(one, size) for one in needed]
        evidence["proof"] = {"format": proofs.FORMAT, "size": size, "labelings": labelings}
    if folder is not None:
        notes.append(_write_proof(family, state, folder))
    result = Narrowed([family, *family.alike()], [*found, *facts]).known_dimension()
    ending = runner.reporter.ending(is_open=not result.exact)
    if not result.exact:
        ending["reason"] = "; ".join(_reasons(family, state, ending["reason"], by_types))
    result = replace(result, method="search", evidence=evidence, notes=tuple(notes), **ending)
    return replace(result, refutation=refutation) if result.upper == state.upper else result


def _of_formula(family: TheoremClass, known: Dimension, runner: Runner) -> Dimension:
    """Climbs from nothing, since only members that were found make a witness for a formula."""
    assert isinstance(family, FormulaClass)
    has_time = runner.settings.has_time_limit
    most = _MOST_FORMULA_POINTS[has_time]
    limit = most if known.upper is None else min(most, known.upper)
    state = PointSearchState(limit, witness=family.largest_shattered())
    runner.reporter.watch(shown := ProvenBounds(known.lower, known.upper or most))
    state.on_change = lambda: shown.at_least(state.lower)
    with runner.stoppable():
        search = _DimensionSearch(family, state, runner)
        if known.lower <= most and search.is_open():
            # A time limit never finds less. A witness that is known to exist is worth a wait.
            search.climb_briefly(BRIEF_WORK * (4 if known.exact else 1))
            if has_time:
                search.run(inf)
    found = DimensionBounds(state.lower, None, state.witness)
    result = Narrowed([family], [found, *family.facts()]).known_dimension()
    ending = runner.reporter.ending(is_open=not result.exact)
    if not result.exact:
        effort = f"a search with {option('time_limit')} may find more points" * (not has_time)
        if has_time and result.lower >= most:
            effort = f"a search goes up to {most} points"
        reasons = result.reason, ending["reason"], *state.reasons, effort
        ending["reason"] = "; ".join(filter(None, reasons))
    evidence = family.evidence_for(result.witness, 1 << state.lower)
    notes = tuple(_unused_settings(runner))
    return replace(result, method="search", evidence=evidence, notes=notes, **ending)


def _search_with_solver(family: TheoremClass, state: PointSearchState, runner: Runner) -> None:
    """Runs the climb and the SAT solver in processes of their own."""
    settings, reporter = runner.settings, runner.reporter
    job = {key: getattr(state, key) for key in ("largest_size", "lower", "witness")}
    job |= {"class": family.name, "seed": settings.seed, "proof": settings.proof is not None}
    processes, settled_at = min(settings.threads, _MOST_WORKERS), None
    with closing(workers.findings(job, processes)) as findings:
        for finding in findings:
            state.learn(finding)
            reporter.doing = f"looking for a shattered set of {len(state.witness) + 1}"
            if state.lower < state.largest_size:
                continue
            if settings.proof is not None and state.refutation and state.refutation.drup is None:
                reporter.doing = "writing the proof"
                continue
            settled_at = settled_at or reporter.elapsed
            is_late = reporter.elapsed > settled_at + _SECONDS_FOR_A_WITNESS
            if len(state.witness) == state.lower or is_late:
                break


def _reasons(
    family: TheoremClass, state: PointSearchState, stopped: str | None, by_types: Narrowing | None
) -> list[str]:
    reasons = [*filter(None, [stopped, by_types.reason if by_types else None]), *state.reasons]
    if not (by_types or family.clauses):
        reasons.append(f"no size can be refuted, since {why_no_types(family)}")
    elif not family.counter:
        reasons.append("no points are sought, since the class cannot count")
    if state.lower == MOST_SEARCHED_POINTS:
        reasons.append(f"a search goes up to {MOST_SEARCHED_POINTS} points")
    return reasons or ["the encoding allows sets that the search did not find"]


def _unused_settings(runner: Runner) -> list[str]:
    return ["this search runs on one machine, and keeps no checkpoint"] * runner.settings.is_spread


def _prepare(family: TheoremClass, folder: str | os.PathLike[str]) -> None:
    """Makes the proof's folder before the search, so that no search is lost to a mistyped path."""
    if family.clauses is None:
        raise InputError(
            f"{option('proof')} needs an encoding for SAT, which {family.name} lacks; "
            "axis-parallel classes, lines in the plane and their combinators have one"
        )
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write to {os.fspath(folder)}: {why}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write to {os.fspath(folder)}: Permission denied")


def _write_proof(
    family: TheoremClass, state: PointSearchState, folder: str | os.PathLike[str]
) -> str:
    """Writes the proof's files and returns a note on that. A full disk does not cost the answer."""
    (size, labelings, drup), encoding = state.refutation or (0, [], None), family.clauses
    if drup is None or not encoding:
        why = "it was not finished" if size else "no size was refuted"
        return f"no proof was written, since {why}"
    stem = os.path.join(folder, proofs.file_stem(family.name, size))
    lines = proofs.dimacs_lines(proofs.formula_for(encoding, size, labelings))
    comment = f"c {size} points that {family.name} shatters would satisfy this formula"
    try:
        write_atomically(f"{stem}.cnf", "\n".join([comment, *lines, ""]).encode())
        write_atomically(f"{stem}.drup", drup.encode())
    except InputError as error:
        return f"no proof was written: {error}"
    return f"wrote {stem}.cnf and {stem}.drup"
