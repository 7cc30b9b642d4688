import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    GridSearchCV,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor

import cvhelpers as cvh
from tests.helpers import finding


def test_only_a_different_model_on_the_test_set_warns(diabetes):
    split = cvh.holdout(*diabetes, validation_size=0.2)
    train = split.train.X, split.train.y
    search, other = cvh.ModelSearchCV({"m": Ridge()}).fit(*train), Ridge(9).fit(*train)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for model in search, other:
            cvh.evaluate(model, split.validation)
        cvh.evaluate(search, split.test)
        cvh.evaluate(DummyRegressor().fit(*train), split.test)
        cvh.evaluate(
            pickle.loads(pickle.dumps(search.best_estimator_)), split.test, scoring="r2"
        )
    with pytest.warns(UserWarning, match="already scored a different model"):
        cvh.evaluate(other, split.test)
    with pytest.warns(UserWarning, match="already scored"):
        cvh.evaluate(other.set_params(alpha=99).fit(*train), split.test)


def test_a_grid_search_and_its_winner_are_one_model(diabetes):
    split = cvh.holdout(*diabetes)
    search = GridSearchCV(Ridge(), {"alpha": [1, 9]}).fit(split.train.X, split.train.y)
    assert cvh.evaluate(search, split.test) == cvh.evaluate(
        search.best_estimator_, split.test
    )


def test_select_model_with_other_candidates_warns_and_says_so(diabetes):
    first = cvh.select_model(*diabetes, {"ridge": Ridge()})
    again = cvh.select_model(*diabetes, {"ridge": Ridge()})
    assert again.method == first.method and "scored it once" in again.method
    with pytest.warns(UserWarning, match="already scored a different model") as caught:
        other = cvh.select_model(*diabetes, {"ridge": Ridge(100)})
    assert caught[0].filename == __file__
    assert "once" not in other.method and "also scored 1 other model" in other.method
    assert finding(other, "reused-test-set").is_serious


@pytest.mark.parametrize("convert", [pd.DataFrame, np.array, sparse.csr_array])
def test_a_cell_that_is_run_again_with_another_model_warns(convert, diabetes):
    def cell(model, seed=0):
        split = cvh.holdout(convert(diabetes[0]), diabetes[1], random_state=seed)
        cvh.evaluate(model.fit(split.train.X, split.train.y), split.test)

    cell(Ridge())
    cell(Ridge())
    cell(Ridge(100), seed=1)
    with pytest.warns(UserWarning, match="already scored"):
        cell(Ridge(100))


def test_the_same_rows_with_other_features_are_the_same_test_set(diabetes):
    X, y = diabetes
    cvh.select_model(X, y, {"ridge": Ridge()})
    with pytest.warns(UserWarning, match="already scored"):
        cvh.select_model(X.drop(columns="age"), y, {"ridge": Ridge()})


def test_other_rows_with_the_same_targets_are_another_test_set(rng):
    for _ in range(2):
        X = np.column_stack([np.ones(100), rng.normal(size=100)])
        assert (
            cvh.select_model(X, np.arange(100) % 2, {"m": GaussianNB()}).n_models_tested
            == 1
        )


def test_a_model_that_changes_as_it_predicts_is_one_model(diabetes):
    split = cvh.holdout(*diabetes)
    model = KNeighborsRegressor().fit(split.train.X, split.train.y)
    assert cvh.evaluate(model, split.test) == cvh.evaluate(model, split.test)


def test_models_that_differ_only_in_their_probabilities_are_different(rng):
    X = np.sign(rng.normal(size=(100, 1))) + 0.1 * rng.normal(size=(100, 1))
    test = cvh.Part(X, X[:, 0] > 0)
    cvh.evaluate(LogisticRegression().fit(test.X, test.y), test, scoring="log_loss")
    with pytest.warns(UserWarning, match="already scored"):
        cvh.evaluate(
            LogisticRegression().fit(X[:50], test.y[:50]), test, scoring="log_loss"
        )


def test_the_type_that_stores_the_labels_makes_no_other_model(cancer):
    X, y = cancer
    for dtype in "bool", "boolean", "int":
        report = cvh.select_model(X, y.astype(dtype), {"m": GaussianNB()})
        assert report.n_models_tested == 1
