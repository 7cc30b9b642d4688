"""What the whole project claims, beyond its digits, on another sample of the flights."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from tests.book.test_book_facts import numbers_after, read, run_unfolded

DAY = np.timedelta64(1, "D")


@pytest.fixture(scope="module")
def project():
    return run_unfolded(24, ("20000, random_state=0", "20000, random_state=1"))


def test_every_split_is_forward_with_a_gap_of_one_day(project):
    dates = project["train"]["date"]
    splits = [(dates.iloc[fit], dates.iloc[val]) for fit, val in project["forward"]]
    for earlier, later in [*splits, (dates, project["test"]["date"])]:
        assert later.min() - earlier.max() == 2 * DAY


def test_flights_that_never_arrived_are_kept_and_count_as_late(project):
    later, flights = project["later"], project["flights"]
    assert len(later) == (flights["month"] >= 10).sum()
    assert set(later.loc[later["arr_delay"].isna(), "late"]) == {True}


def test_the_clock_is_the_planned_time_and_not_the_real_one(project):
    hours, minutes = divmod(project["train"]["sched_dep_time"], 100)
    assert np.allclose(project["train"]["clock"], hours + minutes / 60)


def test_both_models_accept_a_new_destination(project):
    train, later, known = project["train"], project["later"], project["known"]
    new = later[~later["dest"].isin(train["dest"])]
    assert len(new) > 0 and new["risk"].between(0, 1).all()
    boosting = project["boosting"].fit(train[known], train["late"])
    assert np.isfinite(boosting.predict_proba(new[known])).all()


def test_the_linear_model_wins_narrowly_and_both_mistakes_look_better(project):
    scores = project["scores"]
    assert scores.idxmax() == "logistic"
    assert scores["logistic"] - scores["baseline"] < 0.03
    assert scores["boosting with date"] < scores["boosting"] + 0.02
    assert project["leak"] > 0.95 and project["mixed"] > scores.max() + 0.07


def test_shuffled_folds_gain_most_from_having_one_day_on_both_sides(project):
    train, validate = project["train"], project["validate"]
    splitter = GroupKFold(n_splits=5, shuffle=True, random_state=0)
    whole_days = splitter.split(train, groups=train["date"])
    apart = validate(*project["candidates"]["boosting with date"], folds=whole_days)
    gain = project["mixed"] - project["scores"]["boosting with date"]
    assert project["mixed"] - apart > gain / 2
    # The simpler model gains less, so these folds would choose the wrong one.
    linear = validate(*project["candidates"]["logistic"], folds=project["shuffled"])
    assert linear < project["mixed"]


def test_drawing_single_flights_gives_a_narrower_interval(project):
    late, risk = (project["test"][name].to_numpy() for name in ("late", "risk"))
    draws = np.random.default_rng(0).integers(len(late), size=(200, len(late)))
    scores = [roc_auc_score(late[rows], risk[rows]) for rows in draws]
    low, high = np.percentile(scores, [2.5, 97.5])
    by_days = project["result"].loc["AUC"]
    assert high - low < 0.8 * (by_days["high"] - by_days["low"])


def test_the_later_flights_bear_out_the_paragraph(project):
    reported = project["result"].loc["AUC"]
    later = project["measure"](project["later"])
    assert 0.55 < reported["low"] < later["AUC"] < reported["high"]
    for rows in project["test"], project["later"]:
        riskiest = rows.nlargest(len(rows) // 10, "risk")
        assert 1.5 < riskiest["late"].mean() / rows["late"].mean() < 2.5


def test_the_lead_grows_because_the_baseline_does_worse_in_the_later_months(project):
    """All the flights of the test months are scored, so the sample is not the cause."""
    summer = project["tidy"](project["flights"].query("month in [8, 9]"))
    summer["risk"] = project["model"].predict_proba(summer[project["columns"]])[:, 1]
    change = project["measure"](project["later"]) - project["measure"](summer)
    assert abs(change["AUC"]) < 0.01 and change["baseline"] < -0.02


def test_the_page_says_rightly_what_each_interval_holds():
    tested, later = read(24)[1].split("intervals from")[1].split(" later flights", 1)
    _, low, high = numbers_after("AUC", tested)
    assert low < numbers_after("AUC", later)[0] < high
    _, low, high = numbers_after("lead", tested)
    assert low < 0 < high < numbers_after("lead", later)[0]
