import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import cvhelpers as cvh
from tests.helpers import finding, one_line


@pytest.mark.parametrize(
    ("gap", "last", "ahead"), [(0, "08", "1 to 20"), (2, "06", "3 to 22")]
)
def test_a_forecast_says_how_it_was_fitted_and_how_far_ahead_it_looks(
    gap, last, ahead, rng
):
    months = pd.date_range("2010-01-01", periods=100, freq="MS").repeat(3)
    X, y = rng.normal(size=(300, 1)), rng.normal(size=300)
    report = cvh.select_model(X, y, {"m": Ridge()}, time=months, gap=gap)
    sentence = (
        f"The model was fitted once, on the rows up to 2016-{last}-01. The test rows lie "
        f"{ahead} steps ahead of that."
    )
    assert sentence in one_line(report) and sentence in report.method


def test_outer_folds_say_how_far_ahead_they_look(rng):
    X, y = rng.normal(size=(100, 1)), rng.normal(size=100)
    report = cvh.select_model(X, y, {"m": Ridge()}, time=range(100), test_size=None)
    assert "fitted once, on earlier rows" in one_line(report)
    assert "lie 1 to 10 steps ahead" in one_line(report)


@pytest.mark.parametrize(
    ("n_years", "test_size"),
    [(3, 0.2), (4, 0.2), (6, 0.2), (7, 0.2), (4, None), (7, None)],
)
def test_few_times_get_one_message_with_a_way_that_works(n_years, test_size, rng):
    X = pd.DataFrame(
        {"year": 2010 + np.arange(210) % n_years, "x": rng.normal(size=210)}
    )
    y = X["x"] + rng.normal(size=210)
    options = {"time": X["year"], "test_size": test_size}
    try:
        cvh.select_model(X, y, {"m": Ridge()}, **options)
    except ValueError as error:
        options["cv"] = int(re.search(r"Pass cv=(\d)", str(error))[1])
    else:
        assert n_years == 7
    assert cvh.select_model(X, y, {"m": Ridge()}, **options).test.value < 1.3


@pytest.mark.parametrize("n_years", [2, 3, 7, 8, 9])
def test_the_finding_on_time_advises_what_works(n_years, rng):
    X = pd.DataFrame(
        {"year": 2010 + np.arange(210) % n_years, "x": rng.normal(size=210)}
    )
    y = rng.normal(size=210)
    (found,) = cvh.audit(X, y)
    assert ("time=" in found.message) == (n_years > 2)
    if n_years > 2:
        cv = 1 if "cv=1" in found.message else 5
        report = cvh.select_model(X, y, {"m": Ridge()}, time=X["year"], cv=cv)
        assert report.split.train.time.max() < report.split.test.time.min()
        assert "<img" in report.to_html()


def test_a_rare_class_in_time_gets_a_default_metric_that_can_be_scored(rng):
    X = rng.normal(size=(600, 1))
    y = X[:, 0] > 1.5
    y[160:260] = False  # A whole fold lacks the class.
    report = cvh.select_model(X, y, time=range(600))
    assert report.test.metric == "balanced accuracy" and report.test.value > 0.9
    y[480:] = False
    report = cvh.select_model(X, y, time=range(600))
    assert "only class False" in finding(report, "missing-class").message
    assert cvh.evaluate(report.search, report.split.test).metric == "accuracy"
