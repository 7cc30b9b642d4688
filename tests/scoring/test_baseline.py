import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier

import cvhelpers as cvh
from cvhelpers._metrics.table import METRICS, SCORER_NAMES
from tests.helpers import codes, finding, one_line


@pytest.mark.parametrize(
    "scoring", ["f1", "jaccard", metrics.make_scorer(metrics.fbeta_score, beta=2)]
)
def test_noise_does_not_beat_always_saying_yes(scoring, rng):
    X, y = rng.normal(size=(500, 3)), (np.arange(500) < 190).astype(int)
    report = cvh.select_model(
        X, y, {"tree": DecisionTreeClassifier(random_state=0)}, scoring=scoring
    )
    test = report.split.test
    always = DummyClassifier(strategy="constant", constant=1).fit(test.X, test.y)
    assert report.baseline.value == pytest.approx(
        metrics.get_scorer(scoring)(always, test.X, test.y)
    )
    assert "no-better-than-baseline" in codes(report)


@pytest.mark.parametrize(
    "name", [name for name, metric in METRICS.items() if metric.task == "regression"]
)
def test_no_other_constant_beats_the_baseline(name, rng):
    # Each half holds the same targets, so the best constant for one is best for the other.
    X, y = rng.normal(size=(202, 1)), np.tile(rng.lognormal(size=101), 2)
    report = cvh.select_model(
        X,
        y,
        {"m": KNeighborsRegressor()},
        scoring=name,
        time=np.arange(202),
        test_size=0.5,
        cv=2,
    )
    scorer, test = metrics.get_scorer(SCORER_NAMES[name]), report.split.test
    constants = [
        DummyRegressor(strategy="constant", constant=c).fit(X, y)
        for c in np.geomspace(0.1, 8, 60)
    ]
    best = max(scorer(constant, test.X, test.y) for constant in constants)
    assert METRICS[name].sign * report.baseline.value >= best - 1e-9


@pytest.fixture
def panel(rng):
    """20 firms over 15 years, each drifting slowly from its own level, in any order."""
    level = 10 * rng.normal(size=(20, 1)) + rng.normal(size=(20, 15)).cumsum(axis=1)
    firm, year = np.divmod(np.arange(300), 15)
    size = level.ravel() + 5 * rng.normal(size=300)
    table = pd.DataFrame({"firm": firm, "year": year, "size": size, "y": level.ravel()})
    return table.sample(frac=1, random_state=0), level


def test_a_forecast_must_beat_each_groups_last_value(panel):
    table, level = panel
    report = cvh.select_model(
        table[["size"]],
        table["y"],
        {"m": Ridge()},
        groups=table["firm"],
        time=table["year"],
    )
    last = np.sqrt(np.mean((level[:, 12:] - level[:, [11]]) ** 2))
    previous = np.sqrt(np.mean((level[:, 12:] - level[:, 11:-1]) ** 2))
    assert (report.baseline.value, report.previous_value.value) == pytest.approx(
        (last, previous)
    )
    assert last < report.test.value < level.std()
    assert "last training value" in finding(report, "no-better-than-baseline").message
    assert f"Last training value: {report.baseline}" in one_line(report)
    assert (
        f"Previous value, always from one step earlier: {report.previous_value}"
        in one_line(report)
    )


def test_a_group_with_no_past_gets_the_mean(rng):
    groups, y = np.r_[np.arange(80) % 2, [2] * 20], rng.normal(size=100)
    y[:80] += 50 * groups[:80]
    report = cvh.select_model(
        rng.normal(size=(100, 1)), y, {"m": Ridge()}, groups=groups, time=np.arange(100)
    )
    guesses = np.r_[y[:80].mean(), y[80:-1]]
    assert report.previous_value.value == pytest.approx(
        np.sqrt(np.mean((guesses - y[80:]) ** 2))
    )


def test_the_last_class_is_a_baseline_too(rng):
    groups, time = np.divmod(np.arange(300), 15)
    y = np.array(["up", "down", "level"])[groups % 3]
    report = cvh.select_model(
        rng.normal(size=(300, 1)), y, {"m": GaussianNB()}, groups=groups, time=time
    )
    assert report.baseline.value == 1 and report.baseline_name == "last training value"


def test_the_constant_stays_the_baseline_where_it_is_better(rng):
    X, y = rng.normal(size=(200, 1)), np.tile([1.5, -1.5], 100)
    report = cvh.select_model(X, y, {"m": Ridge()}, time=np.arange(200))
    assert report.baseline_name == "constant guess" and report.baseline.value == 1.5
    assert cvh.select_model(X, y, {"m": Ridge()}).previous_value is None


def test_a_scorer_that_reads_the_model_has_no_baseline(diabetes):
    def scorer(model, X, y):
        return model.score(X, y) - 0.001 * np.abs(model.coef_).sum()

    report = cvh.select_model(*diabetes, {"m": Ridge()}, scoring=scorer)
    assert np.isnan(report.baseline.value) and "no such score" in report.baseline.note
