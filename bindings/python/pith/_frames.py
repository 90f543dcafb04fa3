"""Data frames and arrays, on their way to the program and back."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from narwhals.typing import IntoDataFrame
from numpy.typing import NDArray

from pith._columns import Column, convert

Data: TypeAlias = IntoDataFrame | NDArray[np.generic]
DataT = TypeVar("DataT", bound=Data)


class Frame:
    """The caller's data, of which a column is touched only when it is asked for."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.labels: list[object]
        """The caller's own names. An array's are x1, x2 …, unless it has named fields."""
        if isinstance(data, np.ndarray):
            if data.ndim != (1 if data.dtype.names else 2):
                raise ValueError(f"an array needs rows and columns, but this has the shape {data.shape}")
            self.labels = list(data.dtype.names or (f"x{j + 1}" for j in range(data.shape[1])))
            self.rows = len(data)
        elif nw.dependencies.is_pandas_dataframe(data):
            self.labels, self.rows = list(data.columns), len(data)
        else:
            frame = nw.from_native(data, eager_only=True)
            self.labels, self.rows = list(frame.columns), len(frame)

        # The program tidies names in this way. It needs them to differ, though the unused need not.
        tidy = [unicodedata.normalize("NFC", " ".join(str(label).split())) for label in self.labels]
        self.counts = Counter(tidy)
        self.places: dict[str, int] = {}
        for place, name in enumerate(tidy):
            self.places[name if name and name not in self.places else f"(column {place + 1})"] = place

    def column(self, name: str) -> Column:
        data, place = self.data, self.places[name]
        if self.counts[name] != 1:
            raise ValueError(f'column {place + 1} needs a name of its own, and has "{self.labels[place]}"')
        if isinstance(data, np.ndarray):
            fields = data.dtype.names
            return convert(name, cast(NDArray[np.void], data)[fields[place]] if fields else data[:, place])
        if nw.dependencies.is_pandas_dataframe(data):
            return convert(name, data.iloc[:, place])
        return convert(name, nw.from_native(data, eager_only=True).get_column(str(self.labels[place])).to_native())

    def vector(self, name: str, values: object) -> Column:
        """Return an argument that has a number for each row."""
        if np.ndim(cast(Sequence[float], values)) != 1 or len(cast(Sequence[float], values)) != self.rows:
            raise ValueError(f"{name} must be a column's name, or a number for each of the {self.rows} rows")
        is_indexed = nw.dependencies.is_pandas_series(values) and nw.dependencies.is_pandas_dataframe(self.data)
        if is_indexed and not values.index.equals(self.data.index):  # type: ignore[attr-defined,union-attr]
            raise ValueError(f"{name} has another index than the data; reindex it, or give its to_numpy()")
        column = convert(name, values)
        if column.kind != "numbers":
            raise ValueError(f"{name} must be numbers, not {column.kind}")
        return column

    def in_order(self, names: Iterable[str]) -> list[str]:
        return sorted(set(names), key=self.places.__getitem__)


def write(columns: Mapping[str, Column], rows: int, path: Path) -> None:
    # Draws need no column, but a table needs one.
    table = pa.table({name: column.values for name, column in columns.items()} or {".row": np.arange(rows)})
    text = [name for name, column in columns.items() if column.kind in ("labels", "dates")]
    pq.write_table(table, path, compression="none", use_dictionary=text, write_statistics=False)


def take(data: DataT, rows: NDArray[np.int64]) -> DataT:
    if isinstance(data, np.ndarray):
        return cast(DataT, data[rows])
    if nw.dependencies.is_pandas_dataframe(data):
        return cast(DataT, data.take(rows))
    return cast(DataT, nw.from_native(data, eager_only=True)[rows].to_native())


def like(data: DataT, columns: Mapping[str, Sequence[object]]) -> DataT:
    """Return some labels in the kind of container that the data came in."""
    if isinstance(data, np.ndarray):
        return cast(DataT, np.array(list(columns.values())).T)
    if nw.dependencies.is_pandas_dataframe(data):
        return cast(DataT, type(data)(columns))
    return cast(DataT, nw.from_dict(columns, backend=nw.get_native_namespace(data)).to_native())


def named_rows(data: DataT, names: Sequence[str], columns: Mapping[str, Sequence[float]]) -> DataT:
    """Return a table of numbers. The names are its index in pandas, and otherwise a first column."""
    table: dict[str, Sequence[object]] = {"name": names, **columns}
    if isinstance(data, np.ndarray):
        return cast(DataT, np.rec.fromarrays([np.array(column) for column in table.values()], names=list(table)))
    frame = like(data, table)
    return cast(DataT, frame.set_index("name")) if nw.dependencies.is_pandas_dataframe(frame) else frame
