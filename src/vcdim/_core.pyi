"""The native core. The headers in cpp/ say what each search does, and what its paths mean."""

import enum
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class Stopped(Exception): ...
class TooLarge(MemoryError): ...

def instruction_sets() -> list[str]: ...

class Rule(enum.IntEnum):
    CELL_SIZES = ...
    PAIR_GRAPH = ...
    MIRROR = ...
    ORBITS = ...
    TYPE_ORDER = ...
    MERGE_ROWS = ...
    LARGE_CELLS_LAST = ...
    CLIQUES = ...
    OUTSIDE_CELL = ...
    GROWTH_BOUND = ...
    SUBSETS = ...
    SMALL_SUBSETS = ...
    ONE_OF_EACH_TYPE = ...

class Job:
    def __init__(self, instruction_set: str, rules_off: int, bytes_per_thread: int, /) -> None: ...
    def stop(self) -> None: ...
    def check(self) -> None:
        """Raises Stopped if the job was stopped."""

class Unit:
    def __init__(self, start: Sequence[int], end: Sequence[int], budget: int, /) -> None: ...

class Outcome:
    found: bool
    points: list[int]
    labelings: int
    nodes: int
    work: int
    entry_work: int
    entry_seconds: float
    resume: list[int]
    fork: list[int]
    ahead: list[int]

class SetSystem:
    @staticmethod
    def from_ones(
        rows: int, columns: int, one_rows: array[int], one_columns: array[int], /
    ) -> SetSystem: ...
    @staticmethod
    def from_bits(rows: int, columns: int, bits: bytearray, most_bytes: int, /) -> SetSystem:
        """Each row takes a multiple of eight bytes, and its first column is the lowest bit."""
    rows: int
    points: int
    def ones(self, point: int, /) -> int: ...
    def ones_of_first(self, points: int, /) -> int: ...
    def points_of_columns(self, job: Job, /) -> list[int]:
        """A constant column gets a number that is no point."""
    def columns(self) -> list[int]:
        """The given column that each point is."""
    def given_rows(self) -> list[int]: ...
    def count_labelings(self, columns: Sequence[int], /) -> int: ...
    def labelings(self, columns: Sequence[int], /) -> tuple[bytes, bytes, bytes]:
        """The `rows`, `starts` and `ones` of `results.rows.EmbeddedRows`."""

class Automorphisms:
    generators: list[list[int]]
    orbit_sizes: list[int]
    complete: bool

class TableGroup:
    def __init__(self, points: int, generators: Sequence[Sequence[int]], /) -> None: ...

def find_symmetries(system: SetSystem, job: Job, /) -> Automorphisms: ...
def induce(
    system: SetSystem, columns: Sequence[int], job: Job, /
) -> tuple[list[int], int | None]: ...
def row_without_image(system: SetSystem, signed: Sequence[int], job: Job, /) -> int | None: ...
def orbit_sizes(degree: int, generators: Sequence[Sequence[int]], job: Job, /) -> list[int]: ...
def shatter_columns(
    system: SetSystem, group: TableGroup, size: int, job: Job, unit: Unit, /
) -> Outcome: ...

class QuadTable:
    @staticmethod
    def of(system: SetSystem, group: TableGroup, most_triples: int, job: Job, /) -> QuadTable: ...
    def shatter(self, size: int, job: Job, unit: Unit, /) -> Outcome: ...

class Measure(enum.Enum):
    VC = ...
    DUAL = ...
    LITTLESTONE = ...
    TEACHING = ...
    BEST_TEACHING = ...
    RECURSIVE_TEACHING = ...
    STAR = ...
    NO_CLASH = ...
    POSITIVE_NO_CLASH = ...

class Census:
    DECLINED: int
    @staticmethod
    def of_graphs(
        measures: Sequence[Measure], steps: int, lines: bytes, is_closed: bool, job: Job, /
    ) -> Census: ...
    @staticmethod
    def of_tables(measures: Sequence[Measure], steps: int, tables: object, job: Job, /) -> Census:
        """Words of 64 bits: each table's numbers of members and of points, and then its rows."""
    classes: int
    values: bytes
    histogram: list[tuple[int, int]]
    """For each distinct list of values, the place of the first class with it, and their number."""

def largest_shattered(
    rows: int, columns: int, one_rows: array[int], one_columns: array[int], steps: int, /
) -> tuple[int, int, int] | None:
    """Its points as bits, the steps taken, and the number of distinct rows."""

def grow_greedily(system: SetSystem, points: int, job: Job, /) -> Outcome: ...
def grow_by_swaps(system: SetSystem, start: Sequence[int], points: int, job: Job, /) -> Outcome: ...
def grow_columns(
    system: SetSystem,
    group: TableGroup,
    is_connected: bool,
    most: Sequence[int],
    floor: int,
    job: Job,
    unit: Unit,
    /,
) -> Outcome: ...

class DenseTable:
    @staticmethod
    def of(system: SetSystem, job: Job, /) -> DenseTable: ...

def row_images(system: SetSystem, signed: Sequence[int], job: Job, /) -> list[int]: ...

