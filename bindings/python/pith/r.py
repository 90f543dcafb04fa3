"""R's functions, as statsmodels and bambi call them when they read Coreset.formula.

None takes a constant from the rows that it is given, so a coreset gets the design of all the data.
"""

import builtins
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from pith._bases import Floats, b_splines, natural_splines, orthonormal_polynomials
from pith._columns import convert

if TYPE_CHECKING:
    import pandas as pd

Truths: TypeAlias = NDArray[np.bool_]
Constant: TypeAlias = str | float

_TRUTHS = {"TRUE": 1.0, "True": 1.0, "true": 1.0, "T": 1.0, "FALSE": 0.0, "False": 0.0, "false": 0.0, "F": 0.0}
_DAY = np.timedelta64(1, "D")


def _values(x: ArrayLike) -> pa.Array:
    return convert("x", [x] if np.isscalar(x) else x).values


def as_numeric(x: ArrayLike) -> Floats:
    """Return floats. A truth value is 0 or 1, and a date is in days since 1970."""
    values = _values(x)
    if not pa.types.is_large_string(values.type):
        return np.array(values.cast(pa.float64(), safe=False), dtype=np.float64)
    coded = values.dictionary_encode()
    labels = coded.dictionary.to_pylist()
    numbers = [
        _TRUTHS[text] if text in _TRUTHS else (np.datetime64(text) - np.datetime64(0, "D")) / _DAY for text in labels
    ]
    return np.array(pa.array(numbers, pa.float64()).take(coded.indices), dtype=np.float64)


def _meaning(label: object) -> object:
    """Let 1, "1" and "1.0" match, as "TRUE" and True do."""
    try:
        return _TRUTHS[str(label)] if str(label) in _TRUTHS else float(str(label))
    except ValueError:
        return label


def _positions(x: ArrayLike, levels: Sequence[Constant]) -> NDArray[np.int64]:
    """Return each value's position among the levels, or -1."""
    coded = _values(x).dictionary_encode()
    exact = {str(level): i for i, level in enumerate(levels)}
    alike = {_meaning(level): i for i, level in enumerate(levels)}
    found = [exact.get(str(label), -1) for label in coded.dictionary.to_pylist()]
    if not pa.types.is_large_string(coded.dictionary.type):  # In text, 007 and 7 differ.
        found = [
            i if i >= 0 else alike.get(_meaning(v), -1)
            for i, v in zip(found, coded.dictionary.to_pylist(), strict=True)
        ]
    return np.array(pa.array(found, pa.int64()).take(coded.indices).fill_null(-1), dtype=np.int64)


def factor(x: ArrayLike, levels: Sequence[Constant] | None = None) -> "pd.Categorical":
    import pandas as pd

    if levels is None:
        levels = sorted(_values(x).drop_null().unique().to_pylist())
    # bambi sorts the levels, unless they are ordered.
    return pd.Categorical.from_codes(_positions(x, levels), levels, ordered=True)


def c(*items: Constant | Sequence[Constant]) -> Sequence[Constant]:
    return [one for item in items for one in _several(item)]


def _several(item: Constant | Sequence[Constant]) -> Sequence[Constant]:
    return [item] if isinstance(item, str | int | float) else item


def list(**parts: object) -> Mapping[str, object]:
    return parts


def seq(first: float, last: float) -> Sequence[float]:
    return [first + step * (1 if last > first else -1) for step in range(int(builtins.abs(last - first)) + 1)]


def I(x: ArrayLike) -> ArrayLike:  # noqa: E743
    return x


def as_series(x: ArrayLike) -> "pd.Series":
    """bambi's offset takes nothing else."""
    import pandas as pd

    return pd.Series(as_numeric(x))


def cbind(successes: ArrayLike, failures: ArrayLike) -> Floats:
    return np.column_stack([as_numeric(successes), as_numeric(failures)])


