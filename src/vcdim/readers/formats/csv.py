"""Delimited text, as a table or as a matrix of labels."""

import re
from typing import TYPE_CHECKING

from vcdim.errors import InputError
from vcdim.readers.formats import Format, Reading
from vcdim.readers.text import File

if TYPE_CHECKING:
    from vcdim.readers.incidence import Incidence
    from vcdim.readers.table import Table


def read(file: File, reading: Reading) -> "Incidence | Table":
    if reading.kind != "table":
        from vcdim.readers.matrices import read_matrix

        return read_matrix(file)
    from vcdim.readers.records import MARKS, records, separator_of
    from vcdim.readers.table import Table
    from vcdim.readers.tables import fill

    if not re.search(rf'[^{MARKS}"\s]', file.content):
        raise InputError(f"{file.name} is empty")
    separator = separator_of(file, reading.decimal)
    # Semicolons are the mark of the places where 1.234 is a thousand and more.
    usual = None if separator == ";" else "."
    table = Table(file.name, [], [], decimal=reading.decimal, usual_decimal=usual)
    return fill(table, file, records(file, separator, prose=True), reading.header, padded=False)


FORMAT = Format("", ("matrix", "table"), read)
