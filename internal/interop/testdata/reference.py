"""Print, as reference.R does, a fit of the one family that R's usual packages lack."""

import contextlib
import json
import sys

import pandas as pd
from statsmodels.miscmodels.tmodel import TLinearModel

table = pd.read_csv("../../datasets/bundled/randhie.csv.gz")
design = table[["logc", "xage", "female"]].assign(intercept=1.0)[["intercept", "logc", "xage", "female"]]
with contextlib.redirect_stdout(sys.stderr):  # It prints its progress.
    model = TLinearModel(table["linc"].to_numpy(), design.to_numpy(), fix_df=4)
fit = model.fit(method="bfgs", maxiter=1000, disp=False)
fit = model.fit(start_params=fit.params, method="newton", maxiter=20, disp=False)
case = {"table": "randhie", "model": "student", "formula": "linc ~ logc + xage + female"}
print(json.dumps([case | {"mode": fit.params.tolist(), "error": fit.bse.tolist()}]))
