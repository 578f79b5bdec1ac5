"""Splits text into records of cells, by its separators, quotes and comment marks."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest

from vcdim.core.errors import InputError, option, quoted
from vcdim.core.lazy import lazy_imports
from vcdim.readers.numerals import SPREADSHEET_ERROR, is_numeral
from vcdim.readers.text import File, either

with lazy_imports():
    from vcdim import _core

Record = tuple[int, list[str]]

MARKS = "\t;,|"
SPACES = " "
ONE_COLUMN = "\0"  # no text holds it
HINT = r'\s*"?sep=([^"\n])"?[ ,;]*(?=\n)'  # Excel's
# A spreadsheet puts quotes round a comment, but a quoted "#4" is a name.
COMMENT = rf'[ \t\xa0]*+(?!{SPREADSHEET_ERROR})(?:[#%]|"[#%]++[\s"]|```)'
TAB_BETWEEN_CELLS = r"[^\s;,|] *+\t[ \t]*+[^\s;,|]"  # other tabs only line things up

_SAMPLE = 100
_FEWEST_NATIVE = 200_000  # characters
_BLANKS = " \t\v\f\x1c\x1d\x1e\x1f"


class Marked(list[str]):
    """The cells of a line that starts like a comment."""


class Run(list[str]):
    """Many lines without a comment or a blank: for each column, a block of its cells."""

    size: int

    def records(self, line: int) -> Iterator[Record]:
        columns = (block.split("\0")[:-1] for block in self)
        return enumerate(map(list, zip(*columns, strict=True)), line)


def used(cells: list[str]) -> int:
    """The number of cells up to the last that is not empty."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def drop_remarks(file: File) -> None:
    """Strips comments that start with a # between spaces, in a file where no cell holds prose."""
    text = file.content
    if file.options.comments is not False and "#" in text and re.search(r"[ \t]#[ \t]", text):
        remark = r'(?m)^(?![ \t]*+[#%])((?:[^"\n]|"[^"\n]*+")+?)[ \t]#[ \t].*'
        file.content = re.sub(remark, r"\1", text)


def respell_quotes(file: File) -> None:
    """Doubles the quotes that Spark escapes with a backslash, if a row has no other reading."""
    # One character is found far sooner than two.
    if "\\" not in file.content or '\\"' not in file.content or file.options.quotes is False:
        return
    gap = re.escape(stated_separator(file) or MARKS)
    usual = rf' *+(?:"(?:[^"]|"")*" *+|[^"{gap}\n]*+)'
    is_usual = re.compile(rf"{usual}(?:[{gap}\n]{usual})*").fullmatch
    escaped = re.compile(rf'(?m)(?<![^{gap}\n])"((?:[^"\\]++|\\[\s\S])*)"(?=[{gap}]|$)')
    text = file.content
    cells = (cell for cell in escaped.finditer(text) if '\\"' in cell[1])
    spans = ((text.rfind("\n", 0, x.start()) + 1, text.find("\n", x.end())) for x in cells)
    if not all(is_usual(text, at, end % (len(text) + 1)) for at, end in islice(spans, _SAMPLE)):
        file.content = escaped.sub(
            lambda cell: '"' + re.sub(r'\\(["\\])', r"\1", cell[1]).replace('"', '""') + '"',
            file.content,
        )


def stated_separator(file: File) -> str | None:
    hint = re.match(HINT, file.content)
    return file.options.separator or (hint[1] if hint else None)


def separator_of(file: File) -> str:
    """Of the separators that give most rows one width, the one that sets off most numbers.

    A comma loses ties, since it also occurs in names and decimals.
    """
    if stated := stated_separator(file):
        return stated
    tabs = re.search(TAB_BETWEEN_CELLS, file.content[:1_000_000])
    marks = [mark for mark in MARKS[not tabs :] if mark in file.content]
    samples = {mark: _sample(file, mark) for mark in (*marks, SPACES)}
    agreement = {mark: _agreement(rows) for mark, rows in samples.items()} | {ONE_COLUMN: 0}
    most = max(map(agreement.__getitem__, (*marks, ONE_COLUMN)))
    close = [mark for mark in marks if 3 * agreement[mark] >= 2 * most > 0]
    best = max(close, key=lambda one: (_numbers(samples[one]), agreement[one]), default=ONE_COLUMN)
    if _spaces_separate(samples[SPACES]) and agreement[SPACES] > agreement[best] - (best == ","):
        return SPACES
    return ONE_COLUMN if best == "," and _commas_are_decimal(file, samples[","]) else best


