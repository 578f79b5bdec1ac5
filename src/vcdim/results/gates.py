"""The outcome of the gates, in words."""

from collections.abc import Iterator, Mapping, Sequence

from vcdim.errors import quoted
from vcdim.results.evidence import Gate
from vcdim.results.grids import percent

_MOST_NAMED = 3


def gate_findings(
    gates: Sequence[Gate],
    by: str | None,
    more_rows: int | None,
    given: Mapping[str, str],
    rows: str,
) -> Iterator[tuple[str, str]]:
    """`rows` is what the counted rows are called."""
    if not gates:
        return
    if failed := [gate for gate in gates if not gate.passed]:
        reasons = [_failure(gate, by, given) for gate in failed[:_MOST_NAMED]]
        others = len(failed) - len(reasons)
        yield "Gate", "FAILED: " + "; ".join([*reasons, *[f"and {others:,} more"] * bool(others)])
        yield "To pass", _remedy(more_rows, rows)
    else:
        yield "Gate", "passed: " + ", and ".join(_successes(gates, given))
    again = (
        f"a model that misses a limit still passes with probability up to δ = {given['delta']}, "
        "each time; for N tries on these rows, give each δ/N"
    )
    yield "Gating again", again


def _successes(gates: Sequence[Gate], given: Mapping[str, str]) -> Iterator[str]:
    if "max_error" in given:
        parts = ", as is each part's" * any(gate.part is not None for gate in gates)
        yield f"the guarantee is within the limit of {given['max_error']}{parts}"
    recalls = [gate for gate in gates if gate.label is not None]
    if len(recalls) > _MOST_NAMED:
        yield "every recall meets its limit"
        return
    for gate in recalls:
        yield f"the recall of {quoted(gate.label)} is at least {percent(gate.bound, up=False)}"


def _failure(gate: Gate, by: str | None, given: Mapping[str, str]) -> str:
    if gate.label is not None:
        least = percent(gate.bound, up=False)
        return f"the recall of {quoted(gate.label)} may be {least}, below the limit of {gate.limit}"
    above = f"above the limit of {given['max_error']}"
    if gate.part is None:
        return f"the guarantee is {above}"
    where = f"where {quoted(by)} is {quoted(gate.part)}"
    return f"{where} the error may be {percent(gate.bound)}, {above}"


def _remedy(more_rows: int | None, rows: str) -> str:
    if more_rows is None:
        return "no number of rows is likely to, since the rates seen miss a limit or all but do"
    return (
        f"about {more_rows:,} more rows like the {rows} would do so eight times in ten, if the "
        "rates seen are the true ones; that is an estimate, and a second try"
    )
