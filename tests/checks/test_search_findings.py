import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

import cvhelpers as cvh
from tests.helpers import codes, finding


@pytest.mark.parametrize(
    ("candidates", "code"),
    [
        ({"m": DummyRegressor()}, "no-better-than-baseline"),
        ({"a": Ridge(1), "b": Ridge(1.01)}, "near-tie"),
        ({"m": (Ridge(), {"alpha": [1e3, 1e4, 1e5]})}, "grid-edge"),
        ({"a": Ridge(), "b": Ridge(-1)}, "failed-candidate"),
    ],
)
def test_what_the_search_showed(candidates, code, diabetes):
    assert codes(cvh.select_model(*diabetes, candidates)) == [code]


def test_a_winner_that_fails_on_the_test_set_is_a_finding(rng):
    X, time = rng.normal(size=(200, 1)), np.arange(200)
    y = np.where(time < 160, 1, -1) * X[:, 0] + 0.5 * rng.normal(size=200)
    (found,) = cvh.select_model(X, y, {"m": Ridge()}, time=time).findings
    assert found.code == "no-better-than-baseline" and "test set" in found.message
    assert "uneven" not in found.message


def test_a_near_tie_does_not_advise_switching_after_the_test(diabetes):
    (found,) = cvh.select_model(*diabetes, {"a": Ridge(1), "b": Ridge(1.01)}).findings
    assert "Keep it" in found.message
    assert "prefer" not in found.message and "simpler" not in found.message


def test_a_winner_with_no_lead_may_be_of_no_use(diabetes):
    (found,) = cvh.select_model(*diabetes, {"m": DummyRegressor()}).findings
    assert "no lead in the folds, so it may be of no use" in found.message


@pytest.mark.parametrize("holds_in_test_set", [True, False])
def test_a_large_but_uneven_lead_is_settled_by_the_test_set(holds_in_test_set, rng):
    x, time = rng.normal(size=200), np.arange(200)
    y = x.copy()
    y[120:160] = 0.3 * x[120:160]  # In the last fold a constant does better.
    if not holds_in_test_set:
        y[160:] = -x[160:]
    report = cvh.select_model(x[:, None], y, {"m": Ridge()}, time=time, cv=3)
    assert ("no-better-than-baseline" in codes(report)) != holds_in_test_set
    if not holds_in_test_set:
        message = finding(report, "no-better-than-baseline").message
        assert "ahead in 2 of 3 folds, but they are too few" in message
        assert "of no use" not in message and "on the test set" in message


def test_a_candidate_with_no_setting_that_ran_did_not_run(diabetes):
    candidates = {
        "some": (Ridge(), {"alpha": [1, -1]}),
        "none": (Ridge(), {"alpha": [-1, -2]}),
    }
    report = cvh.select_model(*diabetes, candidates)
    some, none = (f.message for f in report.findings if f.code == "failed-candidate")
    assert some.startswith("A setting of 'some' could not win")
    assert none.startswith("'none' did not run, so it was not compared")
    assert "No setting of 'none' ran" in report.method


@pytest.mark.parametrize(
    ("model", "is_unseeded"),
    [
        (DecisionTreeRegressor(), True),
        (make_pipeline(StandardScaler(), RandomForestRegressor(3)), True),
        ((DecisionTreeRegressor(random_state=0), {"random_state": [None]}), True),
        (Ridge(solver="sag", tol=0.1), True),
        (DecisionTreeRegressor(random_state=0), False),
        (make_pipeline(StandardScaler(), Ridge()), False),
    ],
)
def test_the_report_says_which_candidates_have_no_seed(model, is_unseeded, diabetes):
    report = cvh.select_model(*diabetes, {"m": model}, cv=2)
    assert ("unseeded-candidate" in codes(report)) == is_unseeded
    assert ("We gave no seed to 'm'" in report.method) == is_unseeded


def test_a_run_without_a_seed_says_so(diabetes):
    report = cvh.select_model(*diabetes, {"m": Ridge()}, random_state=None)
    assert "We set no seed" in report.method and "None" not in report.method


def test_free_text_that_the_users_pipeline_reads_is_no_finding(rng):
    y = rng.integers(2, size=100)
    X = pd.DataFrame({"x": rng.normal(size=100)})
    X["note"] = [f"visit {i} was {['bad', 'good'][c]}" for i, c in enumerate(y)]
    model = make_pipeline(
        make_column_transformer((TfidfVectorizer(), "note")), LogisticRegression()
    )
    assert codes(cvh.select_model(X, y, {"text": model})) == []
    assert [finding.code for finding in cvh.audit(X, y)] == ["free-text"]
