# -*- coding: utf-8 -*-
# Linear regression on a coreset of 4 weighted rows, written by pith coreset.
# The weights were fitted to this model; for other columns or another likelihood, make a new coreset.
# The data are already coded, with the centres and scales of the whole table:
#   y     = ("y" - 4.166666666666667) / 2.6718699236468995
#   x[0]  = 1, for the intercept
#   x[1]  = ("x" - 3.125) / 1.9882467150733583
# They are in the .data.json file of the same name.

import json
from pathlib import Path

import numpy as np
import pymc as pm

NAMES = [
    "(intercept)",
    "x",
]

data = json.loads(Path(__file__).with_suffix(".data.json").read_text())
x = np.array(data["x"], dtype=float)
weight = np.array(data["weight"], dtype=float)
y = np.array(data["y"], dtype=float)
offset = np.array(data["eta_offset"], dtype=float)
prior_scale = float(data["prior_scale"])

with pm.Model(coords={"coefficient": NAMES}) as model:
    theta = pm.Normal("theta", mu=0, sigma=prior_scale, dims="coefficient")
    sigma = pm.Deterministic("sigma", pm.math.exp(pm.Normal("log_sigma", mu=0, sigma=prior_scale)))
    eta = pm.math.dot(x, theta) + offset
    log_lik = pm.logp(pm.Normal.dist(mu=eta, sigma=sigma), y)
    pm.Potential("weighted_log_lik", (weight * log_lik).sum())

if __name__ == "__main__":
    trace = pm.sample(model=model, random_seed=1)
    print(pm.stats.summary(trace, round_to=5).to_string())
