import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

import cvhelpers as cvh
from cvhelpers._search.shortcuts.boosters import LightGBMShortcut
from tests.helpers import run_python
from tests.oracle import assert_matches_grid_search
from tests.search.shortcuts.sizes import SCORING, sizes_fitted, table

pytestmark = pytest.mark.filterwarnings("ignore:X does not have valid feature names")


def lgbm(n_classes=0, **params):
    kind = lightgbm.LGBMClassifier if n_classes else lightgbm.LGBMRegressor
    # Or LightGBM times two ways to build its histograms, and takes the faster one.
    fixed = {"force_col_wise": True, "verbose": -1, "n_jobs": 1}
    return kind(min_child_samples=3, **fixed, **params)


def xgb(n_classes=0, **params):
    kind = xgboost.XGBClassifier if n_classes else xgboost.XGBRegressor
    return kind(n_jobs=1, **params)


SHARED_OPTIONS = {
    "random_state": [None, 0, 7],
    "subsample": [1.0, 0.6],
    "colsample_bytree": [1.0, 0.3],
    "learning_rate": [0.1, 1.0],
    "reg_alpha": [0, 2],
}
OPTIONS = {
    lgbm: SHARED_OPTIONS
    | {
        "subsample_freq": [0, 1, 3],
        "min_split_gain": [0, 3],
        "extra_trees": [False, True],
        "boost_from_average": [True, False],
    },
    xgb: SHARED_OPTIONS
    | {
        "gamma": [0, 3],
        "tree_method": ["hist", "approx", "exact"],
        "num_parallel_tree": [1, 3],
    },
}
each_library = pytest.mark.parametrize("make", OPTIONS)


class OwnLightGBM(lightgbm.LGBMRegressor):
    pass


class OwnXGBoost(xgboost.XGBRegressor):
    pass


def squared_error(y, predicted):
    return predicted - y, np.ones(len(y))


def coded_table(rng, n_classes=0):
    """XGBoost takes no labels but 0, 1, 2 and so on."""
    X, y = table(rng, n_classes)
    return X, np.unique(y, return_inverse=True)[1] if n_classes else y


@each_library
@settings(max_examples=25)
@given(data=st.data(), n_classes=st.sampled_from([0, 2, 3]), seed=st.integers(0, 99))
def test_any_sizes_and_options_match(make, data, n_classes, seed):
    options = {k: data.draw(st.sampled_from(v)) for k, v in OPTIONS[make].items()}
    model = make(n_classes, **options)
    sizes = data.draw(st.lists(st.integers(1, 12), min_size=2, max_size=4))
    grid = {"n_estimators": sizes}
    if data.draw(st.booleans()):
        model = Pipeline([("scale", StandardScaler()), ("m", model)])
        grid = {"m__n_estimators": sizes, "m__max_depth": [2, 5]}
    X, y = coded_table(np.random.default_rng(seed), n_classes)
    assert_matches_grid_search(model, grid, X, y, 2, SCORING[n_classes])


@each_library
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_only_the_largest_is_fitted(make, n_classes, rng, monkeypatch):
    model = Pipeline([("scale", StandardScaler()), ("m", make(n_classes))])
    grid = {"m__n_estimators": [4, np.int64(6), 2], "m__max_depth": [1, 3]}
    X, y = coded_table(rng, n_classes)
    sizes = sizes_fitted(monkeypatch, model, grid, X, y, scoring=SCORING[n_classes])
    assert sizes == [6] * (2 * 3)


def test_rounds_that_lightgbm_drops_still_count_towards_a_size(rng, monkeypatch):
    X, y = table(rng)
    X[:, 2:] = rng.random((len(X), 2)) < 0.5  # Alone, these seldom give a split.
    model = lgbm(
        colsample_bytree=0.25, min_split_gain=4, subsample=0.7, subsample_freq=1
    )
    kept = [
        clone(model).set_params(n_estimators=size).fit(X, y).n_iter_ for size in (6, 30)
    ]
    assert kept[0] < 6 < kept[1]
    grid = {"n_estimators": [3, 6, 30]}
    assert_matches_grid_search(model, grid, X, y, 3)
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [30] * 3


@pytest.mark.parametrize(
    "model",
    [
        lgbm(boosting_type="goss", learning_rate=0.5),
        lgbm(data_sample_strategy="goss", learning_rate=0.5),
        lgbm(boosting_type="rf", subsample=0.6, subsample_freq=1),
        lgbm(2, boosting_type="rf", colsample_bytree=0.5),
        lgbm(2, class_weight="balanced"),
        lgbm(2, pred_early_stop=True, pred_early_stop_freq=1, pred_early_stop_margin=1),
        lgbm(objective="quantile", alpha=0.3),
        lgbm(linear_tree=True),
        lgbm(use_quantized_grad=True),
        lgbm(monotone_constraints=[1, 0, 0, 0]),
        lgbm(colsample_bytree=0.5, random_state=np.random.RandomState(0)),
        xgb(objective="reg:absoluteerror"),
        xgb(2, objective="binary:logitraw"),
        xgb(2, scale_pos_weight=3),
        xgb(booster="gbtree", grow_policy="lossguide", max_leaves=4),
        xgb(colsample_bynode=0.5, colsample_bylevel=0.5),
        xgb(monotone_constraints=(1, 0, 0, 0)),
    ],
)
def test_rarer_options_share_a_fit_and_match(model, rng, monkeypatch):
    n_classes = 2 * is_classifier(model)
    X, y = coded_table(rng, n_classes)
    grid = {"n_estimators": [2, 7]}
    assert_matches_grid_search(model, grid, X, y, 3, SCORING[n_classes][:2])
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [7] * 3


