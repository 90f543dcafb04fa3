"""The three commands give what the command line does."""

import datetime
import subprocess
import sys
import types
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pith

RAND = Path(__file__).parents[3] / "datasets/bundled/randhie.csv.gz"
CLINICS = Path(__file__).parents[3] / "subset/testdata/clinics.csv"


def command_line(tmp_path, *arguments):
    subprocess.run([Path(sys.executable).with_name("pith"), *arguments, "-o", tmp_path / "o.csv"], check=True)
    return pd.read_csv(tmp_path / "o.csv", float_precision="round_trip")


@pytest.mark.parametrize(
    "read",
    [
        lambda path: pd.read_csv(path, float_precision="round_trip"),
        lambda path: pl.read_csv(path, infer_schema_length=None),
    ],
)
def test_a_coreset_has_the_command_lines_rows(tmp_path, read):
    formula = "mdvis ~ xage*female + (1 | year)"
    small = pith.coreset(read(RAND), formula, model="negative-binomial", group="health", size=200)
    want = command_line(
        tmp_path, "coreset", RAND, f"--formula={formula}", "--model=negative-binomial", "--group=health", "--size=200"
    )
    assert small.verdict == "good"
    assert list(small.rows + 1) == list(want[".row"])
    assert list(small.weights) == list(want[".weight"])
    assert list(small.data["meddol"]) == list(want["meddol"])
    assert "sd(year)" in repr(small)
    assert "verdict: good" in repr(small)
    assert "#refitting" in repr(small)
    assert "frequencies, not precisions" in repr(small)


def test_prototypes_and_sparse_tables_are_the_command_lines(tmp_path):
    data = pd.read_csv(CLINICS)
    chosen = pith.prototypes(data, size=12, features=["a", "my col"], group="f")
    want = command_line(tmp_path, "prototypes", CLINICS, "--size=12", "--features=a,my col", "--group=f")
    assert list(chosen.data.index + 1) == list(want[".row"])
    assert "12 prototypes" in repr(chosen)
    more = pith.prototypes(data, size=20, features=["a", "my col"], keep=chosen)
    assert set(chosen.rows) < set(more.rows)

    table = pith.sparsify(pl.from_pandas(data), size=1, columns=["f", "g"])
    want = command_line(tmp_path, "sparsify", CLINICS, "--size=1", "--columns=f,g")
    assert list(table.weights) == list(want[".probability"])
    assert list(table.data["g"]) == list(want["g"])


LABELS = ["NA", "007", "7", "=1+1", 'a,"b"']


def awkward(n=300):
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "my y": rng.normal(size=n),
            "--a=b, `c`": pd.Categorical(rng.choice(["low", "mid", "high"], n), ["mid", "unused", "low", "high"]),
            "é": rng.choice(LABELS, n),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 3, n), "D"),
            "count": pd.array([None, *rng.integers(0, 9, n - 1)], "Int64"),
            7: rng.random(n) < 0.5,
            "bin": pd.cut(rng.random(n), 3),
            "mixed": [1, "a", datetime.date(2024, 1, 1)] * (n // 3),
            ".row": range(n),
        }
    ).set_axis(["twice", "again"] * (n // 2))


def test_an_awkward_frame_comes_back_as_it_was():
    data = awkward()
    with pytest.warns(pith.PithWarning, match="dropped 1 with"):
        small = pith.coreset(
            data, r"`my y` ~ `--a=b, \`c\`` + day + count + `7` + bin", model="linear", group="é", size=120
        )
    pd.testing.assert_frame_equal(small.data, data.iloc[small.rows])
    assert sorted(group["label"] for group in small.report["groups"]) == sorted(LABELS)
    assert [c["name"] for c in small.report["coefficients"][1:3]] == ["--a=b, `c`=low", "--a=b, `c`=high"]
    totals = pd.Series(small.weights).groupby(small.data["é"].to_numpy()).sum()
    assert totals.round(6).to_dict() == data[1:]["é"].value_counts().to_dict()


def test_an_enum_orders_an_ordinal_response():
    order = ["west", "east", "north"]
    data = pl.read_csv(CLINICS).with_columns(pl.col("g").cast(pl.Enum(order)), pl.col("f").cast(pl.Categorical))
    small = pith.coreset(data, "g ~ a + f", model="ordinal", size=60)
    assert [p["name"] for p in small.report["extra_parameters"]] == ["west|east", "east|north"]
    assert small.data.schema == data.schema


def test_arrays_and_draws():
    rng = np.random.default_rng(2)
    x = rng.normal(size=(500, 2))
    assert np.array_equal(pith.coreset(x, "x1 ~ x2", model="linear", size=30).data.shape, (30, 2))
    means = x[:, 0].mean() + rng.normal(size=(2, 200, 1)) / np.sqrt(500)
    log_lik = -((x[:, 0] - means) ** 2) / 2
    small = pith.coreset(x, log_lik=log_lik, size=20)
    assert np.average(small.data[:, 0], weights=small.weights) == pytest.approx(x[:, 0].mean(), abs=1e-3)
    assert "draws came from" in repr(small)
    # The example for PyMC gives a real InferenceData.
    trace = types.SimpleNamespace(log_likelihood={"y": log_lik, "z": -log_lik})
    assert list(pith.coreset(x, log_lik=trace, log_lik_name="y", size=20).rows) == list(small.rows)
    with pytest.raises(ValueError, match="log_lik_name"):
        pith.coreset(x, log_lik=trace, size=20)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"formula": "y ~ aa"}, r'^formula: data has no column "aa"; did you mean'),
        ({"formula": "y ~ a", "noise_scale": -1}, "^noise_scale is -1"),
        ({"formula": "y ~ a", "min_per_grop": 1}, "unknown argument: min_per_grop"),
    ],
)
def test_bad_input_is_told_in_arguments(options, words):
    with pytest.raises(ValueError, match=words):
        pith.coreset(pd.read_csv(CLINICS), model="linear", size=10, **options)


def test_a_poor_verdict_warns_and_advises():
    with pytest.warns(pith.PithWarning, match="the verdict is poor") as caught:
        small = pith.coreset(pd.read_csv(CLINICS), "ok ~ a + b + g", model="logistic", size=5)
    assert caught[0].filename == __file__
    assert "advice: size " in repr(small)


def test_labels_cannot_act_on_the_terminal():
    data = pd.DataFrame({"y": np.sin(np.arange(60)), "g": ["a", "b\x1b[2J"] * 30})
    shown = repr(pith.coreset(data, "y ~ g", model="linear", size=30))
    assert "\x1b" not in shown
    assert r"b\x1b[2J" in shown
