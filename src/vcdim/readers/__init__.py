"""Files and Python objects in, tables out. Nothing here guesses in silence."""

import os

from vcdim.arguments import choice, truth, whole_number
from vcdim.errors import InputError
from vcdim.readers import formats
from vcdim.readers.graphs import to_neighborhoods
from vcdim.readers.incidence import Incidence
from vcdim.readers.text import File, counted, read_text

NEIGHBORHOODS = ("closed", "open")


def read_class(
    source: object,
    points: object = None,
    format: str | None = None,
    neighborhoods: str | None = None,
    *,
    directed: bool = False,
    graph: int | None = None,
    file_format: str | None = None,
) -> Incidence:
    """The table of a finite class, from a path or a Python object.

    `format` is a kind of class or a format's own name. `verify` gives both, the second as
    `file_format`.
    """
    if format is not None:
        format = choice(format, "format", (*formats.KINDS, *formats.names()))
    if format not in (None, *formats.KINDS):
        format, file_format = None, format
    if neighborhoods is not None:
        neighborhoods = choice(neighborhoods, "kind of neighborhood", NEIGHBORHOODS)
    directed = truth(directed, "value for directed")
    place = None if graph is None else whole_number(graph, "the graph's number", 1)
    if isinstance(source, str | os.PathLike):
        if points is not None:
            raise InputError("a list of points goes with a list of classifiers, not with a file")
        return read_file(read_text(source), format, file_format, neighborhoods, directed, place)
    if file_format or place:
        raise InputError("a Python object has no file format, and holds one graph at most")
    from vcdim.readers.objects import read_object

    return _as_class(read_object(source, points, format), format, neighborhoods, directed)


def read_file(
    file: File,
    kind: str | None,
    named: str | None = None,
    neighborhoods: str | None = None,
    directed: bool = False,
    graph: int | None = None,
) -> Incidence:
    name = formats.choose(file, kind, named)
    chosen = formats.load(name)
    if graph is not None and not chosen.several:
        raise InputError(f"{file.name} cannot hold several graphs, so there is none to choose")
    table = chosen.read(file, formats.Reading(kind, directed, graph, named is not None))
    if not isinstance(table, Incidence):
        from vcdim.readers.matrices import from_table

        table = from_table(file, table)
    table.notes = file.notes
    table.source = {"file_format": name, **({"graph": graph} if graph else {})}
    table = _as_class(table, kind or chosen.gives[0], neighborhoods, directed)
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
