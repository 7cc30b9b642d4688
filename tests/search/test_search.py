import io
import pickle
import re
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin, clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator

import cvhelpers as cvh
from cvhelpers._search import runner
from tests.helpers import run_python
from tests.oracle import assert_matches_grid_search

TREE = DecisionTreeClassifier(random_state=0)
GRIDS = [
    (TREE, {"max_depth": [1, 3, None], "criterion": ["gini", "entropy"]}),
    (
        make_pipeline(StandardScaler(), LogisticRegression()),
        {"logisticregression__class_weight": [{0: 9, 1: 1}, None]},
    ),
    (
        make_pipeline(StandardScaler(), PCA(), SVC()),
        {"pca__n_components": [1, 3], "svc__C": [0.1, 9]},
    ),
    (
        KNeighborsClassifier(),
        {"n_neighbors": [1, 2, 5, 14], "weights": ["uniform", "distance"]},
    ),
    (
        Pipeline([("scale", StandardScaler()), ("model", TREE)]),
        [
            {"scale": ["passthrough", None], "model__max_depth": [2]},
            {"model": [GaussianNB(), SVC()]},
        ],
    ),
]


@settings(max_examples=40)
@given(
    st.sampled_from(GRIDS),
    st.sampled_from(
        ["accuracy", "balanced_accuracy", "f1", "roc_auc", "matthews_corrcoef"]
    ),
    st.integers(40, 90),
    st.integers(2, 4),
    st.sampled_from([0, 8]),
    st.integers(0, 999),
)
def test_scores_and_winner_are_grid_searchs(
    candidate, scoring, n_rows, cv, decimals, seed
):
    X, y = make_classification(n_rows, 5, random_state=seed)
    ours, theirs = assert_matches_grid_search(
        *candidate, X.round(decimals), y, cv, scoring
    )
    assert ours.best_params_ == theirs.best_params_
    for key, expected in theirs.cv_results_.items():
        if key.startswith(("rank", "param_")):
            assert ours.cv_results_[key].tolist() == expected.tolist()


def test_several_metrics_match_and_the_first_decides(cancer):
    scoring = ["neg_log_loss", "accuracy", "average_precision", "neg_brier_score"]
    search, _ = assert_matches_grid_search(*GRIDS[1], *cancer, scoring=scoring)
    results = search.cv_results_
    assert (
        results["mean_test_score"].tolist()
        == results["mean_test_neg_log_loss"].tolist()
    )
    assert (
        search.leaderboard_["accuracy"][0]
        == results["mean_test_accuracy"][search.best_index_]
    )


def test_texts_and_sparse_matrices_match(rng):
    y = rng.integers(2, size=60)
    texts = pd.Series(
        [" ".join(f"w{w}" for w in rng.integers(20, size=8) + 5 * c) for c in y]
    )
    model = make_pipeline(TfidfVectorizer(), MultinomialNB())
    grid = {"tfidfvectorizer__min_df": [1, 3], "multinomialnb__alpha": [0.1, 1]}
    assert_matches_grid_search(model, grid, texts, y, scoring="accuracy")
    X = sparse.coo_matrix(TfidfVectorizer().fit_transform(texts))
    assert_matches_grid_search(Ridge(), {"alpha": [0.1, 1]}, X, y)


def test_leading_steps_are_fitted_once_per_fold_across_candidates(cancer, monkeypatch):
    fits, fit = [], StandardScaler.fit
    monkeypatch.setattr(
        StandardScaler, "fit", lambda *a, **k: fits.append(1) or fit(*a, **k)
    )
    cvh.ModelSearchCV({"logistic": GRIDS[1], "svm": GRIDS[2]}, refit=False).fit(*cancer)
    assert len(fits) == 5


def square_in_place(X):
    X **= 2
    return X


