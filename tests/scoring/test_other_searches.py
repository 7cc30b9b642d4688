"""scikit-learn's own searches, given to calls that are made for `ModelSearchCV`."""

import pytest
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.naive_bayes import GaussianNB

import cvhelpers as cvh

GRID = {"var_smoothing": [1e-9, 1e-3]}


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"scoring": "roc_auc"}, "roc_auc"),
        ({"scoring": "f1"}, "f1"),
        ({"scoring": "neg_log_loss"}, "neg_log_loss"),
        ({"scoring": get_scorer("recall")}, "recall"),
        ({"scoring": ["accuracy", "roc_auc"], "refit": "roc_auc"}, "roc_auc"),
        ({"scoring": {"a": "accuracy", "b": "precision"}, "refit": "b"}, "precision"),
        ({}, "accuracy"),
    ],
)
@pytest.mark.parametrize("is_random", [False, True])
def test_evaluate_takes_the_searchs_metric(options, name, is_random, cancer):
    split = cvh.holdout(*cancer)
    search = GridSearchCV(GaussianNB(), GRID, cv=2, **options)
    if is_random:
        search = RandomizedSearchCV(GaussianNB(), GRID, n_iter=2, cv=2, **options)
    search.fit(split.train.X, split.train.y)
    expected = get_scorer(name)(search, split.test.X, split.test.y)
    assert cvh.evaluate(search, split.test).value == pytest.approx(abs(expected))


@pytest.mark.parametrize(
    "call",
    [
        lambda search: cvh.compare(search, "a", "b"),
        cvh.plot_leaderboard,
        cvh.plot_curve,
        cvh.plot_grid,
    ],
)
def test_what_needs_the_folds_refuses_it(call, cancer):
    search = GridSearchCV(GaussianNB(), GRID, cv=2).fit(*cancer)
    with pytest.raises(TypeError, match="is a GridSearchCV. Pass report.search"):
        call(search)
