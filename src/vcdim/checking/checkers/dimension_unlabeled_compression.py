"""Unlabeled compression: a scheme bounds its size from above, and a shattered set from below."""

from collections.abc import Sequence
from typing import TypedDict

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import WholeTable, whole_table
from vcdim.core.bits import from_signs, ones_of, transposed
from vcdim.core.errors import InputError, quoted
from vcdim.core.stopping import spend
from vcdim.results.capacity import SavedDimension

AT_LEAST_VC = True
_MOST_POINTS = 12
_ONLY_ABOVE = "A scheme can show only that so many points are enough."


class Entry(TypedDict):
    points: Sequence[str]
    labels: str


class SavedCompression(SavedDimension):
    scheme: Sequence[Entry] | None = None


def check(saved: SavedCompression, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _serves_every_sample, AT_LEAST_VC, read=whole_table)


def _serves_every_sample(saved: SavedCompression, table: WholeTable) -> Shown:
    names = saved.witness or ()
    if len(names) > _MOST_POINTS:
        raise InputError(f"{saved.name}: a scheme is checked on up to {_MOST_POINTS} points")
    rows, places = _on_the_witness(table, names), {name: at for at, name in enumerate(names)}
    scheme: dict[int, int] = {}
    for entry in saved.needs(saved.scheme, "scheme"):
        labels = entry["labels"]
        if (
            len(labels) != len(names)
            or labels.strip("+-")
            or not places.keys() >= {*entry["points"]}
        ):
            raise Refuted("an entry of the scheme does not fit the points of the witness")
        kept = sum({1 << places[name] for name in entry["points"]})
        if scheme.setdefault(kept, from_signs(labels)) != from_signs(labels):
            raise Refuted("the scheme gives two labelings to one set")

    # Bit S of an integer stands for the sample S.
    every = (1 << (1 << len(names))) - 1
    holding = transposed(list(range(1 << len(names))), len(names))
    containing = {kept: _all_of(every, holding, kept) for kept in scheme}
    lacking = [every ^ samples for samples in holding]
    avoiding = [_all_of(every, lacking, some) for some in range(1 << len(names))]
    for row, member in rows.items():
        spend(len(scheme))
        unserved = every
        for kept, labeling in scheme.items():
            if not kept & (labeling ^ row):
                unserved &= ~(containing[kept] & avoiding[labeling ^ row])
        if unserved:
            sample = ", ".join(names[at] for at in ones_of(next(ones_of(unserved))))
            raise Refuted(
                f"no subset of {{{sample}}} gets the labels that {quoted(member)} gives to it"
            )
    size = max(map(int.bit_count, scheme), default=0)
    finding = f"sets of at most {size:,} points compress every sample of {table.name}"
    return Shown(finding, ("witness",), upper=size, doubt=_ONLY_ABOVE, sets=("scheme",))


def _on_the_witness(table: WholeTable, names: Sequence[str]) -> dict[int, str]:
    """The members by their labels on the witness, whose points must stand for all the others."""
    table.set_named(names)
    columns, everyone = table.columns(list(table.members.values())), (1 << len(table.members)) - 1
    chosen = [columns[point] for point in table.points_named(names)]
    known = {0, *chosen}
    for name, point in table.points.items():
        if columns[point] not in known and everyone ^ columns[point] not in known:
            raise Refuted(f"no point of the witness stands for {quoted(name)}")
    rows = transposed(chosen, len(table.members))
    return dict(zip(rows, table.members, strict=True))


def _all_of(every: int, samples_by_point: Sequence[int], points: int) -> int:
    for point in ones_of(points):
        every &= samples_by_point[point]
    return every
