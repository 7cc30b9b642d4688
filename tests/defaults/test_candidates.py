import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ParameterGrid
from threadpoolctl import ThreadpoolController

import cvhelpers as cvh
from cvhelpers._splitting.dataset import Dataset
from cvhelpers._workflow.plan import Request, make_plan
from tests.helpers import codes, one_line


def rare_class(rng, n_rows):
    """Rows, their classes, and the true probability of the rare one."""
    X = rng.normal(size=(n_rows, 2))
    risk = 1 / (1 + np.exp(4 - 1.5 * X[:, 0]))
    return X, np.where(rng.random(n_rows) < risk, "yes", "no"), risk


@pytest.mark.slow
def test_every_default_classifier_gives_true_probabilities_for_a_rare_class(rng):
    X, y, _ = rare_class(rng, 2000)
    report = cvh.select_model(X, y, cv=2)
    assert report.test.metric == "balanced accuracy" and report.test.value > 0.65
    share = np.mean(report.split.train.y == "yes")
    assert f"'yes' is predicted from a probability of {share:.3g}" in one_line(report)
    X_new, _, risk = rare_class(rng, 5000)
    assert len(report.search.candidates) == 4
    for model, grid in report.search.candidates.values():
        for params in ParameterGrid(grid):
            proba = (
                clone(model).set_params(**params).fit(X, y).predict_proba(X_new)[:, 1]
            )
            assert proba.mean() == pytest.approx(risk.mean(), abs=0.015)
    proba = report.model.predict_proba(X_new)[:, 1]
    assert np.array_equal(report.model.predict(X_new) == "yes", proba >= share)


def test_many_classes_get_no_weights_and_all_give_probabilities(rng):
    y = rng.choice(3, 400, p=[0.86, 0.08, 0.06])
    X = rng.normal(size=(400, 2))
    report = cvh.select_model(X, y, scoring=["balanced_accuracy", "log_loss"], cv=2)
    assert "failed-candidate" not in codes(report) and "svm" in report.search.candidates
    assert report.model.predict_proba(X).mean(axis=0) == pytest.approx(
        np.bincount(y) / 400, abs=0.05
    )


def test_a_class_too_small_to_calibrate_leaves_the_svm_out(rng):
    y = np.r_[np.arange(57) % 2, [2] * 3]
    report = cvh.select_model(rng.normal(size=(60, 2)), y, cv=2, test_size=0.33)
    assert "svm" not in report.search.candidates and "failed-candidate" not in codes(
        report
    )


@pytest.mark.parametrize(
    "scoring",
    ["root_mean_squared_log_error", "mean_poisson_deviance", "mean_gamma_deviance"],
)
def test_the_defaults_run_for_metrics_that_refuse_negative_predictions(scoring, rng):
    X = rng.normal(size=(200, 2))
    y = np.exp(2 + 1.5 * X[:, 0] + 0.3 * rng.normal(size=200))
    report = cvh.select_model(X, y, scoring=scoring, cv=2)
    assert "failed-candidate" not in codes(report) and len(report.adjustments) == 1
    assert report.test.value < report.baseline.value / 2


@pytest.mark.parametrize("scoring", ["mean_absolute_error", "root_mean_squared_error"])
def test_a_metric_for_numbers_makes_ratings_a_quantity(scoring, rng):
    X = rng.normal(size=(200, 2))
    y = np.clip(np.round(3 + X[:, 0] + 0.5 * rng.normal(size=200)), 1, 5).astype(int)
    report = cvh.select_model(X, y, scoring=scoring, cv=2)
    assert report.task == "regression" and "ridge" in report.search.candidates
    assert report.test.value < report.baseline.value


@pytest.mark.slow
def test_many_whole_numbers_are_classes_for_a_metric_of_classes_or_else_offered(rng):
    y = np.arange(180) % 12
    X = y[:, None] + 0.5 * rng.normal(size=(180, 2))
    report = cvh.select_model(X, y, scoring="accuracy", cv=2)
    assert "Target: y (classification, 12 classes:" in one_line(report)
    report = cvh.select_model(X, y, cv=2)
    assert "Target: y (regression). [possible-classes]" in one_line(report)


