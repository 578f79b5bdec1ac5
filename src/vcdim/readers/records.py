"""From text to records of cells: the one rule for separators, quotes and the marks of comments."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from vcdim.errors import InputError, quoted
from vcdim.readers.numerals import is_numeral
from vcdim.readers.text import File

Record = tuple[int, list[str]]

MARKS = "\t;,|"
SPACES = " "
ONE_COLUMN = "\0"  # no text holds it

_SAMPLE = 100
_HINT = r'\s*"?sep=([^"\n])"?[ ,;]*(?=\n)'  # Excel's
# A spreadsheet puts quotes round a comment, but a quoted "#4" is a name.
_COMMENT = r'[ \t\xa0]*+(?:[#%]|"[#%]++[\s"]|```)'


class Marked(list[str]):
    """The cells of a line that starts like a comment."""


def is_data(line: str) -> bool:
    hint = line.lstrip('"').startswith("sep=")
    return bool(line.strip(f' \xa0"{MARKS}')) and not (hint or re.match(_COMMENT, line))


def drop_remarks(file: File) -> None:
    """Where no cell holds prose, a # between spaces starts a comment."""
    if "#" in file.content:
        # A spreadsheet takes +-+ for a formula, for one. Its error must not pass for a comment.
        errors = r'(?m)^"?(#(?:NAME\?|N/A|(?:VALUE|ERROR|REF|NUM|NULL|DIV/0)!))'
        if lost := re.search(errors, file.content):
            message = f"a spreadsheet left {lost[1]} here; store the cells as text"
            raise file.error(file.line_at(lost.start()), message)
        remark = r'(?m)^(?![ \t]*+[#%])((?:[^"\n]|"[^"\n]*+")+?)[ \t]#[ \t].*'
        if re.search(r"[ \t]#[ \t]", file.content):
            file.content = re.sub(remark, r"\1", file.content)


def separator_of(file: File, decimal: str | None = ".", ragged: bool = False) -> str:
    """Of the separators that give most rows the same width, the one that sets off most numbers.

    A comma loses ties, since it also occurs in names and decimals. `ragged` rows have no width to
    agree on, so their file may hold one separator only.
    """
    if hint := re.match(_HINT, file.content):
        return hint[1]
    if ragged:
        return _only_separator(file)
    samples = {mark: _sample(file, mark) if mark in file.content else [] for mark in MARKS}
    samples[SPACES] = _sample(file, SPACES)
    tabbed = any(sum(bool(cell.strip()) for cell in row) > 1 for row in samples["\t"])
    if not tabbed and _agreement(samples[SPACES]):
        samples["\t"] = []  # such tabs only indent
    agreement = {mark: _agreement(rows) for mark, rows in samples.items()}
    most = max(agreement[mark] for mark in MARKS)
    close = [mark for mark in MARKS if 3 * agreement[mark] >= 2 * most]
    best = max(close, key=lambda mark: (_numbers(samples[mark]), agreement[mark]))
    if _spaces_separate(samples[SPACES]) and agreement[SPACES] > agreement[best] - (best == ","):
        return SPACES
    if not agreement[best]:
        return ONE_COLUMN
    if best == "\t" and (beside := re.search(r"([;,|])\t", "\t".join(samples[best][-1]))):
        return beside[1] if agreement[beside[1]] == agreement[best] else best
    if best == "," and _commas_are_decimal(file, samples[","], decimal):
        return ONE_COLUMN
    return best


