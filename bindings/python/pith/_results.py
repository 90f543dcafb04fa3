"""What the commands return, and how it is printed."""

from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from pith._frames import DataT, named_rows
from pith._messages import printable
from pith._program import Json, fields, items

ESTIMATES = {"estimate": "data_mode", "sd": "data_sd", "coreset_estimate": "coreset_mode", "coreset_sd": "coreset_sd"}
REFIT = [
    "Refit with .formula, .data and .weights, as in docs/guide/python-and-r.md#refitting.",
    "The weights are frequencies, not precisions: use GLM's freq_weights, never WLS or var_weights.",
]


def number(value: Json, style: str = ".2g") -> str:
    return format(value, style) if isinstance(value, int | float) else "-"


@dataclass(frozen=True, repr=False, eq=False)
class Selection(Generic[DataT]):
    data: DataT
    """The chosen rows, as the caller's own, with their index and types."""
    weights: NDArray[np.float64]
    """Each row's weight. A model must multiply the row's log-likelihood by it."""
    rows: NDArray[np.int64]
    """The rows' positions in the data, from 0."""
    report: dict[str, Json]
    """All that the command prints with --json."""


@dataclass(frozen=True, repr=False, eq=False)
class Coreset(Selection[DataT]):
    """Weighted rows that keep a model's posterior."""

    formulas: list[str]
    """Each model's formula, for a refit."""

    @property
    def formula(self) -> str:
        """The formula for statsmodels, bambi or pith, with the bases, baselines and success of the fit of all rows."""
        if len(self.formulas) != 1:
            raise AttributeError(f"this coreset has {len(self.formulas)} formulas, not one; see .formulas")
        return self.formulas[0]

    @property
    def coefficients(self) -> DataT:
        """Each parameter's estimate and sd from all rows, and from the coreset. Several models' are numbered."""
        models = [fields(model) for model in items(self.report["models"])] or [self.report]
        names, estimates = [], []
        for i, model in enumerate(models):
            for parameter in parameters(model):
                names.append(f"{i + 1}: " * (len(models) > 1) + str(parameter["name"]))
                estimates.append(fields(parameter["original"]))
        columns = {
            name: [float(value) if isinstance(value := e[key], int | float) else np.nan for e in estimates]
            for name, key in ESTIMATES.items()
        }
        return named_rows(self.data, names, columns)

    @property
    def verdict(self) -> str:
        """This is "good" or "poor"."""
        return str(self.report["verdict"])

    def __repr__(self) -> str:
        report = self.report
        lines = [f"A coreset of {report['size']} of {report['rows']} rows"]
        for model in items(report["models"]) or [report]:
            lines += describe(fields(model))
        if report["advice"]:
            lines.append(f"advice: {report['advice']}")
        return "\n".join(map(printable, [*lines, "", *REFIT] if self.formulas else lines))


def parameters(model: dict[str, Json]) -> list[dict[str, Json]]:
    return [fields(p) for p in items(model["coefficients"]) + items(model["extra_parameters"])]


def describe(model: dict[str, Json]) -> list[str]:
    table = [["", "data", "sd", "coreset", "sd"]] if parameters(model) else []
    for p in parameters(model):
        table.append([printable(str(p["name"])), *(number(value, ".4g") for value in fields(p["original"]).values())])
    width = max((len(row[0]) for row in table), default=0)
    scope = "this model" if table else "the distribution that the draws came from"
    return [
        "",
        f"{model['model']} {model['formula']}".strip(),
        *([f"the success is {model['success']!r}"] if model["success"] else []),
        *(row[0].ljust(width) + "".join(cell.rjust(11) for cell in row[1:]) for row in table),
        f"symmetric KL: {number(model['symmetric_kl'])}",
        f"verdict: poor; {model['cause']}" if model["verdict"] == "poor" else f"verdict: good, for {scope}",
    ]


class Prototypes(Selection[DataT]):
    """Weighted rows that keep the data's distribution."""

    def __repr__(self) -> str:
        report = self.report
        return (
            f"{report['size']} prototypes of {report['rows']} rows\n"
            f"squared MMD: {number(report['mmd2'])} (a random sample: {number(report['random_mmd2'])})"
        )


@dataclass(frozen=True, repr=False, eq=False)
class SparseTable(Generic[DataT]):
    """The nearest distribution in which few columns vary."""

    data: DataT
    """Its combinations of levels, as text. The data need not have each one."""
    weights: NDArray[np.float64]
    """Each combination's probability."""
    report: dict[str, Json]

    def __repr__(self) -> str:
        report = self.report
        return f"Free columns: {report['free']}\n{report['loss']} loss: {number(report['loss_value'])}"
