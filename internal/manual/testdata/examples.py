"""Write the files that the manual's examples take for granted."""

from pathlib import Path

import numpy as np
import pandas as pd

visits = pd.read_csv("datasets/bundled/randhie.csv.gz")
visits.to_csv("visits.csv", index=False)
for year, part in visits.groupby("year"):
    part.to_csv(f"part-{year}.csv", index=False)

rng = np.random.default_rng(1)
table = visits[::20]
table.to_csv("fitted.csv", index=False)
income = table["linc"].to_numpy()
means = rng.normal(income.mean(), len(income) ** -0.5, size=(400, 1))
np.save("draws.npy", -((income - means) ** 2) / 2)

np.save("vectors.npy", rng.normal(size=(len(table), 200)))
table["health"].to_csv("labels.txt", index=False)

embeddings = rng.normal(size=(2000, 32)).astype(np.float16)
np.save("embeddings.npy", embeddings)
Path("shards").mkdir()
for number, shard in enumerate(np.split(embeddings.astype(np.float32), 2)):
    pd.DataFrame({"id": range(len(shard)), "embedding": list(shard)}).to_parquet(f"shards/{number}.parquet")

digits = pd.read_csv("datasets/bundled/digits.csv.gz")
digits[:1200].to_csv("train.csv", index=False)
digits[1200:].to_csv("test.csv", index=False)
