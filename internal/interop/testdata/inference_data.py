"""An InferenceData must give the coreset that its array does."""

import arviz as az
import numpy as np

import pith

rng = np.random.default_rng(1)
x = rng.normal(size=(500, 1))
log_lik = -((x[:, 0] - rng.normal(x.mean(), 500**-0.5, size=(2, 200, 1))) ** 2) / 2
trace = az.from_dict(log_likelihood={"y": log_lik})
assert list(pith.coreset(x, log_lik=trace, size=20).rows) == list(pith.coreset(x, log_lik=log_lik, size=20).rows)