def records(file: File, separator: str, prose: bool = False) -> Iterator[Record]:
    """Each record's first line and its cells. Only in `prose` may a quoted cell hold line ends."""
    lines, at = file.lines(), None if separator == SPACES else separator
    hint = re.match(_HINT, file.content)
    is_marked = re.compile(_COMMENT).match
    for number, line in islice(lines, file.line_at(hint.end()) if hint else 0, None):
        marked = is_marked(line)
        if '"' not in line:
            cells = line.split(at)
        elif at is None:
            words = re.findall(r'"((?:[^"]|"")*)"(?=\s|$)|(\S+)', line)
            cells = [bare or inner.replace('""', '"') for inner, bare in words]
        else:
            runs_on = prose and not (marked and line[0] != '"')
            more = chain((f"\n{rest}" for _, rest in (lines if runs_on else ())), ['\0"'])
            try:
                cells = next(csv.reader(chain([line], more), delimiter=at, skipinitialspace=True))
            except csv.Error:
                message = "a cell is too long, or its quote is never closed"
                raise file.error(number, message) from None
            if "\0" in cells[-1] and not marked:
                raise file.error(number, "a quote is opened and never closed")
            cells[-1] = cells[-1].removesuffix("\0")
            if runs_on and any(at in cell.partition("\n")[2] for cell in cells):
                last = number + sum(cell.count("\n") for cell in cells)
                file.note(number, f"a quoted cell runs on to line {last}, so these are one row")
        yield number, Marked(cells) if marked else cells


def _only_separator(file: File) -> str:
    if not any(mark in file.content for mark in MARKS):
        return SPACES
    bare = re.sub(rf"(?m)^{_COMMENT}.*|^[ {MARKS}]++$", "", file.content)
    bare = re.sub(r'"[^"\n]*"', "q", bare)
    found = {mark: bare.find(mark) for mark in MARKS[1:] if mark in bare}
    # Tabs beside a separator, or at the ends of a line, only line things up.
    if "\t" in bare and (tab := re.search(r"[^\s;,|] *+\t[ \t]*+[^\s;,|]", bare)):
        found["\t"] = tab.start()
    first, *others = sorted(found, key=found.__getitem__) or [SPACES]
    if others:
        one, other = (bare.count("\n", 0, found[mark]) + 1 for mark in (first, others[0]))
        raise file.error(
            other,
            f"either {quoted(first)} (line {one}) or {quoted(others[0])} could separate the "
            "members; use one, quote the names that hold the other, and start a title with #",
        )
    return first


def _sample(file: File, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    comments: list[list[str]] = []
    notes = len(file.notes)
    with suppress(InputError):  # the reading proper reports it, if this separator wins
        for _, cells in records(file, separator, prose=True):
            if "".join(cells).strip():
                (comments if isinstance(cells, Marked) else rows).append(cells)
            if len(rows) == _SAMPLE or len(comments) == 100 * _SAMPLE:
                break
    del file.notes[notes:]
    return rows or comments


def _agreement(rows: list[list[str]]) -> int:
    """The number of rows that share a width of two or more, or 0 if few have such a width."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths or (2 * widths.total() < len(rows) and len(rows[-1]) == 1):
        return 0
    return max(widths.values())


def _numbers(rows: list[list[str]]) -> int:
    """The numbers in a typical row."""
    counts = sorted(sum(is_numeral(cell.strip()) for cell in row[:50]) for row in rows[-5:])
    return counts[len(counts) // 2] if counts else 0


def _spaces_separate(rows: list[list[str]]) -> bool:
    """Spaces also occur within cells, so they count only between cells that look whole."""
    cells = {cell for row in rows[len(rows) // 2 :] for cell in row}
    return _agreement(rows) > 0 and all(
        is_numeral(cell) and cell[-1] != "," and cell[0] != ","
        for cell in cells
        if any(mark in cell for mark in MARKS)
    )


def _commas_are_decimal(file: File, rows: list[list[str]], decimal: str | None) -> bool:
    """Whether lines such as 1,5 are one number each."""
    lines = [",".join(cells) for cells in rows]
    named = len(rows[0]) == 1 and not is_numeral(lines[0])
    if decimal == "." or not all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[named:]):
        return False
    if decimal is None and (named or any(len(cells) == 1 for cells in rows)):
        example = next(line for line in lines if "," in line)
        raise InputError(
            f"{file.name}: {quoted(example)} could be one number or two; "
            "say --decimal comma for one, or --decimal point for two"
        )
    return decimal == ","
