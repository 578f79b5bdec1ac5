"""Class names of the form `name:first[,key=value...]`, or `name(class,...[,key=value...])`."""

import re
from collections.abc import Collection
from typing import NamedTuple

from vcdim.core.arguments import choice, truth, whole_number
from vcdim.core.errors import InputError, quoted, unknown

MOST = 10**30  # of features, units, leaves and the like
FORMULA = "{}"
"""What stands for the keyword of a class that is written as a formula."""


class Spec(NamedTuple):
    """A class name, taken apart."""

    text: str
    first: str
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str, example: str, keys: Collection[str], usual: str | None) -> "Spec":
        """Takes a name apart. `usual` is the size of a bare name, or empty if it takes none."""
        name, _, rest = text.partition(":")
        first, *pairs = (part.strip() for part in rest.split(","))
        if usual is not None and not re.search("[:(]", text):
            return cls(text, usual, {})
        if usual == "":
            raise InputError(f"{quoted(text)}: this class takes no size; write {example}")
        if "(" in name or not first or "=" in first:
            raise InputError(f"{quoted(text)} needs a size after its name, as in {example}")
        return cls(text, first, _options(text, pairs, example, keys))

    def size(self, what: str, least: int = 1, most: int | None = MOST) -> int:
        """Returns the part after the colon, as a whole number."""
        return whole_number(self.first, f"{what} in {quoted(self.text)}", least, most)

    def number(self, key: str, default: int | None = None, least: int = 1) -> int:
        """Returns an option that is a whole number. Without a default it must be given."""
        if key not in self.options and default is None:
            raise InputError(f"{quoted(self.text)} needs the option {key}, such as {key}=2")
        value = self.options.get(key, default)
        return whole_number(value, f"{key} in {quoted(self.text)}", least, MOST)

    def one_of(self, key: str, choices: Collection[str], default: str) -> str:
        return choice(self.options.get(key, default), key, choices)

    def flag(self, key: str, default: bool) -> bool:
        return truth(self.options.get(key, default), f"value of {key}")


def keyword_of(text: str) -> str:
    return (
        FORMULA
        if text.lstrip().startswith("{")
        else re.split("[:(]", text, maxsplit=1)[0].strip().lower()
    )


def split_operands(text: str, example: str, keys: Collection[str]) -> tuple[Spec, list[str]]:
    """Returns a combinator's own options, and the names in its brackets with their options.

    >>> split_operands("f(a:1,bias=no,g(b:2,c:3),k=4)", "", ["k"])[1]
    ['a:1,bias=no', 'g(b:2,c:3)']
    """
    inside = re.fullmatch(r"[^:(]*\((.*)\)\s*", text, re.DOTALL)
    if not inside and "(" not in text:
        raise InputError(f"{quoted(text)} needs a class in brackets, as in {example}")
    parts, depth = [""], 0
    for piece in re.findall(r"\{[^{}]*\}|.", inside[1] if inside else ")", re.DOTALL):
        depth += (piece == "(") - (piece == ")")
        if depth < 0:
            break
        if piece == "," and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    if depth:
        raise InputError(f"{quoted(text)}: its brackets do not match")
    operands: list[str] = []
    pairs = []
    for part in filter(None, map(str.strip, parts)):
        option = re.match(r"([\w-]+)\s*=", part)
        if not option:
            operands.append(part)
        elif option[1].lower() in keys or not operands or operands[-1].endswith((")", "}")):
            pairs.append(part)
        else:
            operands[-1] += f",{part}"
    return Spec(text, "", _options(text, pairs, example, keys)), operands


def _options(text: str, pairs: list[str], example: str, keys: Collection[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for pair in pairs:
        key, _, value = (part.strip().lower() for part in pair.partition("="))
        if not keys:
            raise InputError(f"{quoted(text)}: this class takes no options; write {example}")
        if not value:
            raise InputError(f"{quoted(text)}: expected key=value, not {quoted(pair)}")
        if key not in keys:
            raise InputError(f"{quoted(text)}: {unknown('option', key, keys)}")
        if key in options:
            raise InputError(f"{quoted(text)}: {key} is given twice")
        options[key] = value
    return options
