"""Reads the rows of a table as points with exact coordinates."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from operator import mul

from vcdim.core.errors import InputError, counted, option, quoted
from vcdim.readers.incidence import Named
from vcdim.readers.numerals import is_formula, is_gap, is_number
from vcdim.readers.options import ReadOptions
from vcdim.readers.records import MARKS
from vcdim.readers.table import Column, Table, named
from vcdim.readers.text import read_text

MOST_PLACES = 400  # of digits, and of a power of ten; any float fits

Point = tuple[int, ...]


@dataclass(frozen=True)
class Points:
    rows: list[Point]
    """The points in integers. Each column has its own positive scale, so distances are lost."""
    units: Sequence[tuple[int, int]]
    """The value of 1 in each column, as a numerator and a denominator."""
    columns: list[str]
    lines: Sequence[int]
    choice: list[str]
    """The keys that choose the same columns again, even if names repeat."""
    names: Sequence[str]
    """The rows' names if they all differ, and otherwise their indices in the table."""

    def true_to_scale(self) -> list[Point]:
        """The points with all columns in one unit, so that distances are true."""
        factors, _ = _in_one_unit(self.units)
        return [tuple(map(mul, row, factors)) for row in self.rows]

    def units_of(self, is_true_to_scale: bool) -> list[Fraction]:
        """The value of 1 in each column of `true_to_scale`, or else of `rows`."""
        units = [_in_one_unit(self.units)[1]] * len(self.units) if is_true_to_scale else self.units
        return [Fraction(*unit) for unit in units]


def exact_points(
    table: Table, wanted: str | Iterable[object] | None, features: int | None, class_name: str
) -> Points:
    """The points in the chosen columns, or in all numeric ones. A row with a gap is left out."""
    usable, choose = _numbers(table, wanted, features), f"; choose with {option('columns')}"
    features = features or len(usable) or 1
    if len(usable) < features and wanted is None:
        _refuse_text(table, [one for one in table.columns if one not in usable])
    if len(usable) != features:
        found = f"{table.name} has {len(usable)}" if wanted is None else f"{len(usable)} are chosen"
        listing = f" ({named(list(usable))})" * bool(usable)
        fix = choose * (len(usable) > features or table.row_names is not None)
        needed = f"{class_name} needs {counted(features, 'column')} of numbers"
        raise InputError(f"{needed}, but {found}{listing}{fix}{table.aside}")
    gaps = {row for cells in usable.values() for row, cell in enumerate(cells) if not cell}
    kept = sorted({*range(len(table.lines))} - gaps)
    if not kept:
        raise InputError(f"{table.name}: every row has an empty cell{choose}")
    if gaps:
        places = table.places(sorted(gaps))
        table.notes.append(f"{table.name}: left out for an empty cell: {places}")
    columns, units = zip(*(_integers(table, *one, kept) for one in usable.items()), strict=True)
    rows, names = list(zip(*columns, strict=True)), [column.name for column in usable]
    own = table.row_names.cells() if table.row_names else []
    name_of = own.__getitem__ if len(set(own)) == len(table.lines) else str
    lines, choice = [table.lines[row] for row in kept], [*map(table.key, usable)]
    return Points(rows, units, names, lines, choice, Named(kept, name_of))


def _numbers(
    table: Table, wanted: str | Iterable[object] | None, features: int | None
) -> dict[Column, list[str]]:
    chosen = table.data_columns() if wanted is None else table.select(wanted)
    advice = f"; correct it, or choose other columns with {option('columns')}"
    numbers = {column: table.numbers(column, advice, exact=True) for column in chosen}
    usable = {column: cells for column, cells in numbers.items() if cells and any(cells)}
    # Beside enough numbers, a column of cells like 3/2024 holds dates.
    plain = {one: cells for one, cells in usable.items() if not all("/" in x for x in cells)}
    usable = plain if wanted is None and len(plain) == features else usable
    if others := [column for column in chosen if column not in usable]:
        if wanted is not None:
            _refuse_text(table, others)
            raise InputError(f"{table.name}: the column {named(others[:1])} holds no numbers")
        table.notes.append(f"{table.name}: left out the columns without numbers: {named(others)}")
    return usable


