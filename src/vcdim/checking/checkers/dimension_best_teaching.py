"""A best-case teaching dimension: one member's set from above, and a search from below."""

from vcdim.checking.claims import CheckReport, VerifyOptions
from vcdim.checking.reference_teaching import TOO_COSTLY, none_is_taught
from vcdim.checking.relatives import Shown, check_on_table
from vcdim.checking.saved import Refuted
from vcdim.checking.whole_table import Row, Table
from vcdim.core.errors import quoted
from vcdim.results.relatives import SavedRelative


def check(saved: SavedRelative, given: VerifyOptions) -> CheckReport:
    return check_on_table(saved, given, _teach_one)


def _teach_one(saved: SavedRelative, table: Table[Row]) -> Shown:
    name, points = saved.needs(saved.member, "member"), table.set_named(saved.witness or ())
    member, among = table.member(name), table.row_of(points)
    if any(row != member and row & among == member & among for row in table.rows):
        raise Refuted(f"the witness does not tell {quoted(name)} from the other members")
    finding = f"{len(points):,} points teach {quoted(name)} in {table.name}"
    shown = Shown(finding, (), upper=len(points), sets=("witness", "member"))
    lower = min(saved.lower, len(points) + 1)
    if not none_is_taught(table.rows, table.rows, lower - 1):
        return shown._replace(doubt=TOO_COSTLY)
    return shown._replace(finding=f"{finding}, and each member needs {lower:,}", lower=lower)
