"""hMETIS: `HYPEREDGES VERTICES [WEIGHTS]`, a hyperedge to a line, and then any vertex weights."""

from vcdim.readers.formats import Format, _counted, attempt
from vcdim.readers.incidence import Incidence, check_size
from vcdim.readers.text import File


def read(file: File) -> Incidence:
    lines = _counted.words_by_line(file, blanks=True)
    first, words = _counted.first_line(file, lines)
    counts = _counted.wholes(file, first, words)
    if len(counts) not in (2, 3) or counts[2:] not in ([], [0], [1], [10], [11]):
        raise file.error(first, "expected hMETIS's `HYPEREDGES VERTICES`, and perhaps 1, 10 or 11")
    sets, points, weights, *_ = *counts, 0
    check_size(file.name, sets, points)
    if weights:
        _counted.note_weights(file, first)
    trailing = points if weights >= 10 else 0
    return _counted.read_sets(file, first, lines, sets, points, weights % 10 == 1, trailing)


def resembles(file: File, kind: str | None) -> object:
    asked = kind in ("sets", None) and _counted.starts_with_counts(file, 3)
    return asked and attempt(lambda: read(file), file)


FORMAT = Format("hMETIS", ("sets",), read, suffixes=(".hgr", ".hmetis"), resembles=resembles)