def _refuse_text(table: Table, columns: list[Column]) -> None:
    """Names the first cell that was meant as a number, in columns that hold too few numbers."""
    for column in (one for one in columns if not one.is_categorical):
        cells = column.top()
        texts = [cell for cell in cells if not (is_number(cell) or is_gap(cell))]
        if texts and any(is_number(x) or is_formula(x) or re.search(r"\( *-?\d", x) for x in cells):
            message = (
                f"{quoted(texts[0])} is not written out as a number; give decimals or fractions"
            )
            raise table.error(cells.index(texts[0]), column, message)


def _integers(
    table: Table, column: Column, cells: list[str], rows: list[int]
) -> tuple[list[int], tuple[int, int]]:
    # Python and pandas write the few numbers of a column that are near 0 as 5e-05.
    plain = [
        f"{Decimal(cell):f}" if cell[-4:-2] == "e-" else cell
        for cell in map(cells.__getitem__, rows)
    ]
    if max(map(len, plain)) <= MOST_PLACES and not re.search("[eE/]", "".join(plain)):
        return _plain_integers(plain)
    ratios, common = [], 1
    for row in rows:
        digits, _, power = cells[row].lower().partition("e")
        numerator, _, divisor = digits.partition("/")
        whole, _, decimals = numerator.partition(".")
        if max(len(digits), abs(int(power or 0)), common.bit_length() // 8) > MOST_PLACES:
            message = f"{quoted(cells[row])} is past the limit of {MOST_PLACES} decimal places"
            raise table.error(row, column, message)
        places = len(decimals) - int(power or 0)
        denominator = int(divisor or 1) * 10 ** max(places, 0)
        ratios.append((int(whole + decimals) * 10 ** max(-places, 0), denominator))
        common = math.lcm(common, denominator)
    return _in_one_unit(ratios)


def _plain_integers(cells: list[str]) -> tuple[list[int], tuple[int, int]]:
    """As `_integers`, and several times as fast, for cells with neither a power nor a divisor."""
    places = [len(cell.partition(".")[2]) for cell in cells]
    most = max(places)
    factors = [10 ** (most - own) for own in range(most + 1)]
    digits = "\0".join(cells).replace(".", "").split("\0")
    integers = list(map(mul, map(int, digits), map(factors.__getitem__, places)))
    common = math.gcd(*integers) or 1
    return [number // common for number in integers], (common, 10**most)


def _in_one_unit(ratios: Sequence[tuple[int, int]]) -> tuple[list[int], tuple[int, int]]:
    """Fractions as the least whole multiples of one unit, and that unit."""
    scale = math.lcm(*{denominator for _, denominator in ratios})
    integers = [numerator * (scale // denominator) for numerator, denominator in ratios]
    common = math.gcd(*integers) or 1
    return [number // common for number in integers], (common, scale)


def points_by_names(
    source: object, point_named: Callable[[str], int | None], class_name: str, options: ReadOptions
) -> list[int]:
    """Finds a finite class's points from a list of names, or a file of one per line or cell."""
    options.refuse_all_but(["encoding"], f"the names of points of {class_name}")

    def is_name(text: str) -> bool:
        return point_named(text) is not None

    if isinstance(source, str | os.PathLike):
        chosen: list[str] = []
        for line in (line.strip() for _, line in read_text(source, options).lines()):
            if is_name(line) or not line.startswith("#"):
                cells = [line] if is_name(line) else re.split(f"[{MARKS}]", line)
                for cell in (cell.strip().strip('"') for cell in cells):
                    chosen += [cell] if is_name(cell) else cell.split()
    elif isinstance(source, Iterable):
        chosen = list(map(str, source))
    else:
        raise InputError(f"expected a file or a list of points' names, not {quoted(source)}")
    points = []
    for name in chosen:
        if (point := point_named(name)) is None:
            raise InputError(f"{class_name} has no point named {quoted(name)}")
        points.append(point)
    return points
