"""What each dtype means: numbers, truth values, labels, dates or vectors. Any other is refused."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

# The program would take "" for a gap, and a data frame has other marks for those.
EMPTY_LABEL = "(empty)"


@dataclass(frozen=True)
class Column:
    kind: Literal["numbers", "truth", "labels", "dates", "vectors"]
    values: pa.Array
    """Labels and dates are text."""
    levels: list[str] | None = None
    """A category's own order."""
    ordered: bool = False
    """Whether that order is a ranking."""
    plain: bool = False
    """Whether statsmodels and bambi read the dtype as it is meant here."""


class UnclearColumn(ValueError):
    def __init__(self, name: str, contents: object, advice: str = "convert it to numbers or to a category") -> None:
        super().__init__(f'the column "{name}" holds {contents}, which has no clear meaning here; {advice}')


def convert(name: str, series: object) -> Column:
    if nw.dependencies.is_pandas_series(series):
        return from_pandas(name, series)
    if nw.dependencies.is_polars_series(series):
        return from_polars(name, series)
    if isinstance(series, pa.ChunkedArray):
        return from_arrow(name, series.combine_chunks())
    return from_values(name, series if isinstance(series, np.ma.MaskedArray) else np.asarray(series))


def from_pandas(name: str, series: "pd.Series") -> Column:
    import pandas as pd

    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        return replace(from_pandas(name, series.sparse.to_dense()), plain=False)
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return replace(from_pandas(name, series.astype("category").cat.as_ordered()), plain=False)
    if isinstance(dtype, pd.CategoricalDtype):
        codes, levels = series.cat.codes.to_numpy(), [str(level) or EMPTY_LABEL for level in dtype.categories]
        if len(set(levels)) < len(levels):
            raise UnclearColumn(name, "two categories that are spelt alike", "rename one")
        # bambi sorts the levels, unless they are ordered.
        plain = levels == list(dtype.categories) and (dtype.ordered or levels == sorted(levels))
        labels = pa.array(levels, pa.large_string()).take(pa.array(codes, mask=codes < 0))
        return Column("labels", labels, levels, bool(dtype.ordered), plain)
    column = from_values(name, series)
    return column if isinstance(dtype, np.dtype) or dtype == "str" else Column(column.kind, column.values)


def from_polars(name: str, series: "pl.Series") -> Column:
    import polars as pl

    dtype = series.dtype
    if dtype == pl.Object:
        raise UnclearColumn(name, "Python objects")
    if isinstance(dtype, pl.Enum):
        levels = [level or EMPTY_LABEL for level in dtype.categories]
        return Column("labels", from_polars(name, series.cast(pl.String)).values, levels, ordered=True)
    if dtype == pl.Categorical:  # Its order is an accident of how it was made.
        return Column("labels", from_polars(name, series.cast(pl.String)).values)
    if str(dtype).endswith("Int128"):  # Arrow has no such type.
        if (narrow := series.cast(pl.Int64, strict=False)).null_count() > series.null_count():
            raise UnclearColumn(name, "integers of over 64 bits", "cast it to Float64 or to String")
        series = narrow
    return from_arrow(name, series.to_arrow())


def from_values(name: str, values: "pd.Series | np.typing.NDArray[np.generic]") -> Column:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "f":  # Arrow lacks the narrowest and the widest.
        values = values if values.dtype == np.float64 else values.astype(np.float64)
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        raise UnclearColumn(
            name, "objects of mixed or unknown types" if values.dtype == object else values.dtype
        ) from None
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    if values.dtype != object:
        return from_arrow(name, array)
    # statsmodels would make a category of these, and arithmetic would not.
    if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
        raise UnclearColumn(name, "numbers of the dtype object")
    column = from_arrow(name, array)
    return column if column.kind == "labels" else Column(column.kind, column.values)


def from_arrow(name: str, array: pa.Array) -> Column:
    kind, types = array.type, pa.types
    if types.is_integer(kind):  # They stay whole, so that long codes of groups stay apart.
        return Column("numbers", array, plain=kind == pa.int64())
    if types.is_float16(kind):
        return Column("numbers", pa.array(array.to_numpy(zero_copy_only=False).astype(np.float64)))
    if types.is_floating(kind) or types.is_decimal(kind):
        return Column("numbers", array.cast(pa.float64()), plain=kind == pa.float64())
    if types.is_boolean(kind):
        return Column("truth", array, plain=True)
    if str(kind) in ("string", "large_string", "string_view"):
        labels = array.cast(pa.large_string())
        if pc.any(empty := pc.equal(labels, "")).as_py():
            return Column("labels", pc.if_else(empty, EMPTY_LABEL, labels))
        return Column("labels", labels, plain=True)
    if types.is_dictionary(kind):
        order = from_arrow(name, array.dictionary.cast(pa.large_string())).values
        return Column("labels", order.take(array.indices), order.drop_null().to_pylist(), kind.ordered)
    if types.is_date(kind) or types.is_timestamp(kind):
        clock = pc.local_timestamp(array) if types.is_timestamp(kind) and kind.tz else array
        # A time is spelt in the same way whatever its unit.
        text = pc.replace_substring_regex(clock.cast(pa.large_string()), r"( 00:00:00)?(\.0+)?$", "")
        return Column("dates", pc.replace_substring_regex(text, r"(\.\d*[1-9])0+$", r"\1"))
    if types.is_duration(kind):
        raise UnclearColumn(name, "durations", "state a unit, by dividing it by a duration such as a day")
    is_list = types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind)
    if is_list and types.is_floating(kind.value_type):
        return Column("vectors", array)
    raise UnclearColumn(name, kind)
