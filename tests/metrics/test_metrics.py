import numpy as np
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut

import cvhelpers as cvh
from cvhelpers._metrics.table import METRICS, SCORER_NAMES
from cvhelpers._scoring.intervals import METHODS


def fit(X, y, **options):
    model = Ridge() if np.asarray(y).dtype.kind == "f" else LogisticRegression()
    return cvh.ModelSearchCV({"m": model}, **options).fit(X, y)


@pytest.fixture
def X(rng):
    return rng.normal(size=(100, 2))


@pytest.mark.parametrize(
    "name", ["max_error", "mean_absolute_error", "median_absolute_error"]
)
def test_names_work_with_or_without_neg(name, X):
    y = X[:, 0] ** 3
    assert (
        fit(X, y, scoring=name).best_score_
        == fit(X, y, scoring=f"neg_{name}").best_score_
        < 0
    )


@pytest.mark.parametrize(
    ("scoring", "message"),
    [
        ("mean_sqared_error", "Did you mean 'mean_squared_error'"),
        ("rmse", "Did you mean 'root_mean_squared_error'"),
        ("mcc", "Did you mean 'matthews_corrcoef'"),
        ("pr_auc", "Did you mean 'average_precision'"),
        ("MAPE", "Did you mean 'mean_absolute_percentage_error'"),
        ("rmsle", "Did you mean 'root_mean_squared_log_error'"),
        ("f1_score", "Did you mean 'f1'"),
        ("TNR", "Did you mean 'specificity'"),
        ({}, "a dict of names and scorers"),
        ({"a": 3}, "scoring holds 'a': 3"),
        ({"a": "r2", "score": "max_error"}, "'score', a name that the results use"),
        ("smape", "^Unknown metric 'smape'. Use a name"),
        ("accuracy", "this is regression"),
        (
            metrics.make_scorer(metrics.mean_squared_error),
            "ranks a perfect prediction below",
        ),
        (lambda model, X, y: np.abs(model.predict(X) - y).mean(), "ranks a perfect"),
        (metrics.mean_squared_error, "not a scorer"),
        ([], "give a name"),
    ],
)
def test_a_bad_metric_is_refused(scoring, message, X):
    with pytest.raises(ValueError, match=message):
        fit(X, X[:, 0] ** 3, scoring=scoring)


@pytest.mark.parametrize("loss", [metrics.log_loss, metrics.brier_score_loss])
def test_a_backwards_scorer_of_chances_is_refused(loss, X):
    with pytest.raises(ValueError, match="ranks a perfect"):
        fit(
            X,
            X[:, 0] > 0,
            scoring=metrics.make_scorer(loss, response_method="predict_proba"),
        )


def test_a_users_error_is_shown_positive(X):
    scorer = metrics.make_scorer(metrics.mean_squared_error, greater_is_better=False)
    boards = [
        fit(X, X[:, 0] ** 3, scoring=s).leaderboard_
        for s in (scorer, "mean_squared_error")
    ]
    assert boards[0]["score"][0] == pytest.approx(boards[1]["score"][0])
    assert boards[0].attrs["caption"] == "Score: MSE, lower is better"


@pytest.mark.parametrize(
    ("common", "rare", "given", "positive"),
    [
        ("yes", "no", None, "no"),
        (1, 2, None, 2),
        (1, 0, None, 1),
        (True, False, None, True),
        ("a", "b", "a", "a"),
    ],
)
def test_the_positive_class(common, rare, given, positive, X):
    y = np.array([rare] * 25 + [common] * 75)
    report = cvh.select_model(
        X, y, {"guess": DummyClassifier()}, scoring="f1", pos_label=given
    )
    assert report.test.metric == f"F1 of {positive!r}"
    assert report.test.value == pytest.approx(6 / 7 if positive == common else 0)
    assert f"{positive!r} is the positive class" in " ".join(repr(report).split())


def test_an_absent_positive_class_or_too_many_classes_are_refused(X):
    with pytest.raises(ValueError, match="pos_label=2 is not one of the classes"):
        fit(X, X[:, 0] > 0, scoring="f1", pos_label=2)
    with pytest.raises(ValueError, match="scoring='f1_macro'"):
        fit(X, np.arange(100) % 3, scoring="f1")


