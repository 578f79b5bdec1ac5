"""A set system of the PACE challenge: `p hs POINTS SETS`, and a set to a line."""

from vcdim.readers.formats import Format, _counted, opens_with
from vcdim.readers.incidence import Incidence, check_size
from vcdim.readers.text import File


def read(file: File) -> Incidence:
    lines = _counted.words_by_line(file, "c%#", blanks=True)
    first, words = _counted.first_line(file, lines)
    if words[:2] != ["p", "hs"] or len(words) != 4:
        raise file.error(first, "expected a line like `p hs POINTS SETS`; start a title with c")
    points, sets = _counted.wholes(file, first, words[2:])
    check_size(file.name, sets, points)
    return _counted.read_sets(file, first, lines, sets, points)


_SIGNATURE = rf"p{_counted.GAP}hs(?:{_counted.GAP}\d+){{2}}{_counted.THEN_DATA}"
FORMAT = Format("PACE", ("sets",), read, signature=opens_with("hs", _SIGNATURE))
