"""Each dtype has the meaning that its plain form has in statsmodels, or is refused by name."""

import datetime
import decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pith

# Every column is made from these, and stands for them as numbers or as levels.
CODES = np.random.default_rng(2).integers(1, 5, 600)
GAPS = np.arange(600) % 9 == 0
K, P = pd.Series(CODES), pl.Series(CODES)
DAYS = pd.Timestamp("2021-01-30") + pd.to_timedelta(K, "D")
WORDS = K.map({1: "a", 2: "b", 3: "c", 4: "d"})
BACKWARDS = K.map({1: "z", 2: "y", 3: "x", 4: "w"})
WIDTHS = [f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]


def arrow(series, kind):
    return pd.Series(pa.array(series).cast(kind), dtype=pd.ArrowDtype(kind))


def polars(values, dtype=None):
    series = pl.Series(list(values))
    return series if dtype is None else series.cast(dtype)


NUMBERS = {
    **{name.lower(): K.astype(name.lower()) for name in WIDTHS},
    **{name: K.astype(name) for name in ("float16", "float32", "float64", "longdouble")},
    **{f"{name} with gaps": K.astype(name).mask(GAPS) for name in [*WIDTHS, "Float32", "Float64", "float64"]},
    "sparse": K.astype(pd.SparseDtype(int, 1)),
    "sparse with gaps": K.mask(GAPS).astype(pd.SparseDtype(float)),
    "Decimal": K.map(decimal.Decimal),
    "arrow integers": arrow(K, pa.int16()),
    "arrow floats": arrow(K, pa.float32()),
    "arrow decimals": arrow(K, pa.decimal128(24, 2)),
    **{
        f"polars {name}": P.cast(getattr(pl, name))
        for name in [*WIDTHS, "Int128", "UInt128", "Float16", "Float32", "Float64"]
        if hasattr(pl, name)
    },
    "polars Decimal": P.cast(pl.Decimal(10, 2)),
    "polars NaN with gaps": pl.Series(K.mask(GAPS).to_numpy()),
    "polars null with gaps": pl.Series(K.mask(GAPS).to_numpy(), nan_to_null=True).cast(pl.Int32),
}
LEVELS = {
    "text": WORDS,
    "object": WORDS.astype(object),
    "object with gaps": WORDS.astype(object).mask(GAPS),
    "string with gaps": WORDS.astype("string[python]").mask(GAPS),
    "string[pyarrow]": WORDS.astype("string[pyarrow]"),
    "numerals": K.map({1: "2", 2: "007", 3: "7.5", 4: "10"}),
    "awkward text": K.map({1: "", 2: 'NA"\\', 3: "a\nb", 4: "é, ~"}),
    "category": WORDS.astype("category"),
    "category in its own order": BACKWARDS.astype(pd.CategoricalDtype(list("zyxw"))),
    "category with unused levels": BACKWARDS.astype(pd.CategoricalDtype(list("_zy-xw"), ordered=True)),
    "category of numbers with gaps": K.astype("category").mask(GAPS),
    "category of dates": DAYS.astype("category"),
    "cut": pd.cut(K * 4, [0, 5, 9, 13, 17]),
    "interval": pd.Series(pd.arrays.IntervalArray.from_arrays(K * 4, K * 4 + 1)),
    "period": DAYS.dt.to_period("D"),
    "datetime with gaps": DAYS.mask(GAPS),
    "datetime in seconds": DAYS.astype("datetime64[s]") + pd.Timedelta(hours=3),
    "datetime with a zone": DAYS.dt.tz_localize("Asia/Tokyo"),
    "date": DAYS.dt.date,
    "arrow text": arrow(WORDS, pa.string()),
    "arrow date": arrow(DAYS, pa.date32()),
    "arrow dictionary": arrow(WORDS, pa.dictionary(pa.int32(), pa.string())),
    "polars String": polars(WORDS),
    "polars Categorical": polars(WORDS, pl.Categorical),
    "polars Enum": polars(BACKWARDS, pl.Enum(list("_zyxw"))),
    "polars Date": polars(DAYS.dt.date),
    "polars Datetime": pl.from_pandas(DAYS + pd.Timedelta(milliseconds=500)),
    "polars Datetime with a zone": pl.from_pandas(DAYS).dt.replace_time_zone("Asia/Tokyo"),
}
TRUTHS = {
    "bool": K > 2,
    "boolean with gaps": (K > 2).astype("boolean").mask(GAPS),
    "object bool with gaps": (K > 2).astype(object).mask(GAPS),
    "sparse bool": (K > 2).astype(pd.SparseDtype(bool)),
    "arrow bool": arrow(K > 2, pa.bool_()),
    "polars Boolean": P > 2,
}
REFUSED = {
    "timedelta": pd.to_timedelta(K, "D"),
    "object timedelta": pd.Series([datetime.timedelta(1)] * 600, dtype=object),
    "complex": K.astype(complex),
    "bytes": WORDS.map(str.encode),
    "Latin-1": pd.Series(["\udce9", "e"] * 300, dtype=object),
    "time": DAYS.dt.time,
    "object numbers": K.astype(object),
    "long integers": pd.Series([2**100] * 600, dtype=object),
    "mixed": pd.Series([1, "a", datetime.date(2024, 1, 1)] * 200),
    "categories spelt alike": pd.Series([1, "1"] * 300).astype("category"),
    "lists": K.map(lambda k: [k]),
    "vectors": K.map(lambda k: [k / 2]),
    "dicts": K.map(lambda k: {"k": k}),
    "objects": K.map(lambda _: object()),
    "nothing": pd.Series([None] * 600),
    "arrow duration": arrow(K, pa.duration("s")),
    "polars Duration": P.cast(pl.Duration),
    "polars Time": P.cast(pl.Time),
    "polars Binary": polars(WORDS, pl.Binary),
    "polars List": pl.Series([[1]] * 600),
    "polars Array": pl.Series([[1.0, 2.0]] * 600, dtype=pl.Array(pl.Float64, 2)),
    "polars Struct": pl.Series([{"k": 1}] * 600),
    "polars Object": pl.Series([object()] * 600, dtype=pl.Object),
    "polars Null": pl.Series([None] * 600),
}
if hasattr(pl, "Int128"):
    REFUSED["polars long Int128"] = pl.Series([2**100] * 600, dtype=pl.Int128)


