"""Data frames and arrays, on their way to the program and back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias, TypeVar, cast

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from narwhals.typing import IntoDataFrame
from numpy.typing import ArrayLike, NDArray

from pith._program import csv_line

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = IntoDataFrame | NDArray[np.generic]
DataT = TypeVar("DataT", bound=Data)

# No model can use a category with more levels, and their list would not fit on a command line.
MOST_LEVELS = 2000


class InferenceData(Protocol):
    """What ArviZ and PyMC return."""

    @property
    def log_likelihood(self) -> Mapping[str, ArrayLike]: ...


def from_pandas(series: "pd.Series") -> pa.Array:
    if series.dtype == "category":
        codes, labels = series.cat.codes.to_numpy(), [str(label) for label in series.cat.categories]
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), pa.array(labels, "string"), ordered=True)
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # Objects of mixed types are labels.
        return pa.array(series.astype("string"))


def to_arrow(data: Data) -> pa.Table:
    """An array's columns are x1, x2 …, unless it has named fields."""
    if isinstance(data, np.ndarray):
        if data.dtype.names:
            records = cast(NDArray[np.void], data)
            return pa.table({name: records[name] for name in data.dtype.names})
        if data.ndim != 2:
            raise ValueError(f"an array needs rows and columns, but this has the shape {data.shape}")
        return pa.table({f"x{j + 1}": data[:, j] for j in range(data.shape[1])})
    if nw.dependencies.is_pandas_dataframe(data):
        names = [str(name) for name in data.columns]
        if len(set(names)) < len(names):
            raise ValueError("two columns have the same name")
        return pa.table([from_pandas(series) for _, series in data.items()], names)
    return nw.from_native(data, eager_only=True).to_arrow()


def write(data: Data, path: Path) -> tuple[list[str], list[str]]:
    """Save the data. Return the columns that hold labels, and the flags that keep their levels in order."""
    table, labelled, orders = to_arrow(data), [], []
    for i, field in enumerate(table.schema):
        if pa.types.is_dictionary(field.type):
            levels = table[i].combine_chunks().dictionary.cast("string").to_pylist()
            if field.type.ordered and 0 < len(levels) <= MOST_LEVELS:
                orders.append("--levels=" + csv_line([field.name + "=", *levels]))
        elif field.type not in (pa.string(), pa.large_string(), pa.string_view()):
            continue
        table = table.set_column(i, field.name, table[i].cast("large_string"))
        labelled.append(field.name)
    pq.write_table(table, path, compression="none", use_dictionary=labelled, write_statistics=False)
    return labelled, orders


def take(data: DataT, rows: NDArray[np.int64]) -> DataT:
    if isinstance(data, np.ndarray):
        return cast(DataT, data[rows])
    if nw.dependencies.is_pandas_dataframe(data):
        return cast(DataT, data.take(rows))
    return cast(DataT, nw.from_native(data, eager_only=True)[rows].to_native())


def like(data: DataT, columns: Mapping[str, Sequence[str]]) -> DataT:
    """Return some labels in the kind of container that the data came in."""
    if isinstance(data, np.ndarray):
        return cast(DataT, np.array(list(columns.values())).T)
    if nw.dependencies.is_pandas_dataframe(data):
        return cast(DataT, type(data)(columns))
    return cast(DataT, nw.from_dict(columns, backend=nw.get_native_namespace(data)).to_native())


def draws(log_lik: ArrayLike | InferenceData, name: str | None) -> NDArray[np.float64]:
    """Return draws by rows, or chains by draws by rows."""
    group = getattr(log_lik, "log_likelihood", None)
    if group is None and hasattr(log_lik, "posterior"):
        raise ValueError("log_lik has no log_likelihood group; in PyMC, call pm.compute_log_likelihood first")
    if group is not None:
        names = list(group.keys())
        if name not in names and (name is not None or len(names) != 1):
            raise ValueError(f"log_lik_name must be one of {names}")
        log_lik = group[name or names[0]]
    return np.asarray(log_lik, dtype=np.float64)
