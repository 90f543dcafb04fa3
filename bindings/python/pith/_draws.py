"""Log-likelihoods at posterior draws."""

from collections.abc import Mapping
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

# ArviZ's names for the dimensions that run over draws. az.extract stacks the first two into the third.
DRAW_DIMENSIONS = ("chain", "draw", "sample", "__sample__")


class InferenceData(Protocol):
    """What ArviZ and PyMC return."""

    @property
    def log_likelihood(self) -> Mapping[str, ArrayLike]: ...


LogLik = ArrayLike | Mapping[str, ArrayLike] | InferenceData


def draws(log_lik: LogLik, name: str | None) -> NDArray[np.float64]:
    """Return draws by rows, or chains by draws by rows."""
    if hasattr(log_lik, "posterior") and not hasattr(log_lik, "log_likelihood"):
        raise ValueError("log_lik has no log_likelihood group; in PyMC, call pm.compute_log_likelihood first")
    values = getattr(log_lik, "log_likelihood", log_lik)
    if hasattr(values, "keys") and not hasattr(values, "shape"):
        variables = dict(values.items())  # type: ignore[union-attr]
        if name not in variables and (name is not None or len(variables) != 1):
            raise ValueError(f"log_lik_name must be one of {list(variables)}")
        values = variables[name or next(iter(variables))]
    elif name is not None:
        raise ValueError("log_lik_name picks among variables, but log_lik is a single array")
    array = np.asarray(values, dtype=np.float64)
    dimensions = list(getattr(values, "dims", ()))
    if not dimensions:
        return array
    order = [dimensions.index(dimension) for dimension in DRAW_DIMENSIONS if dimension in dimensions]
    rows = [axis for axis in range(array.ndim) if axis not in order]
    if len(rows) != 1 or not order:
        raise ValueError(f"log_lik has the dimensions {dimensions}, but needs draw or sample, and one for the rows")
    return np.ascontiguousarray(array.transpose(order + rows))
