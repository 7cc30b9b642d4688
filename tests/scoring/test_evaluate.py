import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.naive_bayes import GaussianNB

import cvhelpers as cvh
from benchmarks.scenarios import SCENARIOS, FirstColumn, LogOdds

FOR_CLASSES = [
    "accuracy",
    "balanced_accuracy",
    "precision",
    "recall",
    "f1",
    "roc_auc",
    "log_loss",
    "average_precision",
    "brier_score",
    "f1_macro",
]
FOR_NUMBERS = [
    "mean_squared_error",
    "root_mean_squared_error",
    "mean_absolute_error",
    "r2",
    "mean_absolute_percentage_error",
]


def scored(scoring, n_rows, noise=1.0, **declared):
    """A model and a part that suit the metric."""
    rng = np.random.default_rng(0)
    y = np.arange(n_rows) % 2 if scoring in FOR_CLASSES else rng.normal(size=n_rows)
    signal = 4 * y - 2 if scoring in FOR_CLASSES else y
    X = (signal + noise * 2 * rng.normal(size=n_rows))[:, None]
    return LogOdds() if scoring in FOR_CLASSES else FirstColumn(), cvh.Part(
        X, y, **declared
    )


@pytest.mark.parametrize("scoring", FOR_CLASSES + FOR_NUMBERS)
def test_the_value_is_scikit_learns_from_one_prediction(scoring, monkeypatch):
    model, part = scored(scoring, 200)
    name = scoring if scoring in get_scorer_names() else f"neg_{scoring}"
    expected = get_scorer(name)(model, part.X, part.y) * (1 if name == scoring else -1)
    for_probabilities = "roc_auc", "log_loss", "average_precision", "brier_score"
    method = "predict_proba" if scoring in for_probabilities else "predict"
    calls, predict = [], getattr(type(model), method)
    monkeypatch.setattr(type(model), method, lambda *a: calls.append(1) or predict(*a))
    wide = cvh.evaluate(model, part, scoring=scoring)
    assert len(calls) == 1
    assert wide.value == pytest.approx(expected)
    narrow = cvh.evaluate(model, part, scoring=scoring, confidence=0.8)
    assert wide.low < narrow.low < wide.value < narrow.high < wide.high