def records(file: File, separator: str, run_on: bool = True, start: int = 0) -> Iterator[Record]:
    """Yields each record's first line and its cells, from the line at the offset `start` on.

    A quoted cell may `run_on` over lines.
    """
    lines, at = file.lines(start), None if separator == SPACES else separator
    hint = not start and re.match(HINT, file.content)
    is_marked = re.compile("(?!)" if file.options.comments is False else COMMENT).match
    quote = "\0" if file.options.quotes is False else '"'
    for number, line in islice(lines, file.line_at(hint.end()) if hint else 0, None):
        marked = is_marked(line)
        if quote not in line or (marked and line.count(quote) % 2 and line[0] != quote):
            cells = line.split(at)
        elif at is None:
            words = re.findall(r'"((?:[^"]|"")*)"(?=\s|$)|(\S+)', line)
            cells = [bare or inner.replace('""', '"') for inner, bare in words]
        else:
            cells = _quoted_cells(file, number, line, lines if run_on else iter(()), at)
        yield number, Marked(cells) if marked else cells


def by_column(file: File, found: Iterable[Record]) -> Iterator[Record]:
    """The columns as records. The shorter rows are filled up with empty cells."""
    rows = [cells for _, cells in found if type(cells) is not Marked and used(cells)]
    file.line_word = "column"
    return enumerate(map(list, zip_longest(*rows, fillvalue="")), 1)


def records_in_runs(file: File, separator: str, head: int) -> Iterator[Record]:
    """Like `records`, but past the `head`, whole blocks are split at once.

    From a block with quotes that cannot be split so, lines are read singly up to the last quote.
    """
    # `verify` loads no native code, and for a short file the loading would be a loss.
    is_native = len(file.content) > _FEWEST_NATIVE and not file.options.rechecking
    split = _split_natively if is_native and len(separator.encode()) == 1 else _split_plainly
    is_marked = re.compile("(?!)" if file.options.comments is False else COMMENT).match
    start = last_quote = 0
    while True:
        for line, cells in records(file, separator, start=start):
            is_past = head < 0 and line > last_quote and separator not in (SPACES, ONE_COLUMN)
            if is_past and "\n" not in "".join(cells):
                break
            head -= type(cells) is not Marked and bool(used(cells))
            yield line, cells
        else:
            return
        above = re.match(rf"(?:.*+\n){{{line - 1}}}+", file.content)
        start = above.end() if above else 0
        for block in file.blocks(start):
            has_quotes, lines = '"' in block, block.removesuffix("\n")
            is_text = has_quotes and file.options.quotes is False
            if not is_text and (run := _as_run(lines, separator, split)):
                yield line, run
                line += run.size
            elif has_quotes:
                last_quote = file.line_at(file.content.rfind('"') + 1)
                break
            else:
                for text in lines.split("\n"):
                    yield line, (Marked if is_marked(text) else list)(text.split(separator))
                    line += 1
            start += len(block)
        else:
            return


def _as_run(block: str, separator: str, split: Callable[[str, str], list[str]]) -> Run | None:
    """Splits a block of plain lines into columns. None if they are not all alike."""
    if "#" in block or "%" in block or not (run := Run(split(block, separator))):
        return None
    run.size = run[0].count("\0")
    return None if run[-1][0] == "\0" or "\0\0" in run[-1] else run


def _split_plainly(block: str, separator: str) -> list[str]:
    """Each line's end becomes a cell, so that lines of another width show."""
    if '"' in block:
        return []
    cells, size = (
        f"{block}\n".replace("\n", f"{separator}\n{separator}").split(separator),
        block.count("\n") + 1,
    )
    step = cells.index("\n") + 1
    if len(cells) != size * step + 1 or cells[step - 1 :: step].count("\n") != size:
        return []
    has_blanks = not block.isascii() or any(
        blank in block for blank in _BLANKS if blank != separator
    )
    columns = (cells[at:-1:step] for at in range(step - 1))
    return ["\0".join(map(str.strip, one) if has_blanks else one) + "\0" for one in columns]


