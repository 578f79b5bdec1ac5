"""Whether a class gives one labeling: a member that does, or a minimal obstacle."""

from vcdim.core.errors import OutOfReach
from vcdim.core.stopping import Budget
from vcdim.families.base import CountsLabelings
from vcdim.families.sample import Sample
from vcdim.families.structured import NumberedMember
from vcdim.results.count import Realization
from vcdim.shapes.examples import Conflict, Examples, Fitter


class Realizer:
    """The search for one labeling. If it is stopped, `found` is still true."""

    def __init__(self, fit: Fitter, sample: Sample, labeling: str) -> None:
        self._fit = fit
        self._examples = Examples(sample.points, [sign == "+" for sign in labeling], sample.units)
        self.found: Realization = {"labeling": labeling, "undecided": "the search was stopped"}

    def run(self, budget: Budget) -> None:
        labeling = self.found["labeling"]
        try:
            fit = self._fit(self._examples, budget)
            if isinstance(fit, Conflict):
                self._shrink(fit, budget)
            else:
                member = fit.parameters(self._examples)
                found: Realization = {"labeling": labeling, "reached": True, "member": member}
                if isinstance(fit, NumberedMember):
                    found["member_number"] = hex(fit.number)
                self.found = found
        except OutOfReach as why:
            self.found = {"labeling": labeling, "undecided": str(why)}

    def _shrink(self, conflict: Conflict, budget: Budget) -> None:
        """Drops rows while a conflict is left, in stretches that halve after each failure.

        A row that one conflict needs is needed by every conflict within it, so it is tried once.
        """
        places, needed, is_minimal = sorted(conflict.places), set[int](), conflict.is_minimal
        stretch, is_sure = max(1, len(places) // 4), True
        self._record(places, is_minimal)
        while not is_minimal and (untried := [at for at in places if at not in needed]):
            dropped = set(untried[-stretch:])
            rest = [at for at in places if at not in dropped]
            try:
                fit = self._fit(self._examples.only(rest), budget)
            except OutOfReach:
                fit, is_sure = None, is_sure and len(dropped) > 1
            if isinstance(fit, Conflict):
                places, is_minimal = sorted(fit.among(rest).places), fit.is_minimal
                self._record(places, is_minimal)
            elif len(dropped) == 1:
                needed |= dropped
            else:
                stretch = len(dropped) // 2
        self._record(places, is_minimal or is_sure)

    def _record(self, places: list[int], is_minimal: bool) -> None:
        self.found = {
            "labeling": self.found["labeling"],
            "reached": False,
            "obstacle": tuple(places),
            "minimal": is_minimal,
        }


def realize(counter: CountsLabelings, sample: Sample, labeling: str, budget: Budget) -> Realization:
    """Finds a member that gives the labeling, which is in + and -, or else a minimal obstacle.

    Past the budget, or if the class cannot tell, the answer has neither and says why.
    """
    realizer = Realizer(counter.fit, sample, labeling)
    realizer.run(budget)
    return realizer.found
