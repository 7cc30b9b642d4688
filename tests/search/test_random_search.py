import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import ParameterSampler, RandomizedSearchCV
from sklearn.tree import DecisionTreeRegressor

import cvhelpers as cvh
from tests.helpers import codes

ALPHAS = {"alpha": stats.loguniform(0.01, 1000)}
TREES = {"max_depth": stats.randint(1, 9), "criterion": ["squared_error", "poisson"]}


@pytest.mark.parametrize(
    ("model", "space"),
    [(Ridge(), ALPHAS), (DecisionTreeRegressor(random_state=0), TREES)],
)
def test_a_sampler_gives_the_scores_of_randomized_search(model, space, diabetes):
    sampler = ParameterSampler(space, n_iter=7, random_state=3)
    ours = clone(cvh.ModelSearchCV({"m": (model, sampler)}, scoring="r2")).fit(
        *diabetes
    )
    theirs = RandomizedSearchCV(model, space, n_iter=7, random_state=3, cv=ours.folds_)
    expected = theirs.fit(*diabetes).cv_results_
    assert ours.cv_results_["params"] == expected["params"]
    assert ours.cv_results_["mean_test_score"] == pytest.approx(
        expected["mean_test_score"]
    )


def test_the_users_generator_is_not_advanced(diabetes):
    sampler = ParameterSampler(ALPHAS, 3, random_state=np.random.RandomState(0))
    search = cvh.ModelSearchCV({"m": (Ridge(), sampler)})
    first = search.fit(*diabetes).cv_results_["params"]
    assert search.fit(*diabetes).cv_results_["params"] == first


def test_the_report_says_how_the_settings_were_drawn(diabetes):
    report = cvh.select_model(*diabetes, {"m": (Ridge(), ParameterSampler(ALPHAS, 4))})
    assert "unseeded-candidate" in codes(report)
    drawn = (
        "4 settings drawn at random (no seed) with alpha from loguniform(0.01, 1000)"
    )
    assert drawn in report.method


@pytest.mark.parametrize("grid", [ALPHAS, [ALPHAS], {"alpha": [ALPHAS["alpha"]]}])
def test_a_distribution_in_a_plain_grid_is_shown_the_sampler(grid, diabetes):
    with pytest.raises(
        ValueError, match=r"'m': 'alpha' is a distribution.*ParameterSampler\("
    ):
        cvh.ModelSearchCV({"m": (Ridge(), grid)}).fit(*diabetes)