def _split_natively(block: str, separator: str) -> list[str]:
    return [
        "\0".join(map(str.strip, cells.split("\0"))) if may_have_blanks else cells
        for cells, may_have_blanks in _core.split_lines(block, separator)
    ]


def _quoted_cells(
    file: File, number: int, line: str, rest: Iterator[tuple[int, str]], separator: str
) -> list[str]:
    taken = [line]

    def lines() -> Iterator[str]:
        yield line
        for _, more in rest:
            taken.append(more)
            yield f"\n{more}"
        raise csv.Error

    try:
        cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True))
    except csv.Error:
        message = "a quote is opened and never closed, or its cell is too long; if quotes are text"
        raise file.error(number, f"{message}, say {option('quotes', False)}") from None
    rows = sum(one.count(separator) == len(cells) - 1 for one in taken)
    if len(taken) > 1 and 2 * rows > len(taken) and not file.options.quotes:
        doubt = f"a quoted cell runs on to line {number + len(taken) - 1}"
        mark = re.escape(separator)  # a file that quotes a separator means its quotes
        guarded = rf'(?m)(?:^|{mark})"[^"\n{mark}]*+{mark}[^"\n]*+"(?:{mark}|$)'
        if separator == "\t" or not re.search(guarded, file.content):
            raise file.error(number, f"{doubt}, over lines that could be rows; {either('quotes')}")
        file.note(number, f"{doubt}, so these are one row")
    return cells


def _sample(file: File, separator: str) -> list[list[str]]:
    notes = len(file.notes)
    try:
        return _first_rows(records(file, separator))
    except InputError:  # stray quotes, which the reading proper reports if this separator wins
        return _first_rows((number, line.split(separator)) for number, line in file.lines())
    finally:
        del file.notes[notes:]


def _first_rows(all_records: Iterator[Record]) -> list[list[str]]:
    rows: list[list[str]] = []
    marked: list[list[str]] = []
    for _, cells in all_records:
        if "".join(cells).strip():
            (marked if isinstance(cells, Marked) else rows).append(cells)
        if len(rows) == _SAMPLE or len(marked) == 100 * _SAMPLE:
            break
    return rows or marked


def _agreement(rows: list[list[str]]) -> int:
    """The number of rows that share a width of two or more, or 0 if few have such a width."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths or (2 * widths.total() < len(rows) and len(rows[-1]) == 1):
        return 0
    return max(widths.values())


def _numbers(rows: list[list[str]]) -> int:
    """The number of numeric cells in a typical row."""
    counts = sorted(sum(is_numeral(cell.strip()) for cell in row[:50]) for row in rows[-5:])
    return counts[len(counts) // 2] if counts else 0


def _spaces_separate(rows: list[list[str]]) -> bool:
    """Whether spaces separate the cells. They count only between cells that look whole."""
    cells = {cell for row in rows[len(rows) // 2 :] for cell in row}
    return _agreement(rows) > 0 and all(
        is_numeral(cell) and cell[-1] != "," and cell[0] != ","
        for cell in cells
        if any(mark in cell for mark in MARKS)
    )


def _commas_are_decimal(file: File, rows: list[list[str]]) -> bool:
    """Whether lines such as 1,5 are one number each. Only a table of data leaves that open."""
    lines = [",".join(cells) for cells in rows]
    decimal = file.options.decimal or (None if file.options.kind == "table" else ".")
    named = len(rows[0]) == 1 and not is_numeral(lines[0])
    if decimal == "." or not all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines[named:]):
        return False
    if decimal is None and (named or min(map(len, rows)) == 1):
        example = next(line for line in lines if "," in line)
        raise InputError(
            f"{file.name}: {quoted(example)} could be one number or two; "
            f"say {option('decimal', 'comma')} for one, or {option('decimal', 'point')} for two"
        )
    return decimal == ","
