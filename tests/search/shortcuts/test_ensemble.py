import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import ensemble
from sklearn.base import clone, is_classifier
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeRegressor

import cvhelpers as cvh
from cvhelpers._search.shortcuts import stages
from tests.oracle import assert_matches_grid_search
from tests.search.shortcuts.sizes import SCORING, size_of, sizes_fitted, table

FOREST = {
    "max_features": [1, "sqrt", None],
    "bootstrap": [True, False],
    "min_samples_leaf": [1, 4],
    "warm_start": [False, True],
}
OPTIONS = {
    "RandomForest": FOREST,
    "ExtraTrees": FOREST,
    "GradientBoosting": {
        "subsample": [1.0, 0.6],
        "max_features": [None, 2],
        "learning_rate": [0.1, 1.0],
        "n_iter_no_change": [None, 1],
        "init": [None, "zero"],
    },
    "HistGradientBoosting": {
        "max_features": [1.0, 0.5],
        "learning_rate": [0.1, 1.0],
        "early_stopping": ["auto", True],
        "n_iter_no_change": [1],
        "min_samples_leaf": [3, 20],
    },
}
each_kind = pytest.mark.parametrize("kind", OPTIONS)


class OwnForest(ensemble.RandomForestRegressor):
    def predict(self, X):
        return super().predict(X) + self.n_estimators


def make(kind, n_classes=0, **params):
    task = "Classifier" if n_classes else "Regressor"
    return getattr(ensemble, kind + task)(**{"random_state": 0, **params})


@each_kind
@settings(max_examples=10)
@given(data=st.data(), n_classes=st.sampled_from([0, 2, 3]), seed=st.integers(0, 99))
def test_any_sizes_and_options_match(kind, data, n_classes, seed):
    options = {k: data.draw(st.sampled_from(v)) for k, v in OPTIONS[kind].items()}
    model = make(kind, n_classes, random_state=seed, **options)
    sizes = data.draw(st.lists(st.integers(1, 8), min_size=2, max_size=4))
    grid = {size_of(model): sizes}
    if data.draw(st.booleans()):
        model = Pipeline([("scale", StandardScaler()), ("m", model)])
        grid = {f"m__{size_of(model[-1])}": sizes, "m__max_depth": [2, 5]}
    X, y = table(np.random.default_rng(seed), n_classes)
    assert_matches_grid_search(model, grid, X, y, 2, SCORING[n_classes])


@each_kind
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_only_the_largest_is_fitted(kind, n_classes, rng, monkeypatch):
    model = Pipeline([("scale", StandardScaler()), ("m", make(kind, n_classes))])
    grid = {f"m__{size_of(model[-1])}": [4, np.int64(6), 2], "m__max_depth": [1, 3]}
    X, y = table(rng, n_classes)
    sizes = sizes_fitted(monkeypatch, model, grid, X, y, scoring=SCORING[n_classes])
    assert sizes == [6] * (2 * 3)


