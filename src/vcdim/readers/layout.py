"""Measures a file's columns from its first records, and tells comments from rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from vcdim.core.errors import InputError, option, quoted
from vcdim.readers.numerals import SPELLINGS, folded, is_gap, is_number
from vcdim.readers.records import SPACES, Marked, Record, used
from vcdim.readers.text import File, either, listed

HEAD = 60

_is_tag = re.compile(r"[#%]\w").match


class Layout:
    """The shape of a file's records, as its first ones show it.

    `head` has the first records, and `values` a test for each column of numbers or truths.

    Records are `ragged` if they leave out their empty last cells. In a list `of_names`, as of
    edges or sets, any word can be a name.
    """

    def __init__(
        self, file: File, records: Iterator[Record], separator: str, ragged: bool, of_names: bool
    ) -> None:
        self.file, self.ragged, self.of_names = file, ragged, of_names
        self.spaced = separator == SPACES
        self.blanks: list[int] = []
        self.comments: list[Record] = []
        self._rest = self._filled(records)
        self.head = list(self._first_records())
        self._measure([cells for _, cells in self.head if type(cells) is not Marked])
        self.head = [one for one in self.head if type(one[1]) is not Marked or self._is_row(*one)]
        if not self.head:
            raise InputError(f"{file.name} is empty{' but for comments' * bool(self.comments)}")
        self._measure([cells for _, cells in self.head])

    def rows(self, start: int) -> Iterator[Record]:
        """Yields the records from this index of the head on, and then notes the comments."""
        yield from self.head[start:]
        yield from (one for one in self._rest if type(one[1]) is not Marked or self._is_row(*one))
        top = self.head[0][0]
        if lines := [
            str(line) for line, cells in self.comments if line > top or self._is_like_a_row(cells)
        ]:
            advice = f"if they are rows, say {option('comments', False)}"
            self.file.notes.append(
                f"{self.file.name}: skipped as comments: lines {listed(lines)}; {advice}"
            )

    def rows_past(self, most: int) -> int:
        """Counts the lines from the first record on, if they could be more than `most`."""
        content = self.file.content
        if len(content) < 2 * most or (ends := content.count("\n", 0, -1)) < most:
            return 0
        return ends + 2 - content.count("\n\n") - self.head[0][0]

    def skip(self, line: int, cells: list[str], what: str) -> None:
        text = next(filter(None, map(str.strip, cells)))
        self.file.note(line, f"skipped {quoted(text)} as {what}")

    def drop(self, start: int, end: int) -> None:
        """Takes records out of the head."""
        del self.head[start:end]
        self._measure([cells for _, cells in self.head])

    def widened(self, cells: list[str]) -> list[str]:
        return (cells + [""] * self.width)[: self.width]

    def unmarked(self, comment: list[str]) -> list[str]:
        first = comment[0].strip().lstrip("#% `")
        return [first] * bool(first or not self.spaced) + list(map(str.strip, comment[1:]))

    def fitting(self, cells: list[str]) -> int:
        """How many of the cells are like the values below them."""
        row = self.widened(cells)
        return sum(is_value(row[at]) for at, is_value in self.values.items())

    def misfits(self, cells: list[str]) -> int:
        """How many of the cells are words above a column of numbers or truths."""
        row = self.widened(cells)
        return sum(
            not (is_value(row[at]) or is_gap(row[at])) for at, is_value in self.values.items()
        )

    def recurs(self, cells: list[str]) -> bool:
        """Whether a word is also found in another row, as a heading would not be."""
        row = list(map(str.strip, cells))
        number = "0123456789" * self.of_names  # n1 and n7 are names of one kind
        others = (one for _, one in self.head if one != row and type(one) is not Marked)
        words = {cell.rstrip(number) for cell in row if cell and not is_number(cell)}
        return bool(words) and any(cell.rstrip(number) in words for one in others for cell in one)

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        for line, cells in records:
            if any(map(str.strip, cells)):
                yield line, cells
            else:
                self.blanks.append(line)

    def _first_records(self) -> Iterator[Record]:
        room = 100 * HEAD  # comments take none of it, and what could be a row takes little
        while room > 0 and (record := next(self._rest, None)):
            cells = record[1]
            cells[:] = map(str.strip, cells)
            room -= bool(_is_tag(cells[0])) if type(cells) is Marked else 100
            yield record

    def _measure(self, rows: list[list[str]]) -> None:
        widths = Counter(map(len, reversed(rows)))
        if len(widths) > 1:
            del widths[1]  # titles and footnotes, which can outnumber a few rows
        self.width = max(widths, key=int if self.ragged else widths.__getitem__, default=0)
        rows = [self.widened(row) for row in rows if self.ragged or len(row) == self.width]
        self.columns = list(zip(*rows[len(rows) // 2 :], strict=True))  # clear of titles
        self.occupied = [at for at, cells in enumerate(self.columns) if any(cells)]
        self.margin = self.width - 1 - max(self.occupied, default=0)
        numeric = [at for at in self.occupied if _holds_numbers(self.columns[at])]
        self.values: dict[int, Callable[[str], bool]] = dict.fromkeys(numeric, is_number)
        if not (numeric or self.of_names):
            self.values = {at: test for at in self.occupied if (test := _truths(self.columns[at]))}

    def _is_row(self, line: int, cells: list[str]) -> bool:
        """Whether a line that starts with # has a row's shape, in a file where names start so."""
        if self.file.options.comments is None and 0 not in self.values and len(cells) > 1:
            is_tag, fits = _is_tag(cells[0]), self._fits(cells)
            others = chain(cells[1:], *self.columns)
            is_name = is_tag and (cells[0][1:].isdecimal() or any(map(_is_tag, others)))
            is_prose = self.file.options.kind == "table" and not self.spaced
            if fits and (is_name or (is_prose and self._is_like_a_row(cells))):
                self.file.notes.append(
                    f"{self.file.name}: lines that start with # were read as rows"
                )
                return True
            if is_tag and self._is_like_a_row(cells):
                doubt = f"{quoted(cells[0])} could start a comment or a row"
                raise self.file.error(line, f"{doubt}; {either('comments')}")
        self.comments.append((line, cells))
        return False

    def _fits(self, comment: list[str]) -> bool:
        cells = self.unmarked(comment)
        whole = self.width in (0, len(cells)) and used(cells) >= min(2, self.width)
        return (whole or self.ragged) and not self.misfits(cells)

    def _is_like_a_row(self, comment: list[str]) -> bool:
        """Whether a comment would be a row like the others, but for its mark."""
        cells = self.unmarked(comment)
        return self._fits(comment) and bool(self.fitting(cells) or self.recurs(cells))


def _truths(cells: tuple[str, ...]) -> Callable[[str], bool] | None:
    """A test for the truth values in the column's own spelling, so `t,f` can head `true,false`."""
    spelling = next((one for one in SPELLINGS if {*map(folded, cells)} <= {"", *one}), None)
    return None if spelling is None else lambda cell: folded(cell) in spelling


def _holds_numbers(cells: tuple[str, ...]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers == len(cells) or 2 * numbers >= len(cells) - sum(map(is_gap, cells)) > 0
