"""`network:30-100-1`, a fully connected feed-forward network with biases.

The labelings of one hidden layer of ReLU units are listed as follows. Fix where a unit is on, and
the sign of its output weight. Its outputs at the points then fill a cone, whose edges are units
with their bend through as many of the points as it can hold. A network is a sum from one cone for
each unit, and a constant. docs/count-method.md has the method.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate, combinations, count, groupby, pairwise
from math import comb, gcd
from operator import and_, mul, or_
from typing import TYPE_CHECKING, Any, NamedTuple

from vcdim.bounds.growth import (
    log_argmax,
    log_cover,
    log_hidden_layer,
    log_multisets,
    log_sign_patterns,
)
from vcdim.bounds.interval_arithmetic import Ball, log, smaller
from vcdim.core.arguments import whole_number
from vcdim.core.bits import labeling_of, ones_of, transposed
from vcdim.core.caching import cached_property
from vcdim.core.combinatorics import cover_count, sauer_sum
from vcdim.core.errors import InputError, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.core.stopping import Budget, spend
from vcdim.families.base import HypothesisClass
from vcdim.families.continuous import ContinuousClass
from vcdim.families.finite_class import FiniteClass
from vcdim.families.forms import HALFSPACE, Form
from vcdim.families.line import LineClass
from vcdim.families.named.hyperplanes import Hyperplanes, by_gluing
from vcdim.families.spec import MOST, Spec
from vcdim.families.theorem import BEYOND, DimensionBounds, TheoremClass
from vcdim.shapes import Point
from vcdim.shapes.examples import Examples, Fit
from vcdim.shapes.halfspaces import dot, independent_columns, positive_combination, sign_patterns
from vcdim.shapes.labelings import with_repeats

with lazy_imports():
    import numpy as np

    from vcdim.families.named._discrete_networks import StoredNetwork, sign_network
    from vcdim.shapes import layer_members, linear_members, regions

if TYPE_CHECKING:
    from vcdim.sat.encodings import Encoding
    from vcdim.search.chambers.counting import Counted
    from vcdim.search.runner import Runner
    from vcdim.shapes.regions import Region, Regions, View

ACTIVATIONS = ("relu", "threshold")
MOST_LAYERS = 1000


class Network(ContinuousClass):
    """A network in which one output gives a label by its sign, and the largest of several wins."""

    example = "network:30-100-1,activation=relu"
    meaning = "a feed-forward network with these layers; relu or threshold; weights=signs or bits=B"
    options = ("activation", "weights", "bits")

    @classmethod
    def from_spec(cls, spec: Spec, *operands: object) -> HypothesisClass | FiniteClass:
        widths = spec.first.split("-")
        if not 2 <= len(widths) <= MOST_LAYERS:
            raise InputError(
                f"{quoted(spec.text)} needs from 2 to {MOST_LAYERS:,} widths, "
                "inputs first and outputs last, as in network:30-100-1"
            )
        layers = [
            whole_number(width, f"a width in {quoted(spec.text)}", 1, MOST) for width in widths
        ]
        has_signs = spec.one_of("weights", ("real", "signs"), "real") == "signs"
        if "bits" in spec.options:
            if has_signs:
                raise InputError(f"{quoted(spec.text)} can have weights=signs or bits, not both")
            return StoredNetwork(tuple(layers), spec.number("bits"))
        activation = spec.one_of("activation", ACTIVATIONS, "relu")
        return (sign_network if has_signs else cls)(tuple(layers), activation)

    def __init__(self, layers: tuple[int, ...], activation: str = "relu") -> None:
        self.name = f"network:{'-'.join(map(str, layers))},activation={activation}"
        self.layers, self.features = layers, layers[0]
        self.activation = activation
        self.labels = max(2, layers[-1])
        if layers[-1] > 1:
            self.assumptions = ("the largest output gives the label, and the first wins a tie",)
        self._units = layers[1] if len(layers) > 2 else 1
        self._as_hyperplanes: Hyperplanes | None = None
        if len(layers) > 3 or layers[-1] > 1:
            self.can_count = False
        elif activation == "threshold" or self._units == 1:
            self._as_hyperplanes = Hyperplanes(self.features, self._units)
            self.runs = self._as_hyperplanes.runs
        elif self.features == 1:  # two units cannot make the slopes +, -, +
            self.runs = (3, 3) if self._units == 2 else (self._units + 2,) * 2

    @property
    def form(self) -> Form:
        return self.inner_form if self.can_count else super().form

    @property
    def inner_form(self) -> Form:
        """The form of the first layer with one output, since later layers can pass on one unit."""
        return Form(self.activation, self._units) if self._units > 1 else HALFSPACE

    @property
    def outer_form(self) -> Form:
        return self._enclosing_rule.form if self._enclosing_rule else self.form

    @property
    def _enclosing_rule(self) -> Hyperplanes | None:
        """A rule on hyperplanes that includes the network, if one is known. Later layers of
        threshold units are some rule on the first."""
        if self._as_hyperplanes or self.activation != "threshold" or self.labels > 2:
            return self._as_hyperplanes
        return Hyperplanes(self.features, self._units, "any")

    def alike(self) -> list[TheoremClass]:
        same = self._as_hyperplanes
        if same:
            return [same, *same.alike()]
        return [LineClass(self.name, self.runs)] if self.runs else []

    def facts(self) -> list[DimensionBounds]:
        if self.activation != "threshold":
            return super().facts()
        return [*super().facts(), by_gluing(self.features, Form("threshold", self._units))]

    @property
    def is_encoded_exactly(self) -> bool:
        return self._enclosing_rule is not None and self.form == self._enclosing_rule.form

    @property
    def encoding(self) -> "Encoding | None":
        return self._enclosing_rule.encoding if self._enclosing_rule else None

    @cached_property
    def cells(self) -> int:
        return sauer_sum(self.layers[1], self.layers[0], cap=BEYOND)

    def _log_growth(self, points: int) -> Ball:
        spend(300 * len(self.layers))
        features, *hidden, _ = self.layers
        if not hidden:
            return log_argmax(points, features, self.labels)
        if self.activation == "threshold":
            return self._log_growth_of_thresholds(points)
        # Once the units before it are fixed on or off, a unit of layer i is a polynomial of
        # degree i in the parameters up to that layer.
        parameters = accumulate((fan + 1) * width for fan, width in pairwise(self.layers))
        tests = zip((*hidden, comb(self.labels, 2)), count(1), parameters, strict=False)
        bound = sum(log_sign_patterns(points * each, *rest) for each, *rest in tests)
        if len(hidden) == 1:
            bound = smaller(bound, log_hidden_layer(points, features, hidden[0], self.labels))
        if features == 1 and self.labels == 2:
            bound = smaller(bound, log_cover(points, self._pieces))
        return bound

    @cached_property
    def _pieces(self) -> int:
        """The most linear pieces on a line, where each unit bends at most once in each piece."""
        pieces = 1
        for width in self.layers[1:-1]:
            pieces = min(BEYOND, pieces * (width + 1))
        return pieces

    def _log_growth_of_thresholds(self, points: int) -> Ball:
        """The later layers see only the cells that the first cuts the space into."""
        (features, units), *later, (last_width, _) = pairwise(self.layers)
        cells = min(points, self.cells)
        by_units = sum(
            (log_multisets(log_cover(cells, fan) - log(2), width) for fan, width in later),
            log_argmax(cells, last_width, self.labels),
        )
        first = log_multisets(log_cover(points, features) - log(2), units)
        return first + smaller(by_units, cells * log(self.labels))

    def _dimension_at_least(self) -> int:
        return self.features * self._units + 1

    def _growth_at_least(self, points: int, cap: int) -> int:
        return cover_count(points, self.layers[0], cap)

    def _labelings(self, points: Sequence[Point], budget: Budget) -> Collection[int]:
        if self._as_hyperplanes:
            return self._as_hyperplanes.labelings(points, budget)
        return with_repeats(
            partial(relu_networks, units=self._units, budget=budget), points, budget
        )

    def _count(self, points: list[Point], runner: "Runner") -> "Counted":
        if self._as_hyperplanes:
            return self._as_hyperplanes._count(points, runner)
        return super()._count(points, runner)

    def _fit(self, examples: Examples, budget: Budget) -> Fit:
        features, units = self.features, self._units
        if len(self.layers) == 2:
            return linear_members.halfspace(examples, budget, features)
        if self.activation == "threshold":
            return layer_members.rule_on_hyperplanes(
                examples, budget, features, units, False, "units"
            )
        return layer_members.relu_network(examples, budget, features, units, self._hidden_units)

    def _hidden_units(self, examples: Examples, budget: Budget) -> list[Point] | None:
        signs = [2 * label - 1 for label in examples.labels]
        found = _Cones(examples.points, budget).fit(signs, self._units, [])
        return None if found is None else [unit for _, unit in found.units]

    def _regions(self, view: "View", budget: Budget) -> "Regions":
        if self._as_hyperplanes:
            return self._as_hyperplanes.regions(view, budget)
        of_distinct = partial(_relu_regions, units=self._units, budget=budget)
        return regions.on_distinct_points(of_distinct, view)


class Weights(NamedTuple):
    """A network that labels x + where bias + Σ sign · max(0, unit · (1, x)) is positive."""

    bias: int
    units: list[tuple[int, Point]]

    def output(self, point: Point) -> int:
        inputs = 1, *point
        return self.bias + sum(sign * max(0, dot(unit, inputs)) for sign, unit in self.units)

    def negated(self) -> "Weights":
        return Weights(-self.bias, [(-sign, unit) for sign, unit in self.units])


def relu_networks(points: Sequence[Point], units: int, budget: Budget) -> dict[int, Weights]:
    """Maps each labeling of distinct points to a network with `units` ReLU units that gives it.

    The labels are chosen point by point, starting with a +. Each network that is found serves for
    all the labelings that it gives with another bias.
    """
    cones, size = _Cones(points, budget), len(points)
    everything, found = (1 << size) - 1, dict[int, Weights]()
    starts = set[int]()  # of the labelings found, each with a 1 to mark its length

    def keep(network: Weights) -> None:
        for labeling, shifted in _with_each_bias(network, points):
            if labeling not in found:
                found[labeling], found[everything ^ labeling] = shifted, shifted.negated()
                plus_first = labeling if labeling & 1 else everything ^ labeling
                starts.update(plus_first % (2 << at) | 2 << at for at in range(size))
        budget.spend(20 * size * units)
        budget.hold(16 * len(found), size)

    keep(Weights(1, []))
    waiting = [(1, 1)]
    while waiting:
        start, length = waiting.pop()
        for longer in (start, start | 1 << length) if length < size else ():
            if longer | 2 << length not in starts:
                signs = [2 * (longer >> at & 1) - 1 for at in range(length + 1)]
                if not (network := cones.fit(signs, units, cones.known_needs(longer, length + 1))):
                    continue
                keep(network)
            waiting.append((longer, length + 1))
    return found


def _with_each_bias(network: Weights, points: Sequence[Point]) -> Iterator[tuple[int, Weights]]:
    """Yields the labelings that a change of bias gives, with networks that are 0 at no point."""
    doubled = [(sign, tuple(2 * weight for weight in unit)) for sign, unit in network.units]
    outputs = list(map(Weights(0, doubled).output, points))
    labeling = 0
    for level, places in groupby(
        sorted(range(len(points)), key=outputs.__getitem__, reverse=True), outputs.__getitem__
    ):
        labeling |= sum(1 << at for at in places)
        yield labeling, Weights(1 - level, doubled)


class _Cones:
    """The cones of one unit's outputs. A set of cones, or of edges, is an integer. Cone 2i and edge
    2i have the sign +."""

    def __init__(self, points: Sequence[Point], budget: Budget) -> None:
        self._budget = budget
        forms = [(1, *point) for point in points]
        patterns = sorted(sign_patterns(forms, budget))
        self._units = sorted(set(_spanned_hyperplanes(forms, budget)))
        budget.spend(len(self._units) * (len(patterns) + 5 * len(points)))
        inputs = [[dot(unit, form) for form in forms] for unit in self._units]
        self._edges = [[sign * max(0, x) for x in row] for row in inputs for sign in (1, -1)]
        sides = [
            (labeling_of(x > 0 for x in row), labeling_of(x < 0 for x in row)) for row in inputs
        ]
        self._cones = [
            sum(1 << 2 * at for at, (on, off) in enumerate(sides) if (on | off) & pattern == on)
            << is_negative
            for pattern in patterns
            for is_negative in (0, 1)
        ]
        # For each unit, the cones of sign + that have it as an edge.
        self._holders = transposed(self._cones, len(self._edges))[::2]
        # A failure depends only on the labels of some points. Its need is kept under both.
        self._needs: dict[int, dict[int, list[int]]] = {}

    def known_needs(self, labeling: int, length: int) -> list[int]:
        """The needs that earlier failures show for these labels of the first points."""
        self._budget.spend(len(self._needs))
        return [
            need
            for among, by_labels in self._needs.items()
            if not among >> length
            for need in by_labels.get(labeling & among, ())
        ]

    def fit(
        self, signs: list[int], units: int, needs: list[int], chosen: int = 0, allowed: int = -1
    ) -> Weights | None:
        """Finds a network with these signs at the first points, from the `chosen` cones and `units`
        more.

        Any such network uses a cone from each set in `needs`, to which each failure adds one.
        """
        options, read = -1, 0  # -1 stands for no unmet need
        while True:
            self._budget.spend(10 + len(needs) - read)
            unmet, read = [need for need in needs[read:] if not need & chosen], len(needs)
            if units > 1:
                options = min(
                    [options, *unmet] if options >= 0 else unmet, key=int.bit_count, default=-1
                )
            else:  # the last cone has to meet them all
                options = reduce(and_, unmet, options)
            if options < 0:
                if network := self._solve(signs, chosen, needs):
                    return network
                continue
            if not units or not (left := options & allowed):
                return None
            allowed ^= (cone := left & -left)
            if network := self.fit(signs, units - 1, needs, chosen | cone, allowed):
                return network

    def _solve(self, signs: list[int], chosen: int, needs: list[int]) -> Weights | None:
        cones = [self._cones[at] for at in ones_of(chosen)]
        edges = list(ones_of(reduce(or_, cones, 0)))
        rows = [signs, [-sign for sign in signs]]
        rows += (list(map(mul, self._edges[edge], signs)) for edge in edges)
        is_solved, weights = positive_combination(rows, self._budget)
        if not is_solved:
            # Every network with these signs has a positive product with `against`.
            against = list(map(mul, weights, signs))
            self._budget.spend(len(self._units) * len(signs))
            rising = falling = 0
            for outputs, holders in zip(self._edges[::2], self._holders, strict=True):
                if (product := sum(map(mul, against, outputs))) > 0:
                    rising |= holders
                elif product:
                    falling |= holders
            needs.append(need := rising | falling << 1)
            among, plus = labeling_of(against), labeling_of(x > 0 for x in against)
            by_labels = self._needs.setdefault(among, {})
            by_labels.setdefault(plus, []).append(need)
            by_labels.setdefault(among ^ plus, []).append(falling | rising << 1)
            return None
        left, units = dict(zip(edges, weights[2:], strict=True)), []
        for at, cone in zip(ones_of(chosen), cones, strict=True):
            own = list(ones_of(cone))
            shares = [left.pop(edge, 0) for edge in own]
            columns = zip(*(self._units[edge // 2] for edge in own), strict=True)
            units.append((1 - 2 * (at % 2), tuple(dot(shares, column) for column in columns)))
        return Weights(weights[0] - weights[1], units)


def _spanned_hyperplanes(forms: list[Point], budget: Budget) -> Iterator[Point]:
    """Yields the affine functions that vanish on a hyperplane that the points span, each way."""
    from flint import fmpz_mat

    columns = independent_columns(forms)
    for some in combinations(forms, len(columns) - 1):
        budget.spend(20 * len(columns) ** 2)
        entries = [form[column] for form in some for column in columns]
        basis, nullity = fmpz_mat(len(some), len(columns), entries).nullspace()
        if nullity == 1:
            normal = {column: int(basis[at, 0]) for at, column in enumerate(columns)}
            common = gcd(*normal.values())
            for divisor in common, -common:
                yield tuple(normal.get(column, 0) // divisor for column in range(len(forms[0])))


def _relu_regions(view: "View", units: int, budget: Budget) -> "Regions":
    members, frame = relu_networks(view.points, units, budget), regions.Frame(view)

    def region(labeling: int) -> "Region":
        bias, hidden = members[labeling]
        exact = [frame.affine(unit) for _, unit in hidden]
        scale = max([Fraction(abs(bias)), *(abs(weight) for unit in exact for weight in unit)])
        drawn = [[float(weight / scale) for weight in unit] for unit in exact]

        def height(x: Any, y: Any) -> Any:
            outputs = (np.maximum(0, c + a * x + b * y) for c, a, b in drawn)
            signed = (sign * output for (sign, _), output in zip(hidden, outputs, strict=True))
            return sum(signed, np.full_like(x, float(Fraction(bias) / scale)))

        return height

    return region