@pytest.mark.parametrize(
    "model",
    [
        make("GradientBoosting", learning_rate=1, n_iter_no_change=1),
        make(
            "HistGradientBoosting",
            learning_rate=1,
            early_stopping=True,
            n_iter_no_change=1,
            min_samples_leaf=2,
        ),
    ],
)
def test_sizes_beyond_an_early_stop_share_its_score(model, rng, monkeypatch):
    X, y = table(rng)
    grid = {size_of(model): [1, 2, 30, 60]}
    ours, _ = assert_matches_grid_search(model, grid, X, y, 3)
    first, _, large, largest = ours.cv_results_["mean_test_score"]
    assert first != large == largest
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [60] * 3


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        make("RandomForest", max_samples=0.5),
        make("RandomForest", 2, class_weight="balanced_subsample"),
        make("RandomForest", 2, monotonic_cst=[1, 0, 0, 0]),
        # Each fit gets its own copy of a generator, so all begin in one state.
        make("ExtraTrees", random_state=np.random.RandomState(0)),
        make("GradientBoosting", subsample=0.5, random_state=np.random.RandomState(0)),
        make("GradientBoosting", loss="huber"),
        make("GradientBoosting", 2, loss="exponential"),
        make("HistGradientBoosting", loss="quantile", quantile=0.3),
        make("HistGradientBoosting", 2, class_weight="balanced"),
    ],
)
def test_rarer_options_share_a_fit_and_match(model, rng, monkeypatch):
    n_classes = 2 * is_classifier(model)
    X, y = table(rng, n_classes)
    grid = {size_of(model): [2, 5]}
    assert_matches_grid_search(model, grid, X, y, 3, SCORING[n_classes])
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [5] * 3


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("model", "options"),
    [
        (OwnForest(random_state=0), {}),
        (make("RandomForest", random_state=None), {}),
        (make("RandomForest", oob_score=True), {}),
        (make("GradientBoosting", init=ExtraTreeRegressor()), {}),
        (make("ExtraTrees"), {"scoring": lambda model, X, y: model.score(X, y)}),
    ],
)
def test_what_cannot_be_matched_is_fitted_at_each_size(
    model, options, rng, monkeypatch
):
    grid = {"n_estimators": [2, 5]}
    sizes = sizes_fitted(monkeypatch, model, grid, *table(rng), **options)
    assert sizes == [2, 5] * 3


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@each_kind
@pytest.mark.parametrize("form", ["sparse", "missing", "categories"])
def test_other_kinds_of_table_match(kind, form, rng):
    X, y = table(rng)
    model = make(kind)
    if form == "sparse":
        X = sparse.csr_array(X)
    elif form == "missing":
        X = pd.DataFrame(np.where(X > 1.2, np.nan, X), columns=list("abcd"))
    else:
        X = pd.DataFrame({"a": X[:, 1], "b": pd.Categorical(7 * X[:, 0].round())})
        if "categorical_features" in model.get_params():
            model.set_params(categorical_features="from_dtype")
    grid = {size_of(model): [2, 4]}
    try:
        clone(model).set_params(**{size_of(model): 1}).fit(X, y)
    except (TypeError, ValueError) as error:
        with pytest.raises(ValueError, match=type(error).__name__):
            cvh.ModelSearchCV({"m": (model, grid)}).fit(X, y)
    else:
        assert_matches_grid_search(model, grid, X, y, 3)


@each_kind
def test_an_invalid_size_fails_alone_with_its_reason(kind, rng):
    model = make(kind)
    grid = {size_of(model): [2, 0, 3.0, 4, None]}
    ours, _ = assert_matches_grid_search(model, grid, *table(rng), 3)
    assert list(ours.failures_) == [1, 2, 4]
    assert all("InvalidParameterError" in why for why in ours.failures_.values())


def test_batches_of_trees_join_up(rng, monkeypatch):
    monkeypatch.setattr(stages, "_TREES_AT_ONCE", 3)
    model, grid = make("RandomForest"), {"n_estimators": [2, 3, 4, 8]}
    assert_matches_grid_search(model, grid, *table(rng), 3)
    assert sizes_fitted(monkeypatch, model, grid, *table(rng)) == [8] * 3


def test_the_grid_may_replace_the_last_step(rng, monkeypatch):
    model = Pipeline([("scale", StandardScaler()), ("m", make("RandomForest"))])
    grid = [
        {"m": [make("RandomForest"), make("ExtraTrees")], "m__n_estimators": [2, 4]},
        {"m": [Ridge()], "m__alpha": [1, 10]},
    ]
    assert_matches_grid_search(model, grid, *table(rng), 3)
    assert sizes_fitted(monkeypatch, model, grid, *table(rng)) == [4] * 3


def test_another_model_does_not_share_over_its_own_max_iter(rng):
    grid = {"ridge__alpha": [1, 10], "ridge__max_iter": [5, -1]}
    ours, _ = assert_matches_grid_search(make_pipeline(Ridge()), grid, *table(rng))
    assert list(ours.failures_) == [1, 3]


def test_the_winner_is_refitted_at_its_own_size(rng):
    X, y = table(rng)
    model, grid = make("GradientBoosting", learning_rate=1), {"n_estimators": [1, 40]}
    search = cvh.ModelSearchCV({"m": (model, grid)}).fit(X, y)
    expected = clone(model).set_params(n_estimators=1).fit(X, y)
    np.testing.assert_array_equal(search.predict(X), expected.predict(X))


@pytest.mark.slow
@each_kind
def test_workers_give_the_same_scores(kind, rng):
    model = make(kind, 2)
    grid = {size_of(model): [2, 5, 9], "max_depth": [1, 4]}
    assert_matches_grid_search(model, grid, *table(rng, 2), 3, SCORING[2], n_jobs=2)


def test_true_is_not_taken_for_one_tree(rng):
    grid = {"n_estimators": [True, 2, 3]}
    assert_matches_grid_search(make("GradientBoosting"), grid, *table(rng), 3)