@pytest.mark.parametrize(
    "model",
    [
        lgbm(3, objective="multiclassova"),
        xgb(3, objective="multi:softmax"),
        xgb(3, multi_strategy="multi_output_tree"),
    ],
)
def test_other_objectives_for_three_classes_match(model, rng):
    grid = {"n_estimators": [2, 7]}
    assert_matches_grid_search(model, grid, *coded_table(rng, 3), 3, "accuracy")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        lgbm(boosting_type="dart", drop_rate=0.9, skip_drop=0),
        lgbm(boosting="DART", drop_rate=0.9, skip_drop=0),
        lgbm(num_iterations=5),
        lgbm(num_boost_round=3),
        lgbm(objective=squared_error),
        OwnLightGBM(**lgbm().get_params()),
        xgb(booster="dart", rate_drop=0.9),
        xgb(rate_drop=0.9),  # Newer versions drop trees without being named dart.
        xgb(booster="gblinear"),
        xgb(objective=squared_error),
        xgb(callbacks=[xgboost.callback.LearningRateScheduler([0.5, 0.4] * 3)]),
        OwnXGBoost(),
    ],
)
def test_what_cannot_be_matched_is_fitted_at_each_size(model, rng, monkeypatch):
    X, y = table(rng)
    grid = {"n_estimators": [2, 5]}
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [2, 5] * 3
    assert_matches_grid_search(model, grid, X, y, 3)


def test_every_other_name_that_lightgbm_has_for_these_parameters_is_listed():
    names = lightgbm.basic._ConfigAliases.get
    assert {"n_estimators", *LightGBMShortcut.unmatched} == names("num_iterations")
    assert {*LightGBMShortcut.booster_parameters} == names("boosting")


@each_library
def test_early_stopping_fails_with_the_librarys_reason(make, rng):
    candidate = make(early_stopping_rounds=2), {"n_estimators": [2, 5]}
    with pytest.raises(ValueError, match="(?i)(one|1) (validation )?dataset"):
        cvh.ModelSearchCV({"m": candidate}).fit(*table(rng))


@each_library
@pytest.mark.parametrize("form", ["sparse", "missing", "categories"])
def test_other_kinds_of_table_share_a_fit_and_match(make, form, rng, monkeypatch):
    X, y = table(rng)
    model = xgb(enable_categorical=True) if make is xgb else lgbm()
    if form == "sparse":
        X = sparse.csr_matrix(X)
    elif form == "missing":
        X = pd.DataFrame(np.where(X > 1.2, np.nan, X), columns=list("abcd"))
    else:
        X = pd.DataFrame(
            {"a": X[:, 1], "b": pd.Categorical(X[:, 0].round().astype(str))}
        )
    grid = {"n_estimators": [2, 4]}
    assert_matches_grid_search(model, grid, X, y, 3)
    assert sizes_fitted(monkeypatch, model, grid, X, y) == [4] * 3


def test_lightgbm_predicts_text_labels(rng, monkeypatch):
    X, y = table(rng, 3)
    grid = {"n_estimators": [2, 4]}
    assert_matches_grid_search(lgbm(3), grid, X, y, 3, SCORING[3])
    assert sizes_fitted(monkeypatch, lgbm(3), grid, X, y) == [4] * 3


@each_library
def test_an_odd_size_is_left_to_the_library(make, rng):
    grid = {"n_estimators": [2, 0, 3.0, 4, None]}
    assert_matches_grid_search(make(), grid, *table(rng), 3)


@each_library
def test_the_winner_is_refitted_at_its_own_size(make, rng):
    X, y = table(rng)
    model, grid = make(learning_rate=1, max_depth=2), {"n_estimators": [2, 60]}
    search = cvh.ModelSearchCV({"m": (model, grid)}).fit(X, y)
    expected = clone(model).set_params(n_estimators=2).fit(X, y)
    np.testing.assert_array_equal(search.predict(X), expected.predict(X))


@each_library
def test_with_no_seed_a_run_repeats_and_no_finding_says_otherwise(make, rng):
    X, y = table(rng)
    candidates = {"m": make(n_estimators=5, colsample_bytree=0.5)}
    first, second = (cvh.select_model(X, y, candidates) for _ in range(2))
    assert first.test == second.test and first.unseeded == []


@pytest.mark.slow
@each_library
def test_workers_give_the_same_scores(make, rng):
    grid = {"n_estimators": [2, 5, 9], "max_depth": [1, 4]}
    X, y = coded_table(rng, 2)
    assert_matches_grid_search(make(2), grid, X, y, 3, SCORING[2], n_jobs=2)


@pytest.mark.slow
def test_a_search_of_other_models_imports_neither_library():
    loaded = run_python(
        "import sys, cvhelpers, sklearn.datasets as d, sklearn.naive_bayes as b\n"
        "cvhelpers.select_model(*d.load_iris(return_X_y=True), {'m': b.GaussianNB()})\n"
        "print(*sys.modules)"
    ).split()
    assert "cvhelpers" in loaded and not {"lightgbm", "xgboost"} & set(loaded)