def test_wilsons_interval_is_scipys():
    estimate = cvh.evaluate(*scored("accuracy", 114))
    expected = stats.binomtest(round(estimate.value * 114), 114).proportion_ci(
        method="wilson"
    )
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("scoring", FOR_CLASSES + FOR_NUMBERS)
@pytest.mark.parametrize(
    "declared", [{}, {"groups": np.arange(60) // 6}, {"time": np.arange(60)}]
)
def test_a_perfect_score_has_an_interval_of_some_width(scoring, declared):
    estimate = cvh.evaluate(*scored(scoring, 60, noise=0, **declared), scoring=scoring)
    assert estimate.high - estimate.low > 0.01


@pytest.mark.parametrize("scoring", FOR_CLASSES + FOR_NUMBERS)
def test_repeating_each_row_within_its_group_adds_no_certainty(scoring):
    model, part = scored(scoring, 200)
    rows = np.arange(200).repeat(8)
    once = cvh.evaluate(model, part, scoring=scoring)
    for declared in {"groups": rows}, {}:  # undeclared, they are found to be copies
        often = cvh.evaluate(
            model, cvh.Part(part.X[rows], part.y[rows], **declared), scoring=scoring
        )
        assert (often.high - often.low) / (once.high - once.low) == pytest.approx(
            1, abs=0.25
        )


@pytest.mark.parametrize(
    ("scoring", "n_rows", "declared", "why"),
    [
        ("max_error", 50, {}, "no tested method"),
        ("accuracy", 8, {}, "too few rows"),
        ("r2", 60, {"groups": np.arange(60) % 3}, "too few groups"),
        ("r2", 60, {"time": np.arange(60) % 3}, "too few times"),
    ],
)
def test_no_interval_comes_with_a_reason(scoring, n_rows, declared, why):
    estimate = cvh.evaluate(*scored(scoring, n_rows, **declared), scoring=scoring)
    assert np.isnan([estimate.low, estimate.high]).all() and np.isfinite(estimate.value)
    assert why in estimate.note and why in repr(estimate)


@pytest.mark.parametrize("scoring", ["roc_auc", "recall", "f1", "balanced_accuracy"])
def test_too_few_positives_give_no_interval(scoring, rng):
    part = cvh.Part(rng.normal(size=(100, 1)), (np.arange(100) < 3).astype(int))
    assert "too few" in cvh.evaluate(LogOdds(), part, scoring=scoring).note


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda s: s.label)
def test_the_simulated_intervals_are_those_of_evaluate(scenario):
    estimates = [
        cvh.evaluate(scenario.model, part, scoring=scenario.scoring, random_state=seed)
        for seed, part in enumerate(scenario.test_sets(20))
    ]
    ends = [(e.low, e.high) for e in estimates if not np.isnan(e.low)]
    assert ends and ends == list(scenario.intervals(20))


@pytest.mark.slow
@pytest.mark.simulation
@pytest.mark.parametrize(
    "scenario", [s for s in SCENARIOS if s.target], ids=lambda s: s.label
)
def test_intervals_hold_the_truth(scenario):
    held, refused, _ = scenario.measure()
    assert scenario.target[0] <= held <= scenario.target[1]
    assert refused == 0


def test_defaults_are_settled_on_the_training_rows(rng):
    y = np.r_[np.arange(80) % 10 == 0, np.arange(20) % 4 > 0]  # rare early, common late
    split = cvh.holdout(
        rng.normal(size=(100, 2)), np.where(y, "b", "a"), time=np.arange(100)
    )
    model = GaussianNB().fit(split.train.X, split.train.y)
    assert cvh.evaluate(model, split.test).metric == "balanced accuracy"
    assert cvh.evaluate(model, split.test, scoring="recall").metric == "recall of 'b'"


def test_bad_calls_are_refused():
    model, part = scored("r2", 20)
    with pytest.raises(TypeError, match="split.test"):
        cvh.evaluate(model, part.X)
    with pytest.raises(ValueError, match="confidence=95"):
        cvh.evaluate(model, part, confidence=95)
    with pytest.raises(ValueError, match="holds one class"):
        cvh.evaluate(LogOdds(), cvh.Part(part.X, [1] * 20), scoring="roc_auc")


def test_labels_that_the_model_never_saw_are_refused(rng):
    X, y = rng.normal(size=(60, 1)), pd.Series([">50K", "<=50K"] * 30)
    search = cvh.ModelSearchCV({"m": GaussianNB()}).fit(X, y)
    message = "y holds '>50K.', '<=50K.', which the model never saw: it knows '<=50K'"
    with pytest.raises(ValueError, match=message):
        cvh.evaluate(search.best_estimator_, cvh.Part(X, y + "."))
    with pytest.raises(ValueError, match=message):
        search.score(X, y + ".")


def test_a_regressor_is_scored_as_one_on_a_split_of_ratings(rng):
    split = cvh.holdout(rng.normal(size=(100, 1)), np.arange(100) % 5)
    assert (
        cvh.evaluate(Ridge().fit(split.train.X, split.train.y), split.test).metric
        == "RMSE"
    )


def test_a_search_keeps_its_positive_class_for_any_metric(rng):
    X = rng.normal(size=(100, 1))
    search = cvh.ModelSearchCV({"m": GaussianNB()}).fit(
        X, np.where(X[:, 0] > 0.5, "yes", "no")
    )
    mostly_yes = cvh.Part(X + 1, np.where(X[:, 0] > -0.5, "yes", "no"))
    assert cvh.evaluate(search, mostly_yes, scoring="f1").metric == "F1 of 'yes'"


@pytest.mark.parametrize("scoring", ["log_loss", "brier_score"])
def test_probabilities_are_scored_where_either_side_lacks_a_class(scoring, rng):
    y = np.r_[np.arange(100) % 2, np.arange(150) % 3]
    X = y[:, None] + rng.normal(size=(250, 1))
    model = GaussianNB().fit(X, y)
    proba, truth = model.predict_proba(X[:100]), np.eye(3)[y[:100]]
    losses = -np.log(proba) * truth if scoring == "log_loss" else (proba - truth) ** 2
    early = cvh.evaluate(model, cvh.Part(X[:100], y[:100]), scoring=scoring)
    assert early.value == pytest.approx(losses.sum(axis=1).mean())
    search = cvh.ModelSearchCV({"m": GaussianNB()}, scoring=scoring)
    assert np.isfinite(search.fit(X, y, time=np.arange(250)).best_score_)
