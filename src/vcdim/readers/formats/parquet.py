"""Parquet, through pyarrow."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from vcdim.errors import InputError
from vcdim.readers.formats import Format, Reading
from vcdim.readers.text import MOST_BYTES, File

if TYPE_CHECKING:
    from vcdim.readers.table import Table


def read(file: File, reading: Reading) -> "Table":
    from vcdim.readers.frames import from_object
    from vcdim.readers.table import check_cells

    if find_spec("pyarrow") is None:
        raise InputError(f"{file.name} needs pyarrow; run: pip install '.[parquet]'")
    import pyarrow.parquet

    try:
        # Before release 21, pyarrow could unpickle a type that a file declares.
        stored = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(file.data))
        groups = list(map(stored.metadata.row_group, range(stored.num_row_groups)))
        chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
        check_cells(file.name, sum(chunk.num_values for chunk in chunks))
        if sum(chunk.total_uncompressed_size for chunk in chunks) > MOST_BYTES:
            raise InputError(f"{file.name} unpacks to more than the limit of {MOST_BYTES:,} bytes")
        table = from_object(stored.read(use_threads=False), file.name)
    except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"{file.name} is damaged, or no Parquet file: {cause}") from None
    file.notes += table.notes
    if len(table.columns) > 1 and table.columns[-1].name == "__index_level_0__":  # from pandas
        table.row_names = table.columns.pop()
        table.columns.insert(0, table.row_names)
    return table


FORMAT = Format(
    "Parquet", ("table", "matrix"), read, suffixes=(".parquet",), magic=rb"PAR1[\0-\x1f]"
)