@pytest.mark.parametrize(
    "scoring", ["r2", "root_mean_squared_error", "explained_variance"]
)
def test_metrics_that_break_on_one_row_are_refused(scoring, X):
    with pytest.raises(ValueError, match="scoring='mean_squared_error'"):
        fit(X, X[:, 0] ** 3, scoring=scoring, cv=LeaveOneOut())


@pytest.mark.parametrize("scoring", ["roc_auc", "balanced_accuracy", "f1", None])
def test_metrics_that_break_on_one_class_are_refused(scoring, X):
    with pytest.raises(ValueError, match="holds one class.*Pass cv=3"):
        fit(X, np.arange(100) < 3, scoring=scoring)


@pytest.mark.parametrize(
    ("y", "cv", "label"),
    [
        (np.arange(100) / 7, 5, "RMSE"),
        (np.arange(100) / 7, KFold(100), "MSE"),
        (np.arange(100) < 20, 5, "accuracy"),
        (np.arange(100) < 19, 5, "balanced accuracy"),
    ],
)
def test_the_default_metric(y, cv, label, X):
    assert fit(X, y, cv=cv).leaderboard_.attrs["caption"].startswith(f"Score: {label},")


def test_the_table_agrees_with_scikit_learn():
    assert METRICS.keys() == {*SCORER_NAMES, "specificity"}
    for name in SCORER_NAMES:
        metric = METRICS[name]
        assert (metric.sign == -1) == SCORER_NAMES[name].startswith("neg_"), name
        function = (
            repr(metrics.get_scorer(SCORER_NAMES[name])).split("(")[1].split(",")[0]
        )
        is_for_numbers = getattr(metrics, function, fit).__module__.endswith(
            "_regression"
        )
        assert (metric.task == "regression") == is_for_numbers, name
    assert METHODS.keys() <= METRICS.keys()


@pytest.mark.parametrize(
    ("scoring", "value"),
    [
        ("mean_absolute_percentage_error", 0),
        ("root_mean_squared_log_error", -1),
        ("mean_poisson_deviance", -0.5),
        ("mean_gamma_deviance", 0),
    ],
)
@pytest.mark.parametrize("side", ["train", "test"])
def test_a_target_that_the_metric_is_not_defined_for_is_refused(
    scoring, value, side, X
):
    y = np.exp(X[:, 0])
    y[getattr(cvh.holdout(X, y), side).rows[0]] = value
    with pytest.raises(ValueError, match=f"needs targets .* but one is {value}"):
        cvh.select_model(X, y, {"m": Ridge()}, scoring=scoring)


@pytest.mark.parametrize("name", ["neg_mean_squared_error", "r2", "roc_auc", "f1"])
def test_scikit_learns_own_scorer_is_as_good_as_its_name(name, X):
    y = X[:, 0] + X[:, 1] ** 3
    y, model = (
        (y, Ridge())
        if name in ("neg_mean_squared_error", "r2")
        else (y > 0, LogisticRegression())
    )
    by_scorer = cvh.select_model(X, y, {"m": model}, scoring=metrics.get_scorer(name))
    assert by_scorer.test == cvh.select_model(X, y, {"m": model}, scoring=name).test
    assert by_scorer.test.low < by_scorer.test.high


def test_a_users_function_is_not_mistaken_for_its_namesake(X):
    def mean_squared_error(y, predicted):
        return 7 * np.mean((y - predicted) ** 2)

    scorer = metrics.make_scorer(mean_squared_error, greater_is_better=False)
    expected = 7 * fit(X, X[:, 0] ** 3, scoring="mean_squared_error").best_score_
    assert fit(X, X[:, 0] ** 3, scoring=scorer).best_score_ == pytest.approx(expected)


def test_a_fold_without_every_class_is_refused_for_the_auc_of_many(X):
    y = np.r_[np.arange(97) % 2, [2] * 3]
    with pytest.raises(ValueError, match="holds only 2 of the 3 classes.*Pass cv=3"):
        fit(X, y, scoring="roc_auc_ovr")
