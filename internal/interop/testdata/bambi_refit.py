"""The manual's refit in bambi must give statsmodels' fit of all rows. The arguments are the page and the table."""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import pith  # noqa: F401  The formula calls it.

page, table = sys.argv[1:]
code = re.search(r"### bambi.*?```python\n(.*?)```", Path(page).read_text(encoding="utf-8"), re.DOTALL)[1]
assert "seed=1" in code
for seed in range(1, 11):
    exec(code.replace("seed=1", f"seed={seed}").replace('"visits.csv"', repr(table)), names := {})
    want = smf.ols(names["small"].formula, pd.read_csv(table)).fit()
    posterior = names["trace"].posterior
    terms = [posterior[name].to_numpy() for name in posterior if name != "sigma"]
    draws = np.hstack([term.reshape(term.shape[0] * term.shape[1], -1) for term in terms])
    # The two order their coefficients differently, so each is matched with the nearest.
    shifts = abs(draws.mean(axis=0)[:, None] - want.params.to_numpy()) / want.bse.to_numpy()
    nearest = shifts.argmin(axis=1)
    shift, spread = shifts.min(axis=1).max(), max(abs(draws.std(axis=0) / want.bse.to_numpy()[nearest] - 1))
    print(f"seed {seed}: off by {shift:.2f} standard errors, and the deviations by {spread:.0%}")
    assert sorted(nearest) == list(range(len(want.params))) and shift < 0.25 and spread < 0.15
