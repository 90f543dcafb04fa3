"""From a data frame to a posterior: doctor visits in the RAND data, whose path is the argument."""

import sys

import arviz as az
import pandas as pd
import pymc as pm

import pith

visits = pd.read_csv(sys.argv[1])
small = pith.coreset(visits, "mdvis ~ xage + disea", model="negative-binomial", group="health", size=200)
print(small)

with pm.Model():
    intercept = pm.Normal("intercept")
    slopes = pm.Normal("slopes", sigma=0.1, shape=2)
    shape = pm.LogNormal("shape")
    mean = pm.math.exp(intercept + pm.math.dot(small.data[["xage", "disea"]].to_numpy(), slopes))
    log_lik = pm.logp(pm.NegativeBinomial.dist(mu=mean, alpha=shape), small.data["mdvis"].to_numpy())
    pm.Potential("weighted", (small.weights * log_lik).sum())
    trace = pm.sample(random_seed=1)
print(az.summary(trace, round_to=4))
