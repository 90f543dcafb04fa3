"""What the commands return, and how it is printed."""

from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from pith._frames import DataT
from pith._program import Json, fields, items, printable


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


class Coreset(Selection[DataT]):
    """Weighted rows that keep a model's posterior."""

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
        return "\n".join(map(printable, lines))


def describe(model: dict[str, Json]) -> list[str]:
    parameters = [fields(p) for p in items(model["coefficients"]) + items(model["extra_parameters"])]
    table = [["", "data", "sd", "coreset", "sd"]] if parameters else []
    for p in parameters:
        table.append([printable(str(p["name"])), *(number(value, ".4g") for value in fields(p["original"]).values())])
    width = max((len(row[0]) for row in table), default=0)
    scope = "this model" if parameters else "the distribution that the draws came from"
    return [
        "",
        f"{model['model']} {model['formula']}".strip(),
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
