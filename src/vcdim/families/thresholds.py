"""Threshold units with a few weights to choose from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from vcdim.core.bits import as_signs, digits, from_digits, transposed
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget
from vcdim.families.structured import Construction, NumberedMember, StructuredClass
from vcdim.shapes.examples import Conflict, Examples

with lazy_imports():
    from vcdim.ising.block_weights import as_block_sum
    from vcdim.ising.blocks import best_sum, patterns_of
    from vcdim.ising.staircase import staircase, staircase_weights
    from vcdim.shapes.branching import on_growing_subset

_CONFLICTS_AT_A_TIME = 2000
_MOST_WITHOUT_DESCENT = 16  # inputs
_MOST_DESCENT_WORK = 10**8  # entries of the table, over all turns
_TOP_BIT = bytes(b"01"[byte >> 7] for byte in range(256))


def threshold_rows(
    columns: Sequence[int], points: int, weights: Sequence[int], low: int, budget: Budget
) -> Iterator[tuple[int, int]]:
    """Yields weight vectors, as digits that index `weights`, each with the labeling of the points
    at which its product is above 0.

    An input is 1 where its column has a 1, and otherwise `low`. One integer holds all the products,
    in a lane each, and vectors with equal products so far are merged.
    """
    width = 1 if len(columns) < 127 else 2

    def lanes(labeling: int) -> int:
        text = as_signs(labeling, points).encode()
        pad = b"\0" * (width - 1)
        return int.from_bytes(text.replace(b"+", b"\1" + pad).replace(b"-", b"\0" + pad), "little")

    ones = lanes((1 << points) - 1)
    # A lane starts just below its top bit, which then says whether the product is positive.
    members = {ones * ((1 << 8 * width - 1) - 1): 0}
    for column in columns:
        entries, earlier, members = lanes(column) * (1 - low) + ones * low, members, {}
        steps = [weight * entries for weight in weights]
        for products, member in earlier.items():
            budget.spend(len(steps) * (3 + points // 32))
            for digit, step in enumerate(steps):
                members.setdefault(products + step, member * len(steps) + digit)
            budget.hold(members, 8 * width * points)
    for products, member in members.items():
        budget.spend(5 + points // 16)
        yield member, int(products.to_bytes(width * points)[::width].translate(_TOP_BIT) or b"0", 2)


def fit_threshold_unit(
    unit: StructuredClass,
    examples: Examples,
    budget: Budget,
    weights: Sequence[int],
    low: int,
    inputs: int,
    has_threshold: bool = False,
) -> NumberedMember | Conflict:
    """Fits a class whose members are numbered as in `threshold_rows`. With `has_threshold`, the
    last of the inputs is always 1."""

    def with_threshold(some: Examples) -> Examples:
        return some._replace(points=[x << has_threshold | has_threshold for x in some.points])

    def fit(some: Examples, budget: Budget) -> NumberedMember | Conflict:
        found = _by_solver(with_threshold(some), inputs, weights, low, budget)
        return found if isinstance(found, Conflict) else NumberedMember(unit, found)

    if inputs > _MOST_WITHOUT_DESCENT:
        guess = _by_descent(with_threshold(examples), inputs, weights, low, budget)
        if guess is not None:
            return NumberedMember(unit, guess)
    return on_growing_subset(fit, examples, budget)


def _by_descent(
    examples: Examples, inputs: int, weights: Sequence[int], low: int, budget: Budget
) -> int | None:
    """Changes one weight at a time to lessen the shortfall, and leaves it alone for a few turns."""
    import numpy as np

    budget.spend(inputs * len(examples.points))
    bits = np.array([digits(point, 2, inputs) for point in examples.points]).reshape(-1, inputs)
    labels, values = np.array(examples.labels, int), np.array(weights, np.int32)
    columns = (np.where(bits, 1, low).T * (2 * labels - 1)).astype(np.int32)
    rng, rests_until = np.random.default_rng(0), np.zeros(inputs)
    chosen = rng.integers(len(values), size=inputs)
    for turn in range(min(20 * inputs + 200, _MOST_DESCENT_WORK // (1 + columns.size))):
        budget.spend(200 + columns.size // 20)
        short = (labels - values[chosen] @ columns).astype(np.int32)
        if short.max(initial=0) <= 0:
            return from_digits(chosen.tolist(), len(values))
        changes, near = values[:, None] - values[chosen], short > -2
        after = short[near] - changes[:, :, None] * columns[:, near]
        losses = after.clip(0).sum(2) + rng.random(changes.shape)
        losses[(changes == 0) | (rests_until > turn)] = np.inf
        digit, at = divmod(int(losses.argmin()), inputs)
        chosen[at], rests_until[at] = digit, turn + 2 + rng.integers(1 + inputs // 8)
    return None


def _by_solver(
    examples: Examples, inputs: int, weights: Sequence[int], low: int, budget: Budget
) -> int | Conflict:
    """A weight is its least value and a step for each of its literals that is true. So each point
    bounds the number of true literals, which is the kind of constraint that Minicard solves.
    """
    from pysat.solvers import Solver

    each, step = len(weights) - 1, weights[1] - weights[0]
    literals = [range(1 + each * at, 1 + each * (at + 1)) for at in range(inputs)]
    with Solver(name="minicard") as solver:
        for place, (point, label) in enumerate(zip(examples.points, examples.labels, strict=True)):
            budget.spend(10 + 3 * inputs)
            # With these entries, the product is to be at most -1 for a +, and at most 0 for a -.
            entries = [(-1) ** label * (bit or low) for bit in digits(point, 2, inputs)]
            counted = [
                x * one for x, own in zip(entries, literals, strict=True) if x for one in own
            ]
            most = (-label - weights[0] * sum(entries)) // step + each * entries.count(-1)
            if most < 0:
                return Conflict([place], is_minimal=True)
            if most < len(counted):
                solver.add_atmost(counted, most)
        solver.conf_budget(_CONFLICTS_AT_A_TIME)
        while (is_solved := solver.solve_limited()) is None:
            budget.spend(_CONFLICTS_AT_A_TIME * (20 + inputs * len(examples.points) // 100))
            solver.conf_budget(_CONFLICTS_AT_A_TIME)
        if not is_solved:
            return Conflict(range(len(examples.points)))
        true = set(solver.get_model())
    return from_digits((len(true.intersection(own)) for own in literals), len(weights))


def ising_construction(inputs: int) -> Construction:
    """Returns Mertens' staircase or a sum of blocks, whichever is larger, for odd `inputs`."""
    if inputs == 1:
        return Construction([1], lambda labeling: labeling)
    if inputs == 7:
        return _hadamard_rows()
    steps, blocks = staircase(inputs), patterns_of(best_sum(inputs))
    if len(steps) >= len(blocks):
        return Construction(steps, lambda labeling: staircase_weights(inputs, labeling))

    @cache
    def weights_by_labeling() -> Callable[[int], int]:
        block_sum = as_block_sum(blocks, inputs)
        assert block_sum
        return block_sum.weights

    return Construction(blocks, lambda labeling: weights_by_labeling()(labeling))


def _hadamard_rows() -> Construction:
    """Returns the Hadamard matrix of order 8 without its first row and column, as in Mertens."""
    patterns = [(0b1101000 * 0b10000001 >> shift) % 128 for shift in range(7)]
    rows = threshold_rows(transposed(patterns, 7)[::-1], 7, (-1, 1), -1, Budget())
    return Construction(patterns, {labeling: weights for weights, labeling in rows}.__getitem__)