@pytest.mark.parametrize("convert", [pd.DataFrame, np.array, sparse.csr_array])
@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_scikit_learns_output_setting_changes_nothing(output, convert, rng):
    X = pd.DataFrame({"x": rng.normal(size=80), "z": rng.normal(size=80)})
    y = X["x"] + rng.normal(size=80)
    X = (
        X.assign(colour=rng.choice(["red", "blue"], 80))
        if convert is pd.DataFrame
        else convert(X)
    )
    expected = cvh.select_model(X, y, cv=2)
    with sklearn.config_context(transform_output=output):
        report = cvh.select_model(X, y, cv=2)
    assert report.test == expected.test
    assert report.search.leaderboard_.equals(expected.search.leaderboard_)


def test_a_further_metric_does_not_change_what_the_models_learn(rng):
    X = rng.normal(size=(200, 2))
    y = np.maximum(0, 20 + 20 * X[:, 0] + rng.normal(size=200))
    scoring = ["root_mean_squared_error", "root_mean_squared_log_error"]
    report = cvh.select_model(X, y, scoring=scoring, cv=2)
    assert "failed-candidate" not in codes(report)
    assert report.adjustments == [
        "So that every metric is defined, no prediction is below 0."
    ]


@pytest.mark.parametrize(
    ("n_rows", "n_classes", "has_svm", "leaves", "rounds"),
    [
        (2_000, 0, True, [4, 16], [20, 50]),
        (2_001, 0, False, [4, 31], [20, 50]),
        (2_000, 2, True, [8], [20, 50]),
        (20_000, 3, False, [4, 16], [20, 50]),
        (2_001, 4, False, [4, 16], [20, 40]),
        (20_001, 0, False, [31], [100]),
        (20_001, 4, False, [31], [40]),
    ],
)
def test_the_grids_follow_the_size_of_the_table_as_documented(
    n_rows, n_classes, has_svm, leaves, rounds, rng
):
    X = rng.normal(size=(n_rows, 2))
    y = np.arange(n_rows) % n_classes if n_classes else rng.normal(size=n_rows)
    request = Request(None, None, None, [], 5, None, True, None, 0)
    candidates = make_plan(request, Dataset(cvh.Part(X, y), None)).candidates
    pipeline, grid = candidates["boosting"]
    assert ("svm" in candidates) == has_svm
    assert grid["model__max_leaf_nodes"] == leaves
    assert grid.get("model__max_iter", [pipeline[-1].max_iter]) == rounds
    assert pipeline[-1].learning_rate == 10 / max(rounds)


def test_the_calibrated_svm_learns_from_all_the_training_rows(rng):
    X = rng.normal(size=(100, 2))
    report = cvh.select_model(X, np.hypot(*X.T) > 1.2, cv=2)
    assert report.search.best_name_ == "svm"
    (calibrated,) = report.model[-1].calibrated_classifiers_
    assert calibrated.estimator.shape_fit_[0] == len(report.split.train.y)


@pytest.mark.parametrize(
    ("options", "threads"),
    [
        ({}, {1}),
        ({"test_size": None}, {1}),
        ({"candidates": {"own": LogisticRegression()}}, {2}),
    ],
)
def test_only_the_default_classifiers_get_one_blas_thread_and_only_while_they_run(
    options, threads, rng, monkeypatch
):
    blas = ThreadpoolController().select(user_api="blas")
    if not blas.info():
        pytest.skip("The threads of this system's BLAS cannot be set.")
    seen, fit = set(), LogisticRegression.fit

    def watched(self, X, y):
        seen.update(library["num_threads"] for library in blas.info())
        return fit(self, X, y)

    monkeypatch.setattr(LogisticRegression, "fit", watched)
    with blas.limit(limits=2):
        cvh.select_model(rng.normal(size=(40, 2)), np.arange(40) % 2, cv=2, **options)
        assert {library["num_threads"] for library in blas.info()} == {2}
    assert seen == threads


@pytest.mark.parametrize("order", ["by class", "by a feature"])
def test_the_svms_score_does_not_depend_on_the_order_of_the_rows(order, rng):
    y = np.arange(300) % 3
    X = 1.5 * np.eye(3)[y] + rng.normal(size=(300, 3))
    X[:, 0] += 6 * (rng.random(300) < 0.5)  # two kinds of row, which sorting parts
    rows = np.lexsort([X[:, 0], y] if order == "by class" else [X[:, 0]])
    svm, _ = cvh.select_model(X, y, cv=2).search.candidates["svm"]
    shuffled, in_order = (clone(svm).fit(X[r], y[r]) for r in (np.arange(300), rows))
    assert np.abs(shuffled.predict_proba(X) - in_order.predict_proba(X)).mean() < 0.04
