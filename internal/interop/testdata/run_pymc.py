"""Run an emitted PyMC script as it stands, and print the fit of its coefficients."""

import json
import runpy
import sys

import numpy as np
from pymc.blocking import DictToArrayBijection, RaveledVars

script = runpy.run_path(sys.argv[1], run_name="__main__")
model, theta = script["model"], script["trace"].posterior["theta"]
mean, spread = theta.mean(("chain", "draw")).values, theta.std(("chain", "draw")).values
names = theta["coefficient"].values.tolist()
if "tau1" in model.named_vars:  # A joint mode with the deviation says nothing, so the draws stand in.
    print(json.dumps({"names": names, "mode": mean.tolist(), "sd": spread.tolist()}))
    sys.exit()

last = script["trace"].posterior.isel(chain=0, draw=-1)
point = {}
for variable in model.free_RVs:
    value, transform = last[variable.name].values, model.rvs_to_transforms[variable]
    point[model.rvs_to_values[variable].name] = value if transform is None else transform.forward(value).eval()
start = DictToArrayBijection.map(point)
dlogp = model.compile_dlogp(jacobian=False)


def gradient(at):
    return dlogp(DictToArrayBijection.rmap(RaveledVars(at, start.point_map_info)))


mode = start.data.copy()
for _ in range(10):
    precision = np.array([(gradient(mode - h) - gradient(mode + h)) / 2e-5 for h in 1e-5 * np.eye(len(mode))])
    mode += np.linalg.solve(precision, gradient(mode))
count = len(names)
change = np.array(script["data"].get("change", np.eye(count)))[:count, :count]
mode, sd = change @ mode[:count], np.sqrt(np.diag(change @ np.linalg.inv(precision)[:count, :count] @ change.T))

# The tests' posteriors are close to normal.
assert np.all(abs(mean - mode) < 0.25 * sd), (mean, mode, sd)
assert np.all(abs(spread - sd) < 0.15 * sd), (spread, sd)
print(json.dumps({"names": names, "mode": mode.tolist(), "sd": sd.tolist()}))