def test_a_step_that_changes_its_input_spoils_nothing(rng):
    X, y = rng.normal(size=(80, 3)), rng.normal(size=80)
    before = X.copy()
    steps = [
        ("a", StandardScaler(copy=False)),
        ("b", None),
        ("model", Ridge(copy_X=False, solver="svd")),
    ]
    grid = {
        "b": [FunctionTransformer(square_in_place), "passthrough"],
        "model__alpha": [1, 9],
    }
    assert_matches_grid_search(Pipeline(steps), grid, X, y)
    report = cvh.select_model(X, y, {"m": (Pipeline(steps), grid)})
    cvh.ModelSearchCV({"m": Pipeline(steps)}).fit(X, y)
    assert np.array_equal(X, before)
    assert np.array_equal(report.split.test.X, before[report.split.test.rows])


def test_different_lambdas_are_not_mistaken_for_one_step(diabetes):
    model = make_pipeline(FunctionTransformer(), DecisionTreeRegressor(random_state=0))
    grid = {"functiontransformer__func": [lambda X: X[["bmi"]], lambda X: X[["age"]]]}
    assert_matches_grid_search(model, grid, *diabetes)


def test_a_pipeline_subclass_is_fitted_whole(diabetes):
    class FirstRows(Pipeline):
        def fit(self, X, y):
            return super().fit(X[:50], y[:50])

    model = FirstRows([("scale", StandardScaler()), ("ridge", Ridge())])
    assert_matches_grid_search(model, {"ridge__alpha": [1, 9]}, *diabetes)


def test_a_users_scorer_gets_the_whole_pipeline_and_raw_rows(diabetes):
    def scorer(model, X, y):
        return (
            model.score(X, y)
            + X["age"].mean()
            + model.named_steps["standardscaler"].mean_[0]
        )

    model = make_pipeline(StandardScaler(), Ridge())
    assert_matches_grid_search(
        model, {"ridge__alpha": [1, 9]}, *diabetes, scoring=scorer
    )


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_workers_give_the_same_scores(backend, cancer):
    search = cvh.ModelSearchCV(dict(enumerate(GRIDS)), cv=3)
    alone = search.fit(*cancer).cv_results_["mean_test_score"].tolist()
    with joblib.parallel_config(backend=backend):
        search.set_params(n_jobs=2).fit(*cancer)
    assert search.cv_results_["mean_test_score"].tolist() == alone


@pytest.mark.slow
def test_the_same_call_runs_on_dask(cancer):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address=None,
    )
    with cluster, distributed.Client(cluster), joblib.parallel_config(backend="dask"):
        search = cvh.ModelSearchCV({"tree": GRIDS[0]}, n_jobs=-1).fit(*cancer)
        assert (
            sum(worker.state.executed_count for worker in cluster.workers.values()) > 0
        )
    alone = cvh.ModelSearchCV({"tree": GRIDS[0]}).fit(*cancer)
    assert search.leaderboard_.equals(alone.leaderboard_)


def test_the_leaderboard_is_in_natural_units_best_first(diabetes):
    search = cvh.ModelSearchCV({"ridge": (Ridge(), {"alpha": [1e5, 1]})}).fit(*diabetes)
    board = search.leaderboard_
    assert list(board) == ["model", "params", "score", "std"]
    assert board.attrs["caption"] == "Score: RMSE, lower is better"
    assert board["params"].tolist() == [{"alpha": 1}, {"alpha": 1e5}]
    assert board["score"][0] == -search.best_score_ > 0


def test_an_unseeded_splitter_is_drawn_once_and_a_tie_goes_to_the_first(diabetes):
    search = cvh.ModelSearchCV(
        {"b": Ridge(), "a": Ridge()}, cv=KFold(shuffle=True)
    ).fit(*diabetes)
    assert search.cv_results_["rank_test_score"].tolist() == [1, 1]
    assert search.best_name_ == "b"


def test_refit_takes_a_callable_or_false(diabetes):
    search = cvh.ModelSearchCV(
        {"ridge": (Ridge(), {"alpha": [1, 1e5]})}, refit=lambda results: 1
    )
    assert search.fit(*diabetes).best_estimator_.alpha == 1e5
    assert search.set_params(refit=False).fit(*diabetes).best_params_ == {"alpha": 1}
    with pytest.raises(NotFittedError, match="refit=True"):
        search.predict(diabetes[0])


