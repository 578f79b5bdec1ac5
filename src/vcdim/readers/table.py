"""A table of named columns. Cells stay text until someone asks what a column holds."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from vcdim.errors import InputError, option, quoted
from vcdim.readers import numerals
from vcdim.readers.text import LISTED, counted
from vcdim.readers.text import listed as listed

MOST_CELLS = 200_000_000


def check_cells(name: str, cells: int) -> None:
    """Refuses a table past the limit. Call it before allocating."""
    if cells > MOST_CELLS:
        raise InputError(f"{name} has {cells:,} cells, past the limit of {MOST_CELLS:,}")


@dataclass(eq=False)
class Column:
    name: str
    blocks: list[str] = field(default_factory=list)
    """Cells, each followed by a zero character: a tenth of the memory of separate strings."""
    is_categorical: bool = False
    """Its source declares categories, even if they look like numbers."""
    declared: frozenset[str] = frozenset()
    """Those categories. One such as NA is then no gap."""
    has_fractions: bool = False
    """Its source says that 1/3 is a number, and not a date or a code."""

    def is_missing(self, cell: str) -> bool:
        return not cell or (cell.lower() in numerals.MISSING and cell not in self.declared)

    def extend(self, cells: Iterable[str]) -> None:
        self.blocks.append("\0".join(map(str.strip, cells)) + "\0")

    def cells(self) -> list[str]:
        return "".join(self.blocks).split("\0")[:-1]

    @property
    def is_empty(self) -> bool:
        return not any(block.strip("\0") for block in self.blocks)


@dataclass
class Table:
    name: str
    columns: list[Column]
    lines: Sequence[int]
    """Where each row stands in its source."""
    notes: list[str] = field(default_factory=list)
    line_word: str = "line"
    decimal: str | None = None
    """The decimal mark, if the user named it."""
    usual_decimal: str | None = "."
    """The mark to assume where no cell settles it."""
    row_names: Column | None = None
    """A column that only numbers the rows, and so is no feature unless it is asked for."""
    format: str | None = None
    """The name that `--format` has for its file's format, which `title` shows."""
    title: str = ""
    aside: str = ""
    """Ends a message about a missing column, if the file holds other tables too."""

    @property
    def read(self) -> str:
        """What a result says that it read."""
        sizes = counted(len(self.lines), "row"), counted(len(self.columns), "column")
        return ", ".join([f"{self.title} table".strip(), *sizes])

    def extend(self, rows: Sequence[Sequence[str]]) -> None:
        """Stores the cells of rows that `lines` already has."""
        check_cells(self.name, len(self.lines) * len(self.columns))
        for column, cells in zip(self.columns, zip(*rows, strict=True), strict=False):
            column.extend(cells)

    def drop_last_row(self) -> None:
        self.lines = self.lines[:-1]
        for column in self.columns:
            column.blocks[-1] = column.blocks[-1][: column.blocks[-1].rfind("\0", 0, -1) + 1]

    def error(self, row: int, column: Column, message: str) -> InputError:
        place = f"{self.line_word} {self.lines[row]}, column {quoted(column.name)}"
        return InputError(f"{self.name}, {place}: {message}")

    def places(self, rows: Sequence[int]) -> str:
        """Rows as a message lists them, such as "lines 4, 9"."""
        shown = listed([str(self.lines[row]) for row in rows[:LISTED]], len(rows))
        return f"{self.line_word}{'s' * (len(rows) > 1)} {shown}"

    def find(self, wanted: object, what: str = "column") -> Column:
        """The column of this name, in any letter case, or else at this place counting from 0."""
        name = str(wanted).strip()
        for form in str, _folded:
            found = [column for column in self.columns if form(column.name) == form(name)]
            if len(found) == 1:
                return found[0]
            if found:
                places = listed([str(self.columns.index(column)) for column in found])
                raise InputError(
                    f"{self.name}: {quoted(name)} could be any of the columns {places}, "
                    "counting from 0; give its number"
                )
        digits = name.removeprefix("-")
        if (
            digits.isdecimal()
            and len(name) < 10
            and -len(self.columns) <= int(name) < len(self.columns)
        ):
            return self.columns[int(name)]
        from difflib import get_close_matches

        names = {_folded(column.name): column.name for column in self.columns}
        near = [quoted(names[key]) for key in get_close_matches(_folded(name), names, n=3)]
        hint = f" (did you mean {' or '.join(near)}?)" if near else ""
        raise InputError(
            f"{self.name}: unknown {what} {quoted(name)}{hint}; "
            f"the columns are {named(self.columns)}{self.aside}"
        )

    def key(self, column: Column) -> str:
        """What `find` takes for this column: its name, or its place if the name is shared."""
        shared = sum(other.name == column.name for other in self.columns) > 1
        return str(self.columns.index(column)) if shared else column.name

    def select(self, wanted: str | Iterable[object]) -> list[Column]:
        """Columns by a list of names, or by one text with commas between the names."""
        if isinstance(wanted, str):
            wanted = self._split_names(wanted)
        elif not isinstance(wanted, Iterable):
            wanted = [wanted]
        chosen = [self.find(name) for name in wanted]
        if not chosen:
            raise InputError("the list of columns is empty")
        if len(set(chosen)) < len(chosen):
            twice = next(column for column in chosen if chosen.count(column) > 1)
            raise InputError(f"the column {quoted(twice.name)} is chosen twice")
        return chosen

    def _split_names(self, text: str) -> list[str]:
        """Splits at commas, except those within a column's name."""
        known = {_folded(column.name) for column in self.columns}
        pieces, names = text.split(","), []
        while pieces:
            runs = range(min(len(pieces), 8), 1, -1)
            run = next((run for run in runs if _folded(",".join(pieces[:run])) in known), 1)
            names.append(",".join(pieces[:run]))
            del pieces[:run]
        return [name for name in names if name.strip()]

    def data_columns(self) -> list[Column]:
        """The columns that are features if the user chooses none."""
        if self.row_names:
            self.notes.append(f"{self.name}: the first column was read as the rows' names")
        return [column for column in self.columns if column is not self.row_names]

    def numbers(self, column: Column, advice: str = "", exact: bool = False) -> list[str] | None:
        """The column's numbers as Python writes them, with "" for a gap. None if it holds text.

        `advice` ends the message about text among numbers. A fraction is rounded unless `exact`.
        """
        if column.is_categorical:
            return None
        if self._plain_mark(column):
            return "".join(column.blocks).replace(",", ".").split("\0")[:-1]
        cells = column.cells()
        filled = {cell: uses for cell, uses in Counter(cells).items() if not numerals.is_gap(cell)}
        fractions = set(
            filter(numerals.is_fraction, filled if exact or column.has_fractions else ())
        )
        if texts := [one for one in filled if not (one in fractions or numerals.is_numeral(one))]:
            if 2 * sum(map(filled.__getitem__, texts)) >= sum(filled.values()):
                return None
            message = f"{quoted(texts[0])} is text among numbers{advice}"
            raise self.error(cells.index(texts[0]), column, message)
        units = {unit: cell for cell in reversed(filled) if (unit := numerals.currency(cell))}
        if len(units) > 1:
            row = max(map(cells.index, units.values()))
            raise self.error(row, column, f"the currencies {' and '.join(units)} are mixed")
        mark = self.decimal_mark(column) or "."
        reading = {cell: numerals.plain(cell, mark) for cell in filled}
        reading |= {cell: cell if exact else numerals.rounded(cell) for cell in fractions}
        return [reading.get(cell) or "" for cell in cells]

    def decimal_mark(self, column: Column) -> str | None:
        """The mark by which `numbers` reads the column. None if no cell has either."""
        if not any(mark in block for block in column.blocks for mark in ".,"):
            return None
        if plain := self._plain_mark(column):
            return plain
        cells = column.cells()
        marked = [cell for cell in dict.fromkeys(cells) if "." in cell or "," in cell]
        marked = list(filter(numerals.is_numeral, marked))
        misfits = {
            mark: next((cell for cell in marked if not numerals.plain(cell, mark)), None)
            for mark in self.decimal or ".,"
        }
        fitting = [mark for mark, misfit in misfits.items() if misfit is None]
        if not fitting:
            row = max(cells.index(misfit) for misfit in misfits.values() if misfit)
            other = f"{option('decimal')} says" if self.decimal else "the cells above it"
            message = f"{quoted(cells[row])} has another decimal mark than {other}"
            raise self.error(row, column, message)
        if len(fitting) == 1 or not marked:
            return fitting[0] if marked else None
        tops = [block for other in self.columns for block in other.blocks[:1]]
        shown = [mark for mark in ".," if any(numerals.shows_decimal([top], mark) for top in tops)]
        if len(shown) == 1:
            return shown[0]
        if self.usual_decimal and self.usual_decimal in marked[0]:
            return self.usual_decimal
        either = " or ".join(numerals.plain(marked[0], mark) or "" for mark in ".,")
        say = " or ".join(option("decimal", mark) for mark in ("point", "comma"))
        message = f"{quoted(marked[0])} could be {either}; say which with {say}"
        raise self.error(cells.index(marked[0]), column, message)

    def _plain_mark(self, column: Column) -> str | None:
        """For a column of bare numbers that leave no doubt, which is read far more quickly."""
        for mark in self.decimal or ".,":
            if self.decimal or not any(mark in block for block in column.blocks):
                if numerals.all_plain(column.blocks, mark):
                    return mark
            elif numerals.shows_decimal(column.blocks, mark):
                return mark
        return None


def named(columns: Sequence[Column]) -> str:
    return listed([quoted(column.name) for column in columns[:LISTED]], len(columns))


def _folded(name: str) -> str:
    from unicodedata import normalize

    return " ".join(normalize("NFKC", name).casefold().split())
