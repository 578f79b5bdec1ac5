"""Delimited text, as a table of data or of labels."""

import re

from vcdim.errors import InputError
from vcdim.readers.building import from_records
from vcdim.readers.formats import Format
from vcdim.readers.layout import HEAD
from vcdim.readers.options import OF_RECORDS, OF_TABLES
from vcdim.readers.packed import unpacked_records
from vcdim.readers.records import MARKS, drop_remarks, records_in_runs, separator_of
from vcdim.readers.table import Table
from vcdim.readers.text import File


def read(file: File) -> Table:
    if not re.search(rf'[^{MARKS}"\s]', file.content):
        raise InputError(f"{file.name} is empty")
    if not (is_data := file.options.kind == "table"):
        drop_remarks(file)
    separator = separator_of(file)
    found = records_in_runs(file, separator, HEAD) if is_data else unpacked_records(file, separator)
    return from_records(file, found, separator)


FORMAT = Format("", ("matrix", "table"), read, takes=OF_TABLES + OF_RECORDS)
