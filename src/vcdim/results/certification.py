"""What the predictions of trained models guarantee."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from vcdim.errors import quoted
from vcdim.results.evaluation import Evaluation
from vcdim.results.grids import Grid, counted, percent


@dataclass(frozen=True)
class ModelRisk:
    name: str
    errors: int
    risk: float
    """An upper bound. Those of all the models hold together."""
    estimate: float
    """The error rate that was seen. With groups, it is the mean of their own rates."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Certification(Evaluation):
    """The guarantee and the rates are for the best of the `models`, which is `model_name`."""

    quantity: ClassVar[str] = "certification"
    kind: str = "predictions"

    models: tuple[ModelRisk, ...]

    def _own_keys(self) -> dict[str, Any]:
        return {"models": list(map(asdict, self.models))}

    def _subject(self) -> str:
        best = f", the best of {len(self.models):,}," * (len(self.models) > 1)
        return f"the model {quoted(self.model_name)}{best}".removesuffix(
            "," * (self.guarantee >= 1)
        )

    def _counted_rows(self) -> str:
        return "rows given"

    def _provisos(self) -> list[str]:
        return [*super()._provisos(), "This holds only if these rows were new to the model."]

    def _summary(self) -> str:
        groups = (
            "" if self.groups is None else f" in {self.groups:,} groups of {quoted(self.group)}"
        )
        sizes = f"{counted(self.rows, 'row')}{groups}, with {counted(len(self.labels), 'label')}"
        return f"{self.data}: {sizes}"

    def _own_findings(self) -> list[tuple[str, str]]:
        evidence = self._errors(self.rates[0].count, self.rows)
        return [("Guarantee", f"error at most {percent(self.guarantee)} ({evidence})")]

    def _grids(self) -> list[Grid]:
        models = Grid(
            "Models, which share δ so that the best may be picked",
            ("model", "errors", "error at most"),
            [(one.name, f"{one.errors:,}", percent(one.risk)) for one in self.models],
        )
        return [*[models] * (len(self.models) > 1), *super()._grids()]