class Flaky(RegressorMixin, BaseEstimator):
    """Perfect, except when it is asked about row 0."""

    def __init__(self, fault=None):
        self.fault = fault

    def fit(self, X, y):
        return self

    def predict(self, X):
        if 0 in X and self.fault is None:
            raise RuntimeError("out of luck")
        return np.where(X[:, 0] == 0, self.fault or 0, X[:, 0])


@pytest.mark.parametrize(
    ("fault", "why"), [(None, "out of luck"), (np.nan, "nan"), (np.inf, "inf")]
)
def test_a_failing_candidate_is_listed_and_cannot_win(fault, why):
    X, y = np.arange(50.0)[:, None], np.arange(50.0)
    search = cvh.ModelSearchCV({"flaky": Flaky(fault), "poor": Ridge(1e6)}).fit(X, y)
    assert search.best_name_ == "poor"
    last = search.leaderboard_.iloc[-1]
    assert np.isnan(last["score"]) and why in last["note"] and "fold" in last["note"]
    with pytest.raises(ValueError, match=f"Every candidate failed:\n.*'flaky'.*{why}"):
        cvh.ModelSearchCV({"flaky": Flaky(fault)}).fit(X, y)


def test_an_unseen_category_fails_a_users_candidate(rng):
    X = pd.DataFrame({"colour": ["teal"] + ["red", "blue"] * 20})
    model = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["colour"])), Ridge()
    )
    with pytest.raises(ValueError, match="unknown categories.*teal"):
        cvh.ModelSearchCV({"m": model}).fit(X, rng.normal(size=41))


def test_an_interrupt_stops_the_search(diabetes):
    def interrupt(X):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cvh.ModelSearchCV(
            {"m": make_pipeline(FunctionTransformer(interrupt), Ridge())}
        ).fit(*diabetes)


@pytest.mark.parametrize(
    ("candidates", "message"),
    [
        (Ridge(), "candidates must be"),
        ({}, "candidates must be"),
        ({"r": Ridge}, "'r' must be an estimator"),
        ({"r": (Ridge(), {"alfa": [1]})}, "'r'.*alfa"),
        ({"r": (TREE, {"alpha": [1]})}, "'r'.*alpha"),
        ({"r": (Ridge(), {"alpha": 1})}, "'r'.*list"),
        ({"r": Ridge(), "t": TREE}, "'t' is a classifier and 'r' is a regressor"),
        ({"t": TREE}, "Classification needs classes"),
    ],
)
def test_bad_candidates_are_refused(candidates, message, rng):
    with pytest.raises(ValueError, match=message):
        cvh.ModelSearchCV(candidates).fit(*rng.normal(size=(2, 20, 1)))


def test_it_behaves_as_an_estimator(cancer):
    X, y = cancer
    candidates = {"tree": GRIDS[0], "logistic": GRIDS[1]}
    before = joblib.hash(candidates)
    search = cvh.ModelSearchCV(candidates, cv=3).fit(X, y)
    assert joblib.hash(candidates) == before
    assert is_classifier(search) and not hasattr(clone(search), "cv_results_")
    assert np.array_equal(
        pickle.loads(pickle.dumps(search)).predict(X), search.predict(X)
    )
    assert cross_val_score(search, X, y, cv=2, scoring="roc_auc").min() > 0.95


EXPECTED_FAILURES = {
    "check_dtype_object": "a TypeError in every fit is reported as a ValueError",
    "check_supervised_y_2d": "a one-column y is taken as it is meant, with no warning",
    "check_requires_y_none": "y=None is refused, but not in scikit-learn's words",
}
FOR_REGRESSORS = {
    "check_complex_data": "a complex y is refused, but not in scikit-learn's words",
    "check_regressors_train": "score() is the search's metric, minus RMSE, and not R²",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("candidate", "expected"),
    [
        (LogisticRegression(), EXPECTED_FAILURES),
        ((Ridge(), {"alpha": [0.01, 1]}), EXPECTED_FAILURES | FOR_REGRESSORS),
    ],
)
@pytest.mark.slow
def test_check_estimator(candidate, expected):
    search = cvh.ModelSearchCV({"m": candidate}, cv=2)
    results = check_estimator(search, expected_failed_checks=expected)
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected)


