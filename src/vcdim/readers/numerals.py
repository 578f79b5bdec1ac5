"""Recognises the numbers, gaps, and words for true and false in a table's cells."""

import re
from decimal import MAX_EMAX, Context, Decimal
from functools import cache, lru_cache
from numbers import Rational, Real

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
# These could be a category's name, but among numbers they can only mark a gap.
_MISSING_NUMBER = MISSING | {"none", "-", "--", "–", "—", ".", "n.a.", "missing", "\\n"}
SPREADSHEET_ERROR = r"#(?:NAME\?|N/A|(?:VALUE|ERROR|REF|NUM|NULL|DIV/0)!)"
LOST_CELL = "a spreadsheet left {}; store the cells as text"  # it takes +-+ for a formula, for one

MINUSES = str.maketrans("−–‐‑", "----")  # word processors turn a hyphen into a dash
SPELLINGS = {"true": 1, "false": 0}, {"t": 1, "f": 0}, {"yes": 1, "no": 0}, {"+": 1, "-": -1}
TRUTHS = {word: label for spelling in SPELLINGS for word, label in spelling.items()}

_SPACES = " \xa0\u202f\u2009"
_UNIT = "[$€£¥₹]"


@cache
def _pattern(decimal: str) -> re.Pattern[str]:
    group = "." if decimal == "," else ","
    marks = f"[{group}'’{_SPACES}]"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{marks}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}}\b"
    if decimal == ",":
        grouped = grouped.partition("|")[0]  # lakhs and crores go with a decimal point
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?:(?P<before>{_UNIT})[{_SPACES}]?(?P<late_sign>[-−]?))?"
        rf"(?=[{decimal}]?[0-9])(?P<whole>{grouped}|[0-9]*)(?:[{decimal}](?P<part>[0-9]*))?"
        rf"(?:[eE](?P<power>[-+]?[0-9]{{1,9}}))?(?:[{_SPACES}]?(?P<after>{_UNIT}|%))?"
    )


def all_plain(blocks: list[str], mark: str) -> bool:
    """Whether the cells, each followed by a zero character, are all empty or bare numbers."""
    number = rf"-?[0-9]++(?:[{mark}][0-9]++|)(?:[eE][-+]?[0-9]{{1,9}}|)"
    return not any(re.search(rf"\0(?!{number}\0|\0|\Z)", "\0" + block) for block in blocks)


def shows_decimal(blocks: list[str], mark: str) -> bool:
    """Whether the cells are bare numbers, and one has the mark where no thousands mark goes."""
    sure = rf"[{mark}](?:[0-9]{{1,2}}[\0eE]|[0-9]{{3}}[0-9eE])|(?<![0-9])0[{mark}]"
    return all_plain(blocks, mark) and any(re.search(sure, block) for block in blocks)


def is_fraction(cell: str) -> bool:
    return "/" in cell and re.fullmatch(r"[-+]?[0-9]+/0*[1-9][0-9]*", cell) is not None


def rounded(fraction: str) -> str:
    numerator, denominator = map(Decimal, fraction.split("/"))
    return str(Context(prec=20, Emax=MAX_EMAX, Emin=-MAX_EMAX).divide(numerator, denominator))


def folded(cell: str) -> str:
    return cell.lower().translate(MINUSES)


def truth(cell: str) -> int | None:
    return TRUTHS.get(folded(cell))


@lru_cache(1024)
def is_number(cell: str) -> bool:
    return is_numeral(cell) or is_fraction(cell)


def is_formula(cell: str) -> bool:
    """Whether a cell stands for a number that it does not write out, as sqrt(3)/2 and 2*pi do."""
    rest, names = re.subn(r"(?i)sqrt|√|sin|cos|tan|exp|log|ln|pi|π|\^|\*", "", cell)
    is_bare = re.fullmatch(r"[a-zA-Z]+[-. ]?\d*|[01*+-]*", cell)  # such as log2, or the labels 01*
    return bool(names and not is_bare and re.fullmatch(r"[-+/.\d()\[\] ]*\d[-+/.\d()\[\] ]*", rest))


def is_gap(cell: str) -> bool:
    return cell.lower() in _MISSING_NUMBER


def is_numeral(cell: str) -> bool:
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():  # the patterns are slow to compile
        return cell.isascii()
    return plain(cell, ".") is not None or plain(cell, ",") is not None


def plain(cell: str, decimal: str) -> str | None:
    """The number as Python writes it, or None if the cell is no number with this decimal mark.

    >>> plain("1.234,50 €", ","), plain("(7)", "."), plain("12%", "."), plain("1,5", ".")
    ('1234.50', '-7', '12e-2', None)
    """
    if cell[:1].isalpha() or not any(map(str.isdecimal, cell)):
        return None
    in_brackets = cell.startswith("(") and cell.endswith(")")  # an accountant's minus
    parts = _pattern(decimal).fullmatch(cell[1:-1] if in_brackets else cell)
    if not parts:
        return None
    signs = [sign for sign in (parts["sign"], parts["late_sign"], in_brackets * "-") if sign]
    if len(signs) > 1:
        return None
    power = int(parts["power"] or 0) - 2 * (parts["after"] == "%")
    return (
        ("-" if signs and signs != ["+"] else "")
        + (re.sub("[^0-9]", "", parts["whole"]) or "0")
        + (f".{parts['part']}" if parts["part"] else "")
        + (f"e{power}" if power else "")
    )


def currency(cell: str) -> str | None:
    found = re.search(_UNIT, cell)
    return found[0] if found else None


def as_text(value: object) -> str:
    """A value as a cell. A float is its shortest decimal, in a form that shows no thousands.

    >>> as_text(0.1), as_text(1.234), as_text(float("nan"))
    ('0.1', '1.2340', '')
    """
    text = "" if value is None else str(value).replace("\0", "")
    if not isinstance(value, Real) or isinstance(value, Rational):
        return text
    return "" if text == "nan" else text + "0" * (text[-4:-3] == "." and text[-3:].isdigit())


def floats_as_text(values: list[float]) -> list[str]:
    """`as_text` for a whole column at once.

    >>> floats_as_text([0.1, 1.234, float("nan")])
    ['0.1', '1.2340', '']
    """
    text = "\0".join([*map(repr, values), ""]).replace("nan", "")
    return re.sub(r"\0(?<=\.\d\d\d\0)", "0\0", text).split("\0")[:-1]
