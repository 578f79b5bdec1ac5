"""The rows of a table as points with exact coordinates."""

import math
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from vcdim.errors import InputError, quoted
from vcdim.readers.options import ReadOptions
from vcdim.readers.records import MARKS
from vcdim.readers.table import Column, Table, named
from vcdim.readers.text import read_text

MOST_PLACES = 400  # of digits, and of a power of ten; any float fits

Point = tuple[int, ...]


@dataclass(frozen=True)
class Points:
    rows: list[Point]
    """Each column is scaled by a positive number of its own, so distances are lost."""
    units: list[tuple[int, int]]
    """What 1 stands for in each column: a factor, and a power of ten."""
    columns: list[str]
    lines: Sequence[int]
    choice: list[str]
    """What chooses the same columns again, even if names repeat."""

    def true_to_scale(self) -> list[Point]:
        """All columns in one unit."""
        least = min(power for _, power in self.units)
        factors = [factor * 10 ** (power - least) for factor, power in self.units]
        common = math.gcd(*factors)
        return [
            tuple(x * (by // common) for x, by in zip(row, factors, strict=True))
            for row in self.rows
        ]


def exact_points(
    table: Table, wanted: str | Iterable[object] | None, features: int, class_name: str
) -> Points:
    """The chosen columns, or all that hold numbers. A row with a gap is left out, with a note."""
    chosen = table.data_columns() if wanted is None else table.select(wanted)
    advice = "; correct it, or choose other columns with --columns"
    numbers = {column: table.numbers(column, advice) for column in chosen}
    usable = {column: cells for column, cells in numbers.items() if cells and any(cells)}
    if others := [column for column in chosen if column not in usable]:
        if wanted is not None:
            raise InputError(f"{table.name}: the column {named(others[:1])} holds no numbers")
        table.notes.append(f"{table.name}: left out the columns without numbers: {named(others)}")
    if len(usable) != features:
        found = f"{table.name} has {len(usable)}" if wanted is None else f"{len(usable)} are chosen"
        listing = f" ({named(list(usable))})" if usable else ""
        fix = "; choose with --columns" if len(usable) > features else ""
        noun = "column" if features == 1 else "columns"
        raise InputError(
            f"{class_name} needs {features} {noun} of numbers, but {found}{listing}{fix}"
            f"{table.aside}"
        )
    gaps = {row for cells in usable.values() for row, cell in enumerate(cells) if not cell}
    kept = [row for row in range(len(table.lines)) if row not in gaps]
    if not kept:
        raise InputError(f"{table.name}: every row has an empty cell; choose with --columns")
    if gaps:
        table.notes.append(
            f"{table.name}: left out for an empty cell: {table.places(sorted(gaps))}"
        )
    columns = [_integers(table, column, cells, kept) for column, cells in usable.items()]
    return Points(
        list(zip(*(integers for integers, _ in columns), strict=True)),
        [unit for _, unit in columns],
        [column.name for column in usable],
        [table.lines[row] for row in kept],
        [table.key(column) for column in usable],
    )


def _integers(
    table: Table, column: Column, cells: list[str], rows: list[int]
) -> tuple[list[int], tuple[int, int]]:
    parts = []
    for row in rows:
        digits, _, power = cells[row].lower().partition("e")
        whole, _, decimals = digits.partition(".")
        if len(digits) > MOST_PLACES or abs(int(power or 0)) > MOST_PLACES:
            message = f"{quoted(cells[row])} is past the limit of {MOST_PLACES} decimal places"
            raise table.error(row, column, message)
        parts.append((int(whole + decimals), int(power or 0) - len(decimals)))
    least = min(power for _, power in parts)
    integers: list[int] = [number * 10 ** (power - least) for number, power in parts]
    common = math.gcd(*integers) or 1
    return [number // common for number in integers], (common, least)


def points_by_names(
    source: object, point_named: Callable[[str], int | None], class_name: str, options: ReadOptions
) -> list[int]:
    """Points of a finite class: a list of names, or a file with a name to a line or a cell."""
    options.refuse_all_but(["encoding"], f"the names of points of {class_name}")

    def is_name(text: str) -> bool:
        return point_named(text) is not None

    if isinstance(source, str | os.PathLike):
        chosen: list[str] = []
        for line in (line.strip() for _, line in read_text(source).lines()):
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