def test_a_progress_bar_counts_every_fit_of_long_work_only(diabetes, monkeypatch):
    output = io.StringIO()
    bar = partial(runner.tqdm, file=output, mininterval=0, miniters=1, disable=False)
    monkeypatch.setattr(runner, "tqdm", bar)
    tree = DecisionTreeRegressor(random_state=0), {"max_depth": [1, 2]}
    search = cvh.ModelSearchCV({"tree": tree}, cv=3)
    monkeypatch.setattr(runner, "SECONDS_BEFORE_BAR", 3600)
    search.fit(*diabetes)
    assert output.getvalue() == ""
    monkeypatch.setattr(runner, "SECONDS_BEFORE_BAR", 0)
    search.fit(*diabetes)
    assert re.findall(r"(\d)/6", output.getvalue()) == list("0123456")
    for nest, total in [
        (partial(cvh.nested_cv, search, *diabetes, cv=2), 2),
        (partial(cvh.select_model, *diabetes, search.candidates, test_size=None), 11),
    ]:
        start = output.tell()
        nest()
        *states, erased, _ = output.getvalue()[start:].split("\r")[1:]
        # One bar on one line, which is blank at the end.
        assert states and all(f"/{total} [" in state for state in states)
        assert "\n" not in output.getvalue() and erased.isspace()


@pytest.mark.slow
def test_the_multiprocessing_backend_gives_the_same_scores():
    # In a fresh process, since a fork after OpenMP has run can hang.
    printed = run_python("""
import joblib, cvhelpers as cvh
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier as Tree

search = cvh.ModelSearchCV({"tree": (Tree(random_state=0), {"max_depth": [1, 2]})})
with joblib.parallel_config(backend="multiprocessing"):
    for n_jobs in 1, 2:
        search.set_params(n_jobs=n_jobs).fit(*load_iris(return_X_y=True))
        print(search.cv_results_["mean_test_score"])
""")
    alone, shared = printed.splitlines()
    assert alone == shared


def test_a_setting_inherits_nothing_from_another_part_of_the_grid(cancer):
    model = make_pipeline(StandardScaler(), SVC())
    grid = [
        {"svc__C": [0.01, 1], "svc__kernel": ["linear"]},
        {"svc__C": [0.01, 1], "standardscaler__with_std": [True, False]},
        {"svc__gamma": [0.001, 1]},
    ]
    assert_matches_grid_search(model, grid, *cancer, 3, "accuracy")


def test_a_grid_may_replace_all_the_steps(diabetes):
    steps = [("m", SimpleImputer()), ("ridge", Ridge())]
    grid = {"steps": [steps], "m__add_indicator": [True, False], "ridge__alpha": [1, 9]}
    assert_matches_grid_search(Pipeline([("m", Ridge())]), grid, *diabetes)


def test_boosting_gets_a_log_loss_after_seeing_one_class(rng):
    X, y = rng.normal(size=(60, 2)), np.r_[[0] * 20, np.arange(40) % 2]
    candidates = {
        "boosting": HistGradientBoostingClassifier(max_iter=2),
        "certain": DummyClassifier(),
    }
    search = cvh.ModelSearchCV(candidates, cv=TimeSeriesSplit(2), scoring="log_loss")
    boosting, certain = search.fit(X, y).cv_results_["split0_test_score"]
    assert boosting == pytest.approx(certain)


@pytest.mark.parametrize("target_type", ["float32", "float64"])
def test_a_model_that_predicts_in_float32_gets_grid_searchs_scores(target_type, rng):
    X = rng.normal(size=(60, 3)).astype("float32")
    y = (1000 + X[:, 0] + rng.normal(size=60)).astype(target_type)
    scoring = ["r2", "neg_root_mean_squared_error", "neg_max_error"]
    assert Lasso().fit(X, y).predict(X).dtype == "float32"
    assert_matches_grid_search(Lasso(), {"alpha": [0.01, 0.1]}, X, y, 3, scoring)
