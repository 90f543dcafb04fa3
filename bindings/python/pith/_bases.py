"""Splines and polynomials with given constants. Their columns are those of R, and of the program."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


def b_splines(x: Floats, knots: Sequence[float], ends: Sequence[float], degree: int, derivative: int = 0) -> Floats:
    """Return a derivative of every B-spline, by the recurrence of Cox and de Boor. The outer pieces go on for ever."""
    inner = np.sort(knots)
    t = np.concatenate([[min(ends)] * (degree + 1), inner, [max(ends)] * (degree + 1)])
    basis = np.eye(len(t) - 1)[degree + np.searchsorted(inner, x, side="right")]
    for order in range(1, degree + 1):
        widths = t[order:] - t[:-order]
        scaled = basis / np.where(widths > 0, widths, np.inf)
        if order > degree - derivative:
            basis = order * (scaled[:, :-1] - scaled[:, 1:])
        else:
            basis = (x[:, None] - t[: -order - 1]) * scaled[:, :-1] + (t[order + 1 :] - x[:, None]) * scaled[:, 1:]
    return basis


def natural_splines(x: Floats, knots: Sequence[float], ends: Sequence[float]) -> Floats:
    """Return the cubic splines that are straight at both ends, and beyond them."""
    inside = np.clip(x, min(ends), max(ends))
    basis = b_splines(inside, knots, ends, 3) + (x - inside)[:, None] * b_splines(inside, knots, ends, 3, derivative=1)
    bends = b_splines(np.sort(ends).astype(np.float64), knots, ends, 3, derivative=2)
    mixtures = np.linalg.qr(bends[:, 1:].T, mode="complete").Q[:, 2:]
    return np.asarray(basis[:, 1:] @ mixtures, dtype=np.float64)


def orthonormal_polynomials(x: Floats, alpha: Sequence[float], norm2: Sequence[float]) -> Floats:
    monic = [np.zeros_like(x), np.ones_like(x)]
    for j, centre in enumerate(alpha):
        monic.append((x - centre) * monic[-1] - norm2[j + 1] / norm2[j] * monic[-2])
    return np.asarray(np.column_stack(monic[2:]) / np.sqrt(norm2[2:]), dtype=np.float64)
