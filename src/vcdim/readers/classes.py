"""A finite class from a file or a Python object."""

import os

from vcdim.errors import InputError
from vcdim.readers import formats
from vcdim.readers.graphs import to_neighborhoods
from vcdim.readers.incidence import Incidence
from vcdim.readers.options import NO_OPTIONS, ReadOptions
from vcdim.readers.text import File, counted, read_text


def read_class(
    source: object, points: object = None, options: ReadOptions = NO_OPTIONS
) -> Incidence:
    """The table of a finite class, from a path or a Python object."""
    if isinstance(source, str | os.PathLike):
        if points is not None:
            raise InputError("a list of points goes with a list of classifiers, not with a file")
        return read_file(read_text(source), options)
    if options.file_format or options.graph:
        raise InputError("a Python object has no file format, and holds one graph at most")
    from vcdim.readers.objects import read_object

    table = read_object(source, points, options.kind)
    return _as_class(table, options.kind, options.neighborhoods, bool(options.directed))


def read_file(file: File, options: ReadOptions) -> Incidence:
    kind, named, graph = options.kind, options.file_format, options.graph
    name, directed = formats.choose(file, kind, named), bool(options.directed)
    chosen = formats.load(name)
    if graph is not None and not chosen.several:
        raise InputError(f"{file.name} cannot hold several graphs, so there is none to choose")
    table = chosen.read(file, formats.Reading(kind, directed, graph, named is not None))
    if not isinstance(table, Incidence):
        from vcdim.readers.matrices import from_table

        table = from_table(file, table)
    table.notes = file.notes
    table.source = {**options.saved(), "file_format": name}
    table = _as_class(table, kind or chosen.gives[0], options.neighborhoods, directed)
    table.read = f"{chosen.title} {table.read}".strip()
    return table


def _as_class(
    table: Incidence, kind: str | None, neighborhoods: str | None, directed: bool
) -> Incidence:
    if "graph" in (kind, table.kind):
        to_neighborhoods(table, neighborhoods or "closed", directed)
    elif neighborhoods is not None or directed:
        raise InputError(
            f"{table.name} is read as {table.kind}; only a graph has neighborhoods and directions"
        )
    else:
        sizes = counted(len(table.rows), "classifier"), counted(len(table.columns), "point")
        table.read = ", ".join([table.kind, *sizes])
    table.source = {"format": table.kind, **table.source}
    return table
