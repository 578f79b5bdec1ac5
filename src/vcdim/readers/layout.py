"""The one rule for titles, headers and comments among records. It notes what it skips."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise, takewhile
from typing import NamedTuple

from vcdim.errors import InputError, quoted
from vcdim.readers.numerals import is_gap, is_numeral
from vcdim.readers.records import Marked, Record
from vcdim.readers.text import File, listed

HEAD = 60


class Shape(NamedTuple):
    """What the rule has to know of a kind of data."""

    is_value: Callable[[str], bool] = is_numeral
    """A header is a line of other words above columns of these."""
    prose: bool = False
    """Cells may hold any text, so a line that starts with # may well be a row."""
    is_heading: Callable[[list[str]], bool] | None = None
    """Where the data are names themselves: whether a line has the words of a usual header."""
    ragged: bool = False


def used(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def trimmed(records: Iterator[Record]) -> Iterator[Record]:
    """Without the spaces round each cell, and without empty cells at the end."""
    for line, cells in records:
        cells[:] = map(str.strip, cells)
        while cells and not cells[-1]:
            cells.pop()
        yield line, cells


class Layout:
    """What the first records show of a file's shape. `rows` then gives the data."""

    def __init__(
        self, file: File, records: Iterator[Record], shape: Shape, header: bool | None = None
    ) -> None:
        self.file, self.shape = file, shape
        self.blanks: list[int] = []
        self._comments: list[Record] = []
        self._rest = self._filled(records)
        self.head = [
            (line, type(cells)(map(str.strip, cells))) for line, cells in islice(self._rest, HEAD)
        ]
        if not self.head:
            raise InputError(f"{file.name} is empty{' but for comments' * bool(self._comments)}")
        self._measure()
        # A table's header may start with #, so its first comments are judged as titles are.
        kept = takewhile(lambda one: shape.prose and type(one[1]) is Marked, self.head)
        top = len(list(kept))
        self.head[top:] = [one for one in self.head[top:] if not self._skips_comment(*one)]
        if not self.head:
            raise InputError(f"{file.name} is empty but for comments")
        self.names: list[str] | None = None
        self.names_line = 0
        self._start = self._find_header(header)

    def rows(self) -> Iterator[Record]:
        first, line, names, tagged = 0, 0, self.names, []
        for line, cells in chain(self.head[self._start :], self._rest):
            if type(cells) is Marked:
                if self._skips_comment(line, cells):
                    continue
                tagged += [str(line)] * (not is_gap(cells[0]))
            if names and cells[0] == names[0] and [cell.strip() for cell in cells] == names:
                self.skip(line, cells, "a repeat of the header")
                continue
            first = first or line
            yield line, cells
        name, word = self.file.name, self.file.line_word
        if self.shape.prose and (inside := [str(one) for one in self.blanks if first < one < line]):
            self.file.notes.append(f"{name}: skipped the blank {word}s {listed(inside)}")
        if tagged:
            self.file.notes.append(f"{name}: read as rows, not as comments: lines {listed(tagged)}")
        if fitting := [str(line) for line, cells in sorted(self._comments) if self._fits(cells)]:
            self.file.notes.append(
                f"{name}: skipped for starting with # or %, though they would fit the data: "
                f"lines {listed(fitting)}; put a name that starts so in double quotes"
            )

    def rows_past(self, most: int) -> int:
        """Counts the lines from the first row on, if they could be more than `most`."""
        content = self.file.content
        if len(content) < 2 * most:
            return 0
        above = self.head[min(self._start, len(self.head) - 1)][0] - 1
        return content.count("\n", 0, -1) + 1 - content.count("\n\n") - above

    def skip(self, line: int, cells: list[str], what: str) -> None:
        text = next(filter(None, map(str.strip, cells)))
        self.file.note(line, f"skipped {quoted(text)} as {what}")

    def widened(self, cells: list[str]) -> list[str]:
        return (cells + [""] * self.width)[: self.width]

    def recurs(self, cells: list[str]) -> bool:
        """Whether a word is also found among the data, as a heading would not be."""
        if self.shape.is_heading:
            return any(map(self._is_named_twice, cells[:HEAD]))
        row = self.widened([cell.strip() for cell in cells])
        others = [other for other in self._sample if other != row]
        return any(
            cell and not is_numeral(cell) and any(other[at] == cell for other in others)
            for at, cell in enumerate(row)
        )

    def _filled(self, records: Iterator[Record]) -> Iterator[Record]:
        for line, cells in records:
            if not any(map(str.strip, cells)):
                self.blanks.append(line)
            elif type(cells) is not Marked or self.shape.prose or self._is_numbered(cells):
                yield line, cells
            else:
                self._comments.append((line, cells))

    def _is_numbered(self, cells: list[str]) -> bool:
        """Whether it could be a row with a name such as #4."""
        return not self.shape.is_heading and len(cells) > 1 and cells[0][1:].isdecimal()

    def _measure(self) -> None:
        rows = [cells for _, cells in self.head if type(cells) is not Marked] or [self.head[-1][1]]
        if self.shape.ragged:
            self.width = max(map(len, rows))
        else:
            widths = Counter(map(len, rows))
            if len(widths) > 1:
                del widths[1]  # titles and footnotes, which can outnumber a few rows
            self.width = widths.most_common(1)[0][0]
        rows = [self.widened(row) for row in rows if self.shape.ragged or len(row) == self.width]
        self._sample = rows[len(rows) // 2 :]  # the later half is clear of titles
        self._columns = list(zip(*self._sample, strict=True))
        self.occupied = [place for place, cells in enumerate(self._columns) if any(cells)]
        self._valued = [
            place
            for place, cells in enumerate(self._columns)
            if (values := sum(map(self.shape.is_value, cells)))
            and (values == len(cells) or 2 * values >= len(cells) - sum(map(is_gap, cells)))
        ]

    def _skips_comment(self, line: int, cells: list[str]) -> bool:
        """A line that starts with # is still a row, if it has a row's shape and that is a name."""
        if type(cells) is not Marked:
            return False
        shapeless = used(cells) == 1 < self.width or (
            len(cells) != self.width and not self.shape.ragged
        )
        if self.shape.prose:
            if shapeless:
                self.skip(line, cells, "a comment")
            return shapeless
        if shapeless or all(map(is_numeral, self._columns[0])) or self._texts(["", *cells[1:]]):
            self._comments.append((line, cells))
            return True
        return False

    def _fits(self, comment: list[str]) -> bool:
        """Whether a comment would be a row but for its mark."""
        first = comment[0].lstrip("#% `")
        cells = [first] * bool(first) + comment[1:]
        if self.shape.is_heading and not self._valued:
            known = {cell for row in self._sample for cell in row}
            whole = self.shape.ragged or len(cells) == self.width
            tagged = comment[0][1:2].isalnum()
            return bool(cells) and whole and (tagged or known.issuperset(cells))
        if cells and len(cells[-1]) == self.width > 1 and not cells[-1].strip("01+-"):
            return True  # packed
        whole = len(cells) == self.width or (self.shape.ragged and bool(cells))
        return whole and not self._texts(cells if self.shape.ragged else ["", *cells[1:]])

    def _find_header(self, header: bool | None) -> int:
        """Sets the names, if there are any, and returns the place of the first row."""
        place, titled = 0, self.shape.prose or header is None
        while titled and place + 1 < len(self.head) and self._is_title(place):
            self.skip(*self.head[place], "a title")
            place += 1
        line, cells = self.head[place]
        if not (self._is_header(place) if header is None else header):
            if header is None and self.shape.prose:
                self.file.note(line, "read as a row, not a header, so the columns are named from 0")
            return place
        self.names_line = line
        self.names = ["", *cells] if self._lacks_a_name_for_rows(place) else list(cells)
        if place + 2 < len(self.head) and self._is_units(self.head[place + 1][1]):
            place += 1
            self.skip(*self.head[place], "a row of units" if self.shape.prose else "an underline")
        return place + 1

    def _is_title(self, place: int) -> bool:
        (line, cells), (next_line, following) = self.head[place : place + 2]
        words = [cell for cell in cells if cell]
        if all(is_numeral(word) or self.shape.is_value(word) or is_gap(word) for word in words):
            return False
        fits = self.shape.ragged or used(cells) <= self.width <= len(cells) + 1
        if self.shape.is_heading:
            if self.shape.is_heading(cells) or self.recurs(cells):
                return False
            # Any words could be names, so a title is known by its width or by what follows it.
            odd = not self.shape.ragged and len(cells) != self.width
            odd |= line + 1 in self.blanks and self._texts(cells) > 0 and not self.shape.ragged
            return odd or (self._is_header(place + 1) and place + 2 < len(self.head))
        numbers = not self.shape.prose and all(map(is_numeral, cells[1:] or [""]))
        if (fits and self._texts(cells) == 0 and self._has_values(cells)) or (fits and numbers):
            return False
        labelled = any(map(self.shape.is_value, following)) or _is_rule(following)
        if words[-1] == "=" or not (self.shape.prose or labelled):  # MATLAB shows `A =`
            return True
        if not self.shape.prose and self._lacks_a_name_for_rows(place):
            return False
        comment = type(cells) is Marked
        sparse = 2 * len(words) <= len(self.occupied)
        index_header = len(self.occupied) == 2 and not cells[0] and self.occupied[0] == 0
        prose = comment or any(word.count(" ") > 1 for word in words)
        prose &= not self._lacks_a_name_for_rows(place)
        if (sparse and not index_header) or (prose and len(cells) != self.width):
            return self.shape.prose or not (self._has_values(cells) and len(cells) > 1)
        if not self._valued or (not fits and next_line > line + 1):
            return not fits
        if _is_rule(following) and self._texts(following):
            return not fits
        # Of two lines of text the second is the header, unless it gives units.
        set_off = comment or next_line > line + 1 or len(words) < len(self.occupied) - 1
        return self._is_all_text(following) and (
            set_off or len(cells) < len(following) or not fits or not self._is_units(following)
        )

    def _is_header(self, place: int) -> bool:
        line, cells = self.head[place]
        texts, words = self._texts(cells), [cell for cell in cells if cell]
        if self.shape.is_heading:
            return self._heads_names(place)
        if not self.shape.prose and self._valued and not any(map(self.shape.is_value, cells)):
            return True
        recurs = self.recurs(cells)
        if not self._valued or (recurs and texts == len(self._valued)):
            is_header = bool(texts) or (len(set(words)) == len(words) and not recurs)
            if is_header and self.shape.prose:
                self.file.note(line, "read as the header; if it is a row, say --no-header")
            return is_header
        if 2 * texts >= len(self._valued) + (texts == 1 and not self.shape.prose):
            return not recurs  # one stranger beside a label is more likely a slip than a name
        # Names can be numbers too: years, or the 0, 1, 2, ... of a DataFrame.
        numbers = [cell for cell in cells if is_numeral(cell)]
        if not all(cell.isdecimal() and len(cell) < 9 for cell in numbers):
            return False
        if any(int(after) != int(before) + 1 for before, after in pairwise(numbers)):
            return False
        if not self.shape.prose:
            return not cells[0] and 0 in self.occupied
        has_words = any(cell and not is_numeral(cell) for cell in cells)
        over_decimals = any(not any(map(str.isdecimal, self._columns[at])) for at in self._valued)
        is_header = len(numbers) > 1 and (
            (has_words and not recurs)
            or (numbers[0] == "0" and (not cells[0] or (over_decimals and len(numbers) > 2)))
        )
        if is_header:
            message = "these numbers were read as the header; if they are a row, say --no-header"
            self.file.note(line, message)
        return is_header

    def _heads_names(self, place: int) -> bool:
        """Above names, a header has the usual words, or stands above numbers."""
        assert self.shape.is_heading
        cells, below = self.head[place][1], [cells for _, cells in self.head[place + 1 :]]
        if self.shape.is_heading(cells):
            return not self.recurs(cells) and bool(below or not self.shape.ragged)
        if self.shape.ragged:
            words = sum(cell[:1].isalpha() and len(cell) > 1 for cell in cells)
            numbered = all(is_numeral(cell) or cell == "{}" for row in below for cell in row)
            above = numbered and len(below) > 1 and 2 * words >= len(cells)
        else:
            texts = self._texts(cells)
            above = bool(below) and 2 * texts >= len(self._valued) + (texts < 2)
        return above and not self.recurs(cells)

    def _is_named_twice(self, name: str) -> bool:
        """Whether another line has this name, or one that differs only by a number at its end."""
        stem, text = name.rstrip("0123456789"), self.file.content
        if not stem or is_numeral(name) or text.count(stem) < 2:
            return False
        word, number = re.escape(stem), r"\d+" * (stem != name)
        uses = re.finditer(rf'{word}(?<![^\s,;|"]{word}){number}(?![^\s,;|"])', text)
        starts = [text.rfind("\n", 0, use.start()) + 1 for use in islice(uses, 20 * HEAD)]
        lines = {text[start : start + 200].partition("\n")[0] for start in starts}
        return len(starts) == 20 * HEAD or sum(line[:1] not in "#%" for line in lines) > 1

    def _texts(self, cells: list[str]) -> int:
        """How many of the cells have text above a column of values."""
        cells, is_value = self.widened(cells), self.shape.is_value
        return sum(not (is_value(cells[at]) or self._is_gap(cells[at])) for at in self._valued)

    def _is_gap(self, cell: str) -> bool:
        return is_gap(cell) if self.shape.prose else not cell

    def _has_values(self, cells: list[str]) -> bool:
        cells = self.widened(cells)
        return any(self.shape.is_value(cells[at]) for at in self._valued)

    def _is_all_text(self, cells: list[str]) -> bool:
        """Whether no column of values has one here. One word alone could be a slip in a row."""
        texts = 0 if self._has_values(cells) else self._texts(cells)
        return texts > 1 or (texts == 1 and not self.recurs(cells))

    def _is_units(self, cells: list[str]) -> bool:
        """Units are short, and unlike names they repeat, leave gaps or stand in brackets."""
        if not self.shape.prose:
            return _is_rule(cells) and not any(map(self.shape.is_value, cells))
        words = [cell for cell in cells if cell]
        gaps = not all(self.widened(cells)[at] for at in self.occupied[1:])
        marked = gaps or len(set(words)) < len(words) or any(word[0] in "([" for word in words)
        short = all(re.fullmatch(r"[(\[].*[)\]]|\S{0,4}", cell) for cell in cells)
        return _is_rule(cells) or (marked and short and self._is_all_text(cells))

    def _lacks_a_name_for_rows(self, place: int) -> bool:
        """R writes the rows' names first, and a header that is one name short."""
        cells, *below = (cells for _, cells in self.head[place:])
        if self.shape.ragged or len(cells) != self.width - 1 or type(cells) is Marked:
            return False
        if self.head[place][0] + 1 in self.blanks and not self.shape.prose:
            return False
        if not below or len(below[0]) < self.width or self._is_all_text(below[0]):
            return False
        firsts = [cells[0] for cells in below]
        whole = all(cell.isdecimal() or not is_numeral(cell) for cell in firsts)
        return self.occupied[-1] == self.width - 1 and whole and len(set(firsts)) == len(firsts)


def _is_rule(cells: list[str]) -> bool:
    return not "".join(cells).strip("-=:_")
