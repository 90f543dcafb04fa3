"""Arguments take the forms that people type."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xarray as xr

import pith


@pytest.mark.parametrize("form", [lambda k: k, list, np.array, pl.from_pandas, lambda _: "K", lambda _: "2"])
def test_weights(data, form):
    small = pith.coreset(data, "n ~ x", family=sm.families.Poisson(), weights=form(data["k"]), size=30)
    want = smf.glm("n ~ x", data, family=sm.families.Poisson(), freq_weights=data["k"]).fit()
    assert np.allclose(small.coefficients[["estimate", "sd"]], np.c_[want.params, want.bse], atol=1e-4)


def test_a_vector_is_no_predictor_or_feature(data):
    few = data[["n", "x"]]
    small = pith.coreset(few, response="n", model="poisson", exposure=data["z"], size=30)
    want = smf.glm(small.formula, few, family=sm.families.Poisson(), exposure=data["z"]).fit()
    assert list(small.coefficients["estimate"]) == pytest.approx(list(want.params), abs=1e-4)
    by_name = pith.prototypes(data, features=data.columns[:2], weights="z", size=5)
    assert list(pith.prototypes(data[["x", "k"]], weights=data["z"], size=5).rows) == list(by_name.rows)


@pytest.mark.parametrize("levels", [{"G": np.array(["c", "a", "b"])}, "g=c,a,b"])
def test_levels(data, levels):
    small = pith.coreset(pl.from_pandas(data), "y ~ g", model="linear", levels=levels, size=30)
    assert small.coefficients["name"].to_list() == ["(intercept)", "g=a", "g=b", "sigma"]


def test_an_ordinal_response_needs_an_order(data):
    order = ["low", "medium", "high"]
    ranked = data.assign(r=pd.qcut(data["y"], 3, order))
    unranked = data.assign(r=ranked["r"].astype(str).astype("category"))
    for frame in (unranked, pl.from_pandas(unranked)):
        with pytest.raises(ValueError, match="an ordinal model needs the order"):
            pith.coreset(frame, "r ~ x", model="ordinal", size=40)
    for frame, options in ((ranked, {}), (unranked, {"levels": {"r": order}})):
        fit = pith.coreset(frame, "r ~ x", model="ordinal", size=40, **options).coefficients
        assert list(fit.index) == ["x", "low|medium", "medium|high"]
        assert fit["estimate"]["x"] > 1


def test_several_formulas(data):
    small = pith.coreset(data, ["y~x", "o~z"], model=["linear", sm.families.Binomial()], size=60)
    assert small.formulas == ["y ~ x", 'pith.r.as_numeric(pith.r.eq(o, "yes")) ~ z']
    assert list(small.coefficients.index) == ["1: (intercept)", "1: x", "1: sigma", "2: (intercept)", "2: z"]
    assert [model["formula"] for model in small.report["models"]] == ["y~x", "o~z"]


def test_vectors_are_the_default_features(data):
    vectors = data.assign(e=list(data[["x", "z"]].to_numpy()), odd=1j)
    want = pith.prototypes(data, features=["x", "z"], size=5).rows
    assert list(pith.prototypes(vectors, size=5).rows) == list(want)
    assert list(pith.prototypes(vectors, features="e", size=5).rows) == list(want)


def test_a_test_frame_has_unused_columns_too(data):
    options = {"features": ["x"], "label": "o", "size": 6}
    got, want = (pith.prototypes(data, test=test, **options) for test in (data.assign(odd=1j), data[["x", "o"]]))
    assert got.report | {"seconds": 0} == want.report | {"seconds": 0}


def test_draws_are_read_by_their_dimensions(data):
    # There are as many draws as rows, so their shape tells nothing.
    means = np.random.default_rng(2).normal(data["x"].mean(), 600**-0.5, size=(2, 300, 1))
    named = xr.DataArray(-((data["x"].to_numpy() - means) ** 2) / 2, dims=["chain", "draw", "row"])
    want = pith.coreset(data, log_lik=named.to_numpy(), size=20)
    stacked = named.stack(sample=["chain", "draw"])
    for log_lik in (named.transpose("row", "draw", "chain"), stacked, xr.Dataset({"y": stacked})):
        assert list(pith.coreset(data, log_lik=log_lik, size=20).rows) == list(want.rows)
    with pytest.raises(ValueError, match="needs draw or sample"):
        pith.coreset(data, log_lik=xr.DataArray(np.ones((600, 600))), size=20)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"exposure": pd.to_timedelta(np.ones(600), "D")}, '"exposure" holds durations.*state a unit'),
        ({"weights": [1, 2]}, "a number for each of the 600 rows"),
        ({"weights": pd.Series(1, range(600, 0, -1))}, "another index"),
        ({"group": pd.Series(["a"] * 600)}, "group takes a column's name"),
        ({"group": "gg"}, '^group: data has no column "gg"'),
        ({"group": "twice"}, "needs a name of its own"),
        ({"model": sm.families.Gamma()}, r"Gamma \(inversepower\)"),
    ],
)
def test_bad_arguments(data, options, words):
    frame = pd.concat([data, pd.DataFrame(np.ones((600, 2)), columns=["twice", "twice"])], axis=1)
    with pytest.raises((ValueError, TypeError), match=words):
        pith.coreset(frame, "n ~ x", size=30, **{"model": "poisson"} | options)
