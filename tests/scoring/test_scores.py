from functools import partial

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import cvhelpers as cvh
from tests.helpers import one_line

BAYES = {"bayes": GaussianNB()}


def values(report):
    assert all(s.low <= s.value <= s.high for s in report.scores.values())
    return {name: score.value for name, score in report.scores.items()}


@pytest.mark.parametrize("pos_label", [None, "benign"])
def test_the_scores_of_two_classes_are_scikit_learns(pos_label, cancer):
    X, y = cancer[0], cancer[1].map({0: "malignant", 1: "benign"})
    report = cvh.select_model(X, y, BAYES, pos_label=pos_label)
    test, positive = report.split.test, pos_label or "malignant"
    actual, predicted = test.y == positive, report.model.predict(test.X) == positive
    both = report.model.predict_proba(test.X)
    proba = both[:, list(report.model.classes_).index(positive)]
    assert values(report) == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(actual, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
            "precision": metrics.precision_score(actual, predicted),
            "recall": metrics.recall_score(actual, predicted),
            "specificity": metrics.recall_score(~actual, ~predicted),
            "f1": metrics.f1_score(actual, predicted),
            "roc_auc": metrics.roc_auc_score(test.y, both[:, 1]),
            "average_precision": metrics.average_precision_score(actual, proba),
            "log_loss": metrics.log_loss(test.y, both),
            "brier_score": metrics.brier_score_loss(actual, proba),
        }
    )
    assert report.scores["accuracy"] == report.test


def test_the_scores_of_many_classes_are_scikit_learns():
    report = cvh.select_model(*load_wine(return_X_y=True), BAYES)
    test = report.split.test
    names = (
        "accuracy",
        "balanced_accuracy",
        "f1_macro",
        "neg_log_loss",
        "neg_brier_score",
    )
    assert values(report) == pytest.approx(
        {
            name.removeprefix("neg_"): abs(
                metrics.get_scorer(name)(report.model, test.X, test.y)
            )
            for name in names
        }
    )


def test_the_deciding_metric_comes_first_and_errors_are_positive(diabetes):
    scoring = ["neg_mean_absolute_error", "mean_squared_error"]
    report = cvh.select_model(*diabetes, {"m": Ridge()}, scoring=scoring)
    pair = report.split.test.y, report.model.predict(report.split.test.X)
    expected = {
        "mean_absolute_error": metrics.mean_absolute_error(*pair),
        "mean_squared_error": metrics.mean_squared_error(*pair),
        "root_mean_squared_error": metrics.root_mean_squared_error(*pair),
        "r2": metrics.r2_score(*pair),
        "mean_absolute_percentage_error": metrics.mean_absolute_percentage_error(*pair),
    }
    assert values(report) == pytest.approx(expected) and [*report.scores] == [*expected]


def test_a_usual_metric_with_no_meaning_is_left_out(diabetes, cancer):
    X, y = diabetes
    report = cvh.select_model(X, y - 100, {"m": Ridge()})
    assert "mean_absolute_percentage_error" not in report.scores
    scores = cvh.select_model(*cancer, {"svm": SVC()}).scores
    assert "roc_auc" in scores and "log_loss" not in scores


def test_a_further_metric_with_no_meaning_on_the_test_set_says_why(rng):
    y = np.r_[np.arange(80) % 2, [0] * 20]
    report = cvh.select_model(
        rng.normal(size=(100, 2)), y, BAYES, time=range(100), scoring=["accuracy", "f1"]
    )
    assert np.isnan(report.scores["f1"].value) and "recall" not in report.scores
    assert "no score: the scored set holds one class, 0" in one_line(report)


def test_a_dict_of_metrics_gives_grid_searchs_scores_under_its_own_keys(diabetes):
    def pinball(alpha):
        return metrics.make_scorer(
            metrics.mean_pinball_loss, alpha=alpha, greater_is_better=False
        )

    def reads_the_pipeline(model, X, y):
        return model[0].transform(X).mean() + model.score(X, y)

    scoring = {
        "mae": "neg_mean_absolute_error",
        "low": pinball(0.1),
        "high": pinball(0.9),
        "own": reads_the_pipeline,
    }
    model, grid = make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [1, 100]}
    report = cvh.select_model(*diabetes, {"m": (model, grid)}, scoring=scoring)
    train, test = report.split.train, report.split.test
    theirs = GridSearchCV(
        model, grid, scoring=scoring, refit="mae", cv=report.search.folds_
    )
    theirs.fit(train.X, train.y)
    for key in scoring:
        column = f"mean_test_{key}"
        assert report.search.cv_results_[column] == pytest.approx(
            theirs.cv_results_[column]
        )
    assert report.test == report.scores["mae"] == report.scores["mean_absolute_error"]
    assert report.scores["high"].value == pytest.approx(
        -scoring["high"](theirs, test.X, test.y)
    )
    assert {"low", "high", "own"} < set(report.search.leaderboard_)


def test_specificity_can_decide_but_only_for_two_classes(cancer):
    select = partial(cvh.select_model, candidates=BAYES, scoring="specificity")
    report = select(*cancer)
    test = report.split.test
    expected = metrics.recall_score(test.y, report.model.predict(test.X), pos_label=0)
    assert (report.test.value, report.baseline.value) == pytest.approx((expected, 1))
    assert "No model can beat that" in one_line(report)
    with pytest.raises(
        ValueError, match="'specificity' needs two classes, and the target has 3"
    ):
        select(*load_wine(return_X_y=True))


def test_the_share_of_the_brier_score_takes_labels_as_text(cancer):
    X, y = cancer
    search = cvh.ModelSearchCV(BAYES, scoring="d2_brier_score")
    search.fit(X, y.map({0: "n", 1: "y"}))
    expected = cross_val_score(
        GaussianNB(), X, y, scoring="d2_brier_score", cv=search.folds_
    )
    assert search.best_score_ == pytest.approx(expected.mean())