class MistakeTrees:
    @staticmethod
    def of(
        system: SetSystem,
        leaders: Sequence[int],
        memo_bytes: int,
        labels_for_a_one: int,
        job: Job,
        /,
    ) -> MistakeTrees: ...
    def exists(self, depth: int, job: Job, /) -> bool: ...
    def tree(self, depth: int, job: Job, /) -> list[int]: ...

class TeachingMode(enum.Enum):
    GREEDY = ...
    REDUCING = ...
    EXACT = ...
    UNTIL_REFUTED = ...

class TeachingRound:
    @staticmethod
    def of(
        table: DenseTable,
        rows: Sequence[int],
        members: Sequence[int],
        most: int,
        mode: TeachingMode,
        slices: int,
        job: Job,
        /,
    ) -> TeachingRound: ...
    @staticmethod
    def of_sparse(
        system: SetSystem,
        rows: Sequence[int],
        members: Sequence[int],
        most: int,
        mode: TeachingMode,
        leaders: Sequence[int],
        job: Job,
        /,
    ) -> TeachingRound: ...
    def work(self, job: Job, /) -> None: ...
    sets: list[list[int] | None]
    taught: list[int]
    needed: list[int]
    refuted: int | None

class Stars:
    @staticmethod
    def of(table: DenseTable, centers: Sequence[int], seed: int, job: Job, /) -> Stars: ...
    def offer(self, center: int, points: Sequence[int], /) -> None: ...
    def guess(self, job: Job, /) -> None: ...
    def search(self, job: Job, /) -> None: ...
    def at_most(self) -> int: ...
    best_center: int
    best_points: list[int]

class StarBounds:
    center: int
    points: list[int]
    without_center: int
    upper: int

def bound_stars(system: SetSystem, centers: Sequence[int], job: Job, /) -> StarBounds: ...
def row_weights(
    system: SetSystem, points: Sequence[int], weights: Sequence[int], /
) -> list[int]: ...

class ShatteredSets:
    @staticmethod
    def of_points(
        system: SetSystem,
        points: Sequence[int],
        weights: Sequence[int],
        roots: Sequence[tuple[int, int]],
        size: int,
        is_sparse: bool,
        job: Job,
        /,
    ) -> ShatteredSets: ...
    @staticmethod
    def of_labels(
        labels: array[int],
        points: int,
        items: Sequence[tuple[int, int, int]],
        size: int,
        job: Job,
        /,
    ) -> ShatteredSets: ...
    def count(self, enough: int, job: Job, /) -> bool: ...
    def listed(self, after: Sequence[int], most: int, job: Job, /) -> list[int]: ...
    example: list[int]
    totals: list[tuple[int, int]]
    """Each as its high and its low 64 bits."""

def sum_of_distances(labelings: array[int], low: int, first: int, end: int, job: Job, /) -> int: ...

class NearestMember:
    """A class on so many points, with the members of all the parts that are added to it."""

    def __init__(self, points: int, /) -> None: ...
    def add_labelings(self, words: array[int], /) -> None: ...
    def add_table(self, system: SetSystem, columns: Sequence[int], /) -> None: ...
    def add_runs(self, levels: Sequence[int], runs: tuple[int, int], /) -> None: ...
    def add_boxes(self, levels: Sequence[Sequence[int]], complemented: bool, /) -> None: ...
    def add_half_planes(self, points: Sequence[tuple[int, int]], job: Job, /) -> None: ...
    def distance(self, signs: Sequence[int], job: Job, /) -> int:
        """At how many points the nearest member differs from the signs, which are 64 to a word."""
    def sum_of_draws(
        self, count: int, most_steps: int, seed: int, stream: int, job: Job, /
    ) -> tuple[int, int]:
        """The sum of the distances of random signs, and its steps. MemoryError past the most."""

class QuadTypes:
    def __init__(self, inputs: int, /) -> None: ...
    representatives: list[list[int]]
    def type_of(self, quad: Sequence[int], /) -> int: ...

def ising_table(inputs: int, /) -> SetSystem: ...
def shatter_patterns(types: QuadTypes, size: int, job: Job, unit: Unit, /) -> Outcome: ...
def shatter_among(
    inputs: int,
    chosen: Sequence[int],
    candidates: Sequence[int],
    size: int,
    job: Job,
    unit: Unit,
    /,
) -> Outcome: ...
def shatter_block(columns: int, rows: int, job: Job, unit: Unit, /) -> Outcome: ...
def grow_patterns(
    table: SetSystem, types: QuadTypes, most: Sequence[int], floor: int, job: Job, unit: Unit, /
) -> Outcome: ...

class Sweep:
    def __init__(
        self,
        columns: Sequence[tuple[int, int]],
        patterns: int,
        inner: int,
        middle: int,
        keys: int,
        /,
    ) -> None: ...
    blocks: int
    def mark(self, first: int, end: int, table: memoryview, job: Job, /) -> int: ...
    def tally(
        self, first: int, end: int, table: NDArray[np.uint16 | np.uint64], job: Job, /
    ) -> None: ...
    def find(self, first: int, end: int, labeling: int, job: Job, /) -> int | None: ...

