"""The three commands."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pith import _frames as frames
from pith._frames import Data, DataT, InferenceData
from pith._program import Json, Option, flags, run
from pith._results import Coreset, Prototypes, Selection, SparseTable


def coreset(
    data: DataT,
    formula: str | Sequence[str] | None = None,
    *,
    size: int | Literal["auto"],
    model: str | Sequence[str] | None = None,
    group: str | Sequence[str] | None = None,
    log_lik: ArrayLike | InferenceData | None = None,
    log_lik_name: str | None = None,
    **options: Option,
) -> Coreset[DataT]:
    """Choose a few weighted rows whose posterior is nearly that of all.

    Give a formula, as in R, and the model's family; several formulas share one coreset. Or give log_lik: each row's
    log-likelihood at posterior draws, as (chains by) draws by rows, or as an InferenceData. Each group keeps its share
    of the rows and its total weight.
    """
    arguments = [f"--formula={text}" for text in ([formula] if isinstance(formula, str) else formula or [])]
    with TemporaryDirectory(prefix="pith-") as name:
        folder = Path(name)
        if log_lik is not None:
            np.save(folder / "log_lik.npy", frames.draws(log_lik, log_lik_name))
            options["log_lik"] = folder / "log_lik.npy"
        options |= {"size": size, "model": model, "group": group}
        report, columns = execute("coreset", data, folder, options, arguments)
    return Coreset(**vars(select(data, columns, report)))


def prototypes(
    data: DataT,
    *,
    size: int,
    group: str | Sequence[str] | None = None,
    keep: Prototypes[DataT] | None = None,
    test: Data | None = None,
    **options: Option,
) -> Prototypes[DataT]:
    """Choose a few weighted rows whose distribution is nearly that of all.

    keep extends an earlier selection from the same data. test is a frame on which to score the nearest one's label.
    """
    with TemporaryDirectory(prefix="pith-") as name:
        folder = Path(name)
        if keep is not None:
            np.savetxt(folder / "keep.csv", keep.rows + 1, fmt="%d", header=".row", comments="")
            options["keep"] = folder / "keep.csv"
        if test is not None:
            frames.write(test, folder / "test.parquet")
            options["test"] = folder / "test.parquet"
        report, columns = execute("prototypes", data, folder, options | {"size": size, "group": group})
    return Prototypes(**vars(select(data, columns, report)))


def sparsify(data: DataT, *, size: int, **options: Option) -> SparseTable[DataT]:
    """Find the nearest distribution in which only size columns vary, and the others keep their usual level."""
    with TemporaryDirectory(prefix="pith-") as name:
        report, columns = execute("sparsify", data, Path(name), options | {"size": size})
    weights = np.array(columns.pop(".probability"), dtype=np.float64)
    return SparseTable(frames.like(data, columns), weights, report)


def execute(
    command: str, data: Data, folder: Path, options: dict[str, Option], arguments: Sequence[str] = ()
) -> tuple[dict[str, Json], dict[str, list[str]]]:
    """Return the report, and the columns of the output."""
    source, output = folder / "data.parquet", folder / "result.csv"
    labelled, orders = frames.write(data, source)
    coded = options.get("categorical") or []
    options["categorical"] = [*labelled, *(coded if isinstance(coded, list | tuple) else [str(coded)])] or None
    if command == "coreset":
        arguments = [*orders, *arguments]
    report = run([command, str(source), *arguments, *flags(options), "--raw", f"--output={output}"], folder)
    with output.open(encoding="utf-8-sig", newline="") as file:
        return report, {column[0]: list(column[1:]) for column in zip(*csv.reader(file), strict=True)}


def select(data: DataT, columns: Mapping[str, Sequence[str]], report: dict[str, Json]) -> Selection[DataT]:
    rows = np.array(columns[".row"], dtype=np.int64) - 1
    return Selection(frames.take(data, rows), np.array(columns[".weight"], dtype=np.float64), rows, report)