def is_na(x: ArrayLike) -> Truths:
    return np.array(_values(x).is_null(nan_is_null=True), dtype=np.bool_)


def isin(x: ArrayLike, levels: Constant | Sequence[Constant]) -> Truths:
    return _positions(x, _several(levels)) >= 0


def eq(a: ArrayLike, b: ArrayLike) -> Truths:
    x, other = (b, a) if isinstance(a, str) else (a, b)
    return isin(x, other) if isinstance(other, str) else np.equal(as_numeric(x), as_numeric(other))


def ne(a: ArrayLike, b: ArrayLike) -> Truths:
    return ~eq(a, b)


def ifelse(test: ArrayLike, yes: ArrayLike, no: ArrayLike) -> NDArray[np.generic]:
    is_text = any(pa.types.is_large_string(_values(x).type) for x in (yes, no))
    sides = [np.array(_values(x).cast(pa.string())) if is_text else as_numeric(x) for x in (yes, no)]
    return np.where(as_numeric(test) != 0, sides[0], sides[1])


def _of_numbers(function: Callable[..., ArrayLike]) -> Callable[..., NDArray[np.generic]]:
    def apply(*arguments: ArrayLike, **named: ArrayLike) -> NDArray[np.generic]:
        # A branch that ifelse does not take may be undefined.
        with np.errstate(all="ignore"):
            return np.asarray(function(*map(as_numeric, arguments), **{k: as_numeric(v) for k, v in named.items()}))

    return apply


def _round(x: Floats, digits: Floats | int = 0) -> Floats:
    """Take the nearer of the two candidates as doubles, or else the even one."""
    unit = 10.0 ** np.round(digits)
    below = np.floor(x * unit)
    low, high = below / unit, np.ceil(x * unit) / unit
    return np.where((x - low < high - x) | ((x - low == high - x) & (below % 2 == 0)), low, high)


log = _of_numbers(lambda x, base=np.e: np.log(x) / np.log(base))
log2, log10, log1p, exp, sqrt = map(_of_numbers, (np.log2, np.log10, np.log1p, np.exp, np.sqrt))
abs, sin, cos = map(_of_numbers, (np.abs, np.sin, np.cos))
round = _of_numbers(_round)
floor, ceiling, as_integer, as_Date = map(_of_numbers, (np.floor, np.ceil, np.trunc, np.floor))
pmin, pmax = _of_numbers(lambda x, y: np.minimum(x, y)), _of_numbers(lambda x, y: np.maximum(x, y))
lt, gt, le, ge = map(_of_numbers, (np.less, np.greater, np.less_equal, np.greater_equal))
and_, or_, not_ = map(_of_numbers, (np.logical_and, np.logical_or, np.logical_not))
sub, mod, floordiv = map(_of_numbers, (np.subtract, np.mod, np.floor_divide))


def scale(x: ArrayLike, center: float, scale: float) -> Floats:
    if center is True or scale is True:
        raise ValueError("scale needs the numbers that all the data gave")
    return (as_numeric(x) - center) / (scale or 1)


def poly(
    x: ArrayLike, degree: int = 1, raw: bool = False, coefs: Mapping[str, Sequence[float]] | None = None
) -> Floats:
    if raw:
        return np.column_stack([as_numeric(x) ** power for power in range(1, degree + 1)])
    if coefs is None:
        raise ValueError("poly needs the coefs that all the data gave")
    return orthonormal_polynomials(as_numeric(x), np.atleast_1d(coefs["alpha"]).tolist(), coefs["norm2"])


def ns(x: ArrayLike, *, knots: Sequence[float] = (), Boundary_knots: Sequence[float]) -> Floats:
    return natural_splines(as_numeric(x), knots, Boundary_knots)


def bs(x: ArrayLike, *, knots: Sequence[float] = (), degree: int = 3, Boundary_knots: Sequence[float]) -> Floats:
    return b_splines(as_numeric(x), knots, Boundary_knots, degree)[:, 1:]
