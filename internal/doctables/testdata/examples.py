"""Write the files that the manual's examples take for granted."""

import numpy as np
import pandas as pd

visits = pd.read_csv("datasets/bundled/randhie.csv.gz")
visits.to_csv("visits.csv", index=False)
for year, part in visits.groupby("year"):
    part.to_csv(f"part-{year}.csv", index=False)

rng = np.random.default_rng(1)
table = visits[::20]
table.to_csv("table.csv", index=False)
income = table["linc"].to_numpy()
means = rng.normal(income.mean(), len(income) ** -0.5, size=(400, 1))
np.save("draws.npy", -((income - means) ** 2) / 2)

np.save("vectors.npy", rng.normal(size=(len(table), 200)))
table["health"].to_csv("labels.txt", index=False)
