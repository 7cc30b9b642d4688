from pathlib import Path

import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    PredefinedSplit,
    ShuffleSplit,
    TimeSeriesSplit,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import cvhelpers as cvh
from cvhelpers._search import problem
from cvhelpers._splitting import dataset
from tests.helpers import run_python

RIDGE = {
    "ridge": (
        make_pipeline(StandardScaler(), Ridge()),
        {"ridge__alpha": [0.1, 30, 1e4]},
    )
}


def test_the_four_steps_by_hand_give_the_same(diabetes):
    report, split = cvh.select_model(*diabetes, RIDGE), cvh.holdout(*diabetes)
    search = cvh.ModelSearchCV(RIDGE).fit(split.train.X, split.train.y)
    assert report.test == cvh.evaluate(search, split.test)
    assert report.model[0].n_samples_seen_ == len(split.train)
    guess = np.sqrt(np.mean((split.test.y - split.train.y.mean()) ** 2))
    assert report.baseline.value == pytest.approx(guess)
    assert report.findings == []


@pytest.mark.parametrize("candidates", [RIDGE, None])
@pytest.mark.slow
def test_the_test_rows_have_no_say(candidates, diabetes, rng):
    X, y = diabetes
    before = cvh.select_model(X, y, candidates)
    rows, X2, y2 = before.split.test.rows, X.copy(), y.copy()
    X2.iloc[rows], y2.iloc[rows] = (
        rng.normal(size=(len(rows), 10)),
        rng.normal(size=len(rows)),
    )
    after = cvh.select_model(X2, y2, candidates)
    assert after.test.value != before.test.value
    assert after.search.leaderboard_.equals(before.search.leaderboard_)
    assert np.array_equal(after.model.predict(X), before.model.predict(X))


@pytest.mark.slow
def test_noise_with_feature_selection_scores_chance(rng):
    model = make_pipeline(SelectKBest(), LogisticRegression())
    candidates = {"m": (model, {"selectkbest__k": [5, 20]})}
    y = np.arange(200) % 2
    scores = [
        cvh.select_model(rng.normal(size=(200, 300)), y, candidates).test.value
        for _ in range(12)
    ]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.06)


def test_labels_that_only_the_subject_predicts_score_chance_with_groups(rng):
    groups = np.arange(6000) // 6
    X = rng.normal(size=(1000, 4))[groups] + 0.01 * rng.normal(size=(6000, 4))
    y, candidates = rng.integers(2, size=1000)[groups], {"m": KNeighborsClassifier(1)}
    assert cvh.select_model(X, y, candidates).test.value > 0.99
    report = cvh.select_model(X, y, candidates, groups=groups)
    assert report.test.low < 0.5 < report.test.high and "groups" in report.test.note
    assert report.search.best_score_ == pytest.approx(0.5, abs=0.06)


def test_a_refit_function_picks_the_winner_which_learns_from_training_rows(diabetes):
    candidates = {"ridge": Ridge(), "mean": DummyRegressor()}
    report = cvh.select_model(*diabetes, candidates, refit=lambda results: 1)
    assert report.model.constant_.item() == pytest.approx(report.split.train.y.mean())


@pytest.mark.slow
def test_importing_the_package_loads_no_extras():
    loaded = run_python("import sys, cvhelpers; print(*sys.modules)").split()
    assert not {"matplotlib", "ipywidgets", "statsmodels", "cvhelpers.lessons"} & set(
        loaded
    )


@pytest.mark.slow
def test_the_readmes_example_runs(tmp_path, monkeypatch, capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec(readme.split("```python")[1].split("```")[0], names := {})
    printed = " ".join(capsys.readouterr().out.split())
    assert "'diagnosis' (2 classes) with accuracy 0.9" in printed
    assert "recall of 'malignant'" in printed
    assert names["report"].model.predict_proba(names["X"]).shape == (569, 2)
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    "cv",
    [
        TimeSeriesSplit(5),
        TimeSeriesSplit(5, test_size=1),
        KFold(5),
        PredefinedSplit(np.arange(160) // 40),
        [(np.r_[:100], np.r_[100:150])],
    ],
)
def test_folds_that_rest_on_the_order_of_the_rows_need_time(cv, rng):
    X, y = np.arange(200.0)[:, None], rng.normal(size=200).cumsum()
    with pytest.raises(ValueError, match="by their order.*pass time="):
        cvh.select_model(X, y, RIDGE, cv=cv)


def test_with_time_the_users_forward_folds_score_a_forecast(rng):
    X, y = np.arange(200.0)[:, None], rng.normal(size=200).cumsum()
    report = cvh.select_model(X, y, RIDGE, cv=TimeSeriesSplit(5), time=range(len(X)))
    assert report.split.test.rows.tolist() == list(range(160, 200))
    assert report.split.train.rows.tolist() == list(range(160))


@pytest.mark.parametrize(
    "cv", [KFold(shuffle=True), ShuffleSplit(2), LeaveOneOut(), "list"]
)
def test_folds_that_do_not_rest_on_the_order_are_used(cv, rng):
    X, y = rng.normal(size=(2, 40, 1))
    if cv == "list":
        train = cvh.holdout(X, y).train
        cv = cvh.make_folds(train.X, train.y)
    assert cvh.select_model(X, y, RIDGE, cv=cv).test.value > 0


def test_the_rows_the_task_and_the_copies_are_each_decided_once(diabetes, monkeypatch):
    calls = []

    def count(owner, name):
        function = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a: calls.append(name) or function(*a))

    count(cvh.Part, "__init__")
    count(dataset, "infer_task")
    count(dataset, "find_copies")
    count(problem, "default_metric")
    cvh.select_model(*diabetes, cv=2)
    assert calls == ["__init__", "infer_task", "find_copies", "default_metric"]


def test_an_error_on_the_test_rows_names_the_winner_and_the_cause(rng):
    X = np.r_[np.arange(99) % 3, 7][:, None]
    candidates = {"m": make_pipeline(OneHotEncoder(), Ridge())}
    with pytest.raises(
        ValueError, match="chose 'm'.*held-out rows.*unknown categories"
    ):
        cvh.select_model(X, rng.normal(size=100), candidates, time=range(100))
