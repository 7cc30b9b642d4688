"""A model must not be scored, in silence, on rows that it has seen."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvhelpers as cvh
from tests.helpers import finding

MEMORIZER = {"1-NN": KNeighborsClassifier(1)}


@pytest.fixture
def noise(rng):
    return rng.normal(size=(200, 5)), rng.integers(2, size=200)


def test_the_training_set_is_refused(noise):
    split = cvh.holdout(*noise)
    model = KNeighborsClassifier(1).fit(split.train.X, split.train.y)
    with pytest.raises(ValueError, match="part is the training set"):
        cvh.evaluate(model, split.train)


@pytest.mark.parametrize("convert", [np.array, pd.DataFrame, sparse.csr_array])
@pytest.mark.parametrize("n_fitted", [200, 170])
def test_a_search_is_not_scored_on_its_own_rows(convert, n_fitted, noise):
    X, y = noise
    search = cvh.ModelSearchCV(MEMORIZER).fit(convert(X[:n_fitted]), y[:n_fitted])
    with pytest.raises(
        ValueError, match=f"fitted on {n_fitted - 150} of these 50 rows"
    ):
        cvh.evaluate(search, cvh.Part(convert(X[:149:-1]), y[:149:-1]))
    search.fit(convert(X[:150]), y[:150])
    assert cvh.evaluate(search, cvh.Part(convert(X[150:]), y[150:])).value < 0.7


def test_a_reports_search_is_not_scored_on_all_rows(noise):
    report = cvh.select_model(*noise, MEMORIZER)
    assert cvh.evaluate(report.search, report.split.test) == report.test
    with pytest.raises(ValueError, match="fitted on 160 of these 200 rows"):
        cvh.evaluate(report.search, cvh.Part(*noise))


def test_a_survey_is_refused_only_when_its_rows_were_fitted(rng):
    X, y = rng.integers(6, size=(750, 3)), rng.integers(2, size=750)
    search = cvh.ModelSearchCV(MEMORIZER).fit(X[:600], y[:600])
    assert cvh.evaluate(search, cvh.Part(X[600:], y[600:])).value < 0.65
    with pytest.raises(ValueError, match="fitted on 120 of these"):
        cvh.evaluate(search, cvh.Part(X[:120], y[:120]))


def test_the_advice_for_separate_observations_works(noise):
    search = cvh.ModelSearchCV(MEMORIZER).fit(*noise)
    assert cvh.evaluate(search, cvh.Part(*noise, groups=range(200))).value == 1


def test_a_pickled_search_does_not_hold_its_rows(noise):
    search = cvh.ModelSearchCV({"m": LogisticRegression()}).fit(*noise)
    assert noise[0][0].tobytes()[:8] not in pickle.dumps(search)


HOLDERS = {
    "calibrated": lambda model, _: CalibratedClassifierCV(model, cv=2),
    "a step": lambda _, scaler: make_pipeline(scaler, LogisticRegression()),
    "in a grid": lambda _, scaler: (
        make_pipeline(StandardScaler(), LogisticRegression()),
        {"standardscaler": ["passthrough", scaler]},
    ),
    "two deep": lambda model, _: make_pipeline(CalibratedClassifierCV(model, cv=2)),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
def test_a_frozen_step_is_a_serious_finding_and_a_warning(hold, noise):
    fitted = KNeighborsClassifier(1).fit(*noise), StandardScaler().fit(noise[0])
    candidates = {"m": hold(*map(FrozenEstimator, fitted))}
    with pytest.warns(UserWarning, match="'m': holds a FrozenEstimator"):
        assert finding(cvh.select_model(*noise, candidates), "frozen-step").is_serious
    with pytest.warns(UserWarning, match="'m': holds a FrozenEstimator"):
        cvh.ModelSearchCV(candidates).fit(*noise)


@pytest.mark.parametrize("wrap", [lambda model: model, make_pipeline])
def test_a_frozen_model_is_refused(wrap, noise):
    frozen = FrozenEstimator(KNeighborsClassifier(1).fit(*noise))
    with pytest.raises(ValueError, match="'m': a FrozenEstimator cannot learn"):
        cvh.select_model(*noise, {"m": wrap(frozen)})


@pytest.mark.parametrize("columns", [[0], [2], [0, 1], [2, 3], [0, 1, 2]], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_a_few_rounded_measurements_repeat_by_chance(columns, seed):
    X, y = load_iris(return_X_y=True)
    X_train, X_test, y_train, y_test = train_test_split(
        X[:, columns], y, random_state=seed
    )
    search = cvh.ModelSearchCV(MEMORIZER).fit(X_train, y_train)
    test = cvh.Part(X_test, y_test)
    assert cvh.evaluate(search, test).value == search.score(X_test, y_test)
    assert "shared-rows" not in repr(cvh.audit(X_train, y_train, test=test))


def test_copies_that_a_split_divided_give_a_warning(noise):
    train, test = train_test_split(np.r_[:200, :100], random_state=0)
    X, y = noise
    search = cvh.ModelSearchCV(MEMORIZER).fit(X[train], y[train])
    with pytest.warns(UserWarning, match=f"fitted on {np.isin(test, train).sum()} of"):
        cvh.evaluate(search, cvh.Part(X[test], y[test]))
