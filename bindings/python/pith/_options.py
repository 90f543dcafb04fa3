"""Keyword arguments, as the program's flags."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol, TypeAlias

from numpy.typing import ArrayLike

Option: TypeAlias = Path | ArrayLike | Iterable[object] | Mapping[str, object] | None

COMMAND_LINE_ONLY = ("output", "json", "emit", "slurm", "help")

# Each of statsmodels' families, with the one link that pith has for it.
FAMILIES = {
    ("Gaussian", "identity"): "linear",
    ("Binomial", "logit"): "logistic",
    ("Poisson", "log"): "poisson",
    ("Gamma", "log"): "gamma",
}


class Family(Protocol):
    """One of statsmodels.api.families."""

    @property
    def link(self) -> object: ...


def model_name(model: object, formula: str) -> str:
    if isinstance(model, str):
        return model
    family, link = type(model).__name__, type(getattr(model, "link", None)).__name__.lower()
    if (family, link) not in FAMILIES:
        known = ", ".join(f"{name} ({link})" for name, link in FAMILIES)
        raise ValueError(f"model is {family} ({link}), but must be a name, or one of statsmodels' {known}")
    return "binomial" if family == "Binomial" and formula.startswith("cbind(") else FAMILIES[family, link]


def listed(value: object) -> list[object]:
    """Take one name or several, in any container."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def csv_line(fields: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL, lineterminator="").writerow(fields)
    return line.getvalue()


def orders(levels: object) -> dict[str, list[str]]:
    """Take a mapping from columns to their levels, or the flag's text."""
    if isinstance(levels, Mapping):
        return {str(name): [str(level) for level in listed(order)] for name, order in levels.items()}
    lines = (str(line).partition("=") for line in listed(levels))
    return {name: next(csv.reader([order])) for name, _, order in lines}


def flags(options: Mapping[str, object]) -> list[str]:
    """Write each option as one argument, so that no value can be taken for a flag."""
    arguments = []
    for name, value in options.items():
        if name in COMMAND_LINE_ONLY:
            raise TypeError(f"{name} belongs to the command line only")
        if isinstance(value, Mapping):
            value = [f"{label}={count}" for label, count in value.items()]
        if isinstance(value, Iterable) and not isinstance(value, str):
            value = csv_line(value)
        if value is not None:
            arguments.append(f"--{name.replace('_', '-')}={value}")
    return arguments