class Design:
    def __init__(
        self,
        inputs: int,
        leading: int,
        group: Sequence[tuple[Sequence[int], int, Sequence[int]]],
        start: Sequence[int],
        moves: Sequence[Sequence[int]],
        tight: bool,
        odd_rows: bool,
        /,
    ) -> None: ...

class LocalOptimum:
    patterns: list[int]
    missing: int | None
    excess: int
    counted: int
    work: int

def climb(
    design: Design,
    least_volume: float,
    most_excess: int,
    patience: int,
    budget: int,
    seed: int,
    warm: bool,
    screened: bool,
    job: Job,
    /,
) -> LocalOptimum: ...

class Swap:
    pattern: int | None
    least_missing: int
    tried_all: bool
    work: int

class Swaps:
    def __init__(
        self, inputs: int, patterns: Sequence[int], tight: bool, most_kept: int, job: Job, /
    ) -> None: ...
    missing: int
    def best(
        self,
        place: int,
        most_missing: int,
        avoided: Sequence[int],
        block_row: bool,
        budget: int,
        job: Job,
        /,
    ) -> Swap: ...

class Unlucky(Exception): ...

GRAM_PRIME: int

def linear_symmetries(residues: Sequence[Sequence[int]], job: Job, /) -> Automorphisms:
    """Permutations of the points 2i and 2i + 1, which stand for vector i and its negative."""

class PointGroup:
    def __init__(self, degree: int, generators: Sequence[Sequence[int]], /) -> None: ...

_Flats = Sequence[tuple[Sequence[int], Sequence[int]]]

class _Arrangement:
    def added(
        self, first: int, last: int, part: int, parts: int, job: Job, /
    ) -> tuple[list[int], int]:
        """One part of the Whitney numbers that the normals first..last-1 add, and the nodes."""
    def covers(
        self, flats: _Flats, group: PointGroup, job: Job, /
    ) -> list[list[tuple[list[int], list[int], int]]]:
        """For each basis with its members, the kinds of flat above: key, new members, count."""
    def chains(self, flats: _Flats, job: Job, /) -> list[list[tuple[int, int, int]]]:
        """The members gained in one step, in a second (0 if there is none), and how often."""

def chamber_signs(forms: array[int], dimension: int, limbs: int, job: Job, /) -> list[str]:
    """The signs of the forms in each chamber. An entry is `limbs` words, the lowest first."""

class SmallArrangement(_Arrangement):
    def __init__(self, columns: array[int], dimension: int, /) -> None: ...

class ModularArrangement(_Arrangement):
    def __init__(
        self, columns_by_prime: array[int], dimension: int, primes: Sequence[int], /
    ) -> None: ...

def split_lines(lines: str, separator: str, /) -> list[tuple[str, bool]]:
    """For each column its cells, and whether they may need stripping. Empty for irregular lines."""

class CellCodes:
    """Numbers cells in the order in which they first appear. A zero byte ends each cell."""

    def add(self, cells: bytes, codes: object, /) -> int:
        """Writes the cells' codes to the start of an int32 array, and says how many there are."""
    @property
    def distinct(self) -> bytes: ...

class Operation(enum.Enum):
    CONSTANT = ...
    CUT = ...
    HALFSPACE = ...
    DISC = ...
    COMPLEMENT = ...
    UNION = ...
    DIFFERENCE = ...
    EITHER = ...
    BRANCH = ...
    RULE = ...
    ANY_RULE = ...

class Geometry(enum.Enum):
    ORDERS = ...
    PLANE = ...
    SPACE = ...
    LIFTED = ...

class Member:
    def __init__(
        self, parts: Sequence[tuple[Operation, int, int, Sequence[int]]], features: int, /
    ) -> None: ...
    def count(self, points: Sequence[Sequence[int]], job: Job, /) -> int | None:
        """The number of labelings, or None for points that are degenerate, too few or too many."""
    def search(
        self, geometry: Geometry, size: int, least: int, most_listed: int, job: Job, unit: Unit, /
    ) -> Outcome:
        """Seeks the types of this size that have at least `least` labelings."""

class Vectors:
    def __init__(self, values: list[float], width: int, /) -> None: ...
    def __len__(self) -> int: ...
    @property
    def values(self) -> list[float]: ...

class FloatFormula:
    def __init__(
        self, steps: Sequence[tuple[object, ...]], features: int, parameters: int, /
    ) -> None: ...
    def margins(self, vector: Sequence[float], points: object, margins: object, /) -> None: ...
    def labelings(self, vectors: Vectors, points: Sequence[Sequence[float]], /) -> list[str]: ...
    def members(
        self,
        points: Sequence[Sequence[float]],
        starts: Sequence[Vectors],
        most_labelings: int,
        patience: int,
        most_evaluations: int,
        seed: int,
        /,
    ) -> tuple[Vectors, int]: ...
    def member(
        self,
        points: Sequence[Sequence[float]],
        labels: Sequence[bool],
        starts: Sequence[Vectors],
        evaluations: int,
        seed: int,
        /,
    ) -> tuple[list[float], int]: ...
