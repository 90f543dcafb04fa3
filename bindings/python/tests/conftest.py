"""These tests run on the installed package."""

import tempfile

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import pith


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """No test may leave a temporary file."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert list(folder.iterdir()) == []


@pytest.fixture
def data():
    """Six hundred rows in the plainest dtypes."""
    rng, n = np.random.default_rng(1), 600
    x, k, g = rng.normal(size=n), rng.integers(1, 7, n), rng.choice(["a", "b", "c"], n)
    return pd.DataFrame(
        {
            "x": x,
            "k": k,
            "g": g,
            "z": rng.uniform(1, 9, n),
            "flag": rng.random(n) < 0.5,
            "y": 1 + x + 0.3 * k + (g == "b") + rng.normal(size=n),
            "o": np.where(rng.logistic(size=n) < x, "yes", "no"),
            "n": rng.poisson(np.exp(0.5 + 0.3 * x)),
        }
    )


@pytest.fixture
def check():
    def check(data, formula, plain, reference, family=None, **options):
        """Compare pith on some data with statsmodels on their plain form, under a formula of its own."""
        family = family or sm.families.Gaussian()
        small = pith.coreset(data, formula, model=family, size=150, **options)
        want = smf.glm(reference, plain, family=family).fit()
        assert small.report["rows"] == want.nobs
        assert set(small.rows) <= set(want.fittedvalues.index)

        # Only the newest statsmodels takes polars.
        whole, rows = (d if isinstance(d, pd.DataFrame) else as_pandas(d) for d in (data, small.data))
        fit = smf.glm(small.formula, whole.iloc[want.fittedvalues.index], family=family).fit()
        assert np.allclose(fit.fittedvalues, want.fittedvalues, atol=1e-6), small.formula

        # The two order their coefficients differently.
        own = np.array([[p["original"]["data_mode"], p["original"]["data_sd"]] for p in small.report["coefficients"]])
        own, order = own[np.argsort(own[:, 0])], np.argsort(fit.params.to_numpy())
        assert np.all(abs(fit.params.to_numpy()[order] - own[:, 0]) < 0.01 * own[:, 1]), small.formula

        refit = smf.glm(small.formula, rows, family=family, freq_weights=small.weights).fit()
        assert list(refit.params.index) == list(fit.params.index)
        assert max(abs(refit.params - fit.params) / fit.bse) < 0.25
        assert max(abs(refit.bse / fit.bse - 1)) < 0.1

        again = pith.coreset(small.data, small.formula, model=family, size=150, weights=small.weights)
        modes = sorted(p["original"]["data_mode"] for p in again.report["coefficients"])
        assert np.allclose(modes, sorted(refit.params), atol=0.01 * max(own[:, 1])), small.formula
        return small

    return check


def as_pandas(frame):
    wide = [column.name for column in frame if str(column.dtype).endswith("Int128")]
    return frame.cast(dict.fromkeys(wide, int)).to_pandas()