def beside(data, column):
    """Return the data in the column's library, with the column as v."""
    return pl.from_pandas(data).with_columns(v=column) if isinstance(column, pl.Series) else data.assign(v=column)


def plain(data, name, values):
    return data.assign(v=values.mask(GAPS) if "gaps" in name else values)


@pytest.mark.parametrize("name", NUMBERS)
def test_numbers(check, data, name):
    # The power overflows a small integer.
    check(beside(data, NUMBERS[name]), "y ~ x*v + I(-v^4)", plain(data, name, K * 1.0), "y ~ x*v + I(-v**4)")


@pytest.mark.parametrize("name", LEVELS)
def test_levels(check, data, name):
    data["y"] += K
    small = check(beside(data, LEVELS[name]), "y ~ x + v", plain(data, name, WORDS), "y ~ x + v")
    if name != "arrow dictionary":  # Its order is that of appearance.
        assert [c["original"]["data_mode"] for c in small.report["coefficients"][2:]] == pytest.approx(
            [1, 2, 3], abs=0.4
        )


@pytest.mark.parametrize("name", TRUTHS)
def test_truth_values(check, data, name):
    reference = plain(data, name, (K > 2) * 1.0)
    check(beside(data, TRUTHS[name]), "y ~ v + I((v + v)*x)", reference, "y ~ v + I(2*v*x)")


@pytest.mark.parametrize("name", REFUSED)
def test_the_unclear_is_refused_by_name(data, name):
    with pytest.raises(ValueError, match=r'^the column "v" holds'):
        pith.coreset(beside(data, REFUSED[name]), "y ~ x + v", model="linear", size=50)


@pytest.mark.parametrize("kind", ["f2", ">f8", "i1", "u8", "?", "U1", "M8[D]", "S1", "m8[s]", "c16"])
def test_an_arrays_fields(data, kind):
    values = CODES % 2
    records = np.rec.fromarrays([data["y"] + 3 * values, values.astype(kind)], names=["y", "v"])
    if kind in ("S1", "m8[s]", "c16"):
        with pytest.raises(ValueError, match=r'^the column "v" holds'):
            pith.coreset(records, "y ~ v", model="linear", size=50)
    else:
        fit = pith.coreset(records, "y ~ v", model="linear", size=50).coefficients
        assert fit["estimate"][1] == pytest.approx(np.polyfit(values, records["y"], 1)[0], abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_unused_columns_change_nothing(data, seed):
    rng = np.random.default_rng(seed)
    hard = [
        pd.Series([f"{i:0300}" for i in range(600)], dtype="category"),
        pd.Series(["x" * 200_000] * 600, dtype=object),
    ]
    columns = [
        c for c in [*(NUMBERS | LEVELS | TRUTHS | REFUSED).values(), *hard] if isinstance(c, pl.Series) == seed % 2
    ]
    names = ["log", "I", "X", "ns", "", "1", "x ".upper() * 2, *(f"unused {i}" for i in range(len(columns)))]
    narrow = pl.from_pandas(data) if seed % 2 else data
    wide = narrow.clone() if seed % 2 else narrow.copy()
    for name, i in zip(names, rng.permutation(len(columns)), strict=False):
        place = int(rng.integers(len(wide.columns) + 1))
        if seed % 2:
            wide.insert_column(place, columns[i].alias(name or "blank"))
        else:
            wide.insert(place, name if rng.random() < 0.9 else "twice", columns[i], allow_duplicates=True)

    for command in (
        lambda d: pith.coreset(d, "y ~ log(z) + I(x^2) + ns(k, 2)", model="linear", group="g", size=60, seed=seed),
        lambda d: pith.prototypes(d, features=["x", "g"], size=8, seed=seed),
        lambda d: pith.sparsify(d, columns=["g", "o"], size=1),
    ):
        got, want = command(wide), command(narrow)
        assert got.report | {"seconds": 0} == want.report | {"seconds": 0}
        assert list(got.weights) == list(want.weights)
        assert list(got.data["g"]) == list(want.data["g"])
