import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

import cvhelpers as cvh


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture
def search(diabetes):
    tree = (
        DecisionTreeRegressor(random_state=0),
        {"max_depth": [2, 3, None], "min_samples_leaf": [1, 20]},
    )
    return cvh.ModelSearchCV(
        {"tree": tree, "ridge": (Ridge(), {"alpha": [1e4, 1, 100]})}
    ).fit(*diabetes)


def test_plot_folds_draws_each_rows_role():
    ax = plt.subplots()[1]
    assert cvh.plot_folds(iter([([0], [1]), ([0, 1], [2])]), ax=ax) is ax
    assert ax.images[0].get_array().tolist() == [[1, 2, 0], [1, 1, 2]]


def test_plot_leaderboard_draws_the_best_of_each_candidate(search):
    ax, best = (
        cvh.plot_leaderboard(search),
        search.leaderboard_.drop_duplicates("model"),
    )
    assert [label.get_text() for label in ax.get_yticklabels()] == best[
        "model"
    ].tolist()
    assert ax.lines[1].get_xdata() == pytest.approx(best["score"].tolist())


def test_plot_curve_draws_positive_errors_in_order(search):
    ax = cvh.plot_curve(search)
    assert ax.get_xscale() == "log" and ax.lines[-2].get_xdata().tolist() == [
        1,
        100,
        1e4,
    ]
    assert ax.lines[-2].get_ydata().min() == pytest.approx(-search.best_score_)
    labels = cvh.plot_curve(search, "max_depth", model="tree").get_xticklabels()
    assert [label.get_text() for label in labels] == ["2", "3", "None"]
    with pytest.raises(ValueError, match="max_depth.*min_samples_leaf"):
        cvh.plot_curve(search, model="tree")


def test_plot_grid_writes_each_score_in_its_cell(search):
    ax = cvh.plot_grid(search, "max_depth", model="tree")
    scores = -search.cv_results_["mean_test_score"][:6].reshape(3, 2)
    assert {t.get_position(): t.get_text() for t in ax.texts} == {
        place: f"{score:.1f}" for place, score in np.ndenumerate(scores)
    }


def test_a_grid_too_small_for_a_plot_names_one_that_works(diabetes):
    candidates = {"fixed": Ridge(), "tuned": (Ridge(), {"alpha": [1, 10]})}
    search = cvh.ModelSearchCV(candidates).fit(*diabetes)
    with pytest.raises(ValueError, match="varies 0 .* needs 1. Use plot_leaderboard"):
        cvh.plot_curve(search, model="fixed")
    with pytest.raises(ValueError, match="varies 1 .* needs 2. Use plot_curve"):
        cvh.plot_grid(search, model="tuned")


def test_one_feature_and_all_features_are_told_apart(diabetes):
    grid = {"max_depth": [2, 3], "max_features": [1, 1.0]}
    tree = DecisionTreeRegressor(random_state=0)
    report = cvh.select_model(*diabetes, {"tree": (tree, grid)})
    assert "max_features=1 " in repr(report) and "max_features=1.0" in repr(report)
    ax = cvh.plot_grid(report.search, "max_features")
    assert len({text.get_position() for text in ax.texts}) == 4
    for axes in ax, cvh.plot_curve(report.search, "max_features"):
        assert [label.get_text() for label in axes.get_xticklabels()] == ["1", "1.0"]
