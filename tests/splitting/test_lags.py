import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor

import cvhelpers as cvh
from tests.helpers import codes


@pytest.fixture
def sales(rng):
    """Four shops over 60 months, in no order, and with a few months missing."""
    shop, month = np.divmod(np.arange(240), 60)
    y = rng.normal(size=(4, 60)).cumsum(axis=1).ravel()
    table = pd.DataFrame({"shop": shop, "month": month, "y": y})
    return table.drop(index=[17, 100, 101])


def lag(table, steps, column="y"):
    return table.groupby("shop")[column].shift(steps)


def select(table, feature, candidates=None, **options):
    table = table.assign(past=feature).sample(frac=1, random_state=0)
    options = {"groups": table["shop"], "gap": 2, "cv": 2, **options}
    return cvh.select_model(
        table[["past"]], table["y"], candidates, time=table["month"], **options
    )


FEATURES = {
    "one step": (lambda t: lag(t, 1), "1 time earlier"),
    "two steps": (lambda t: lag(t, 2), "2 times earlier"),
    "other units": (lambda t: (5 - lag(t, 1) / 3).astype("float32"), "1 time earlier"),
    "a log": (lambda t: np.log(lag(t, 1) + 100), "1 time earlier"),
    "an inverse": (lambda t: 1 / (lag(t, 2) + 100), "2 times earlier"),
    "filled in": (lambda t: lag(t, 1).fillna(0), "1 time earlier"),
    "as text": (lambda t: lag(t, 1).astype(str), "1 time earlier"),
    "the next": (lambda t: lag(t, -1), "1 time later"),
}


@pytest.mark.parametrize(("make", "when"), FEATURES.values(), ids=FEATURES)
def test_a_target_that_is_not_yet_known_is_refused_or_a_finding(make, when, sales):
    with pytest.raises(ValueError, match=f"'past' holds the target from {when}"):
        select(sales, make(sales))
    report = select(sales, make(sales), {"m": DummyRegressor()})
    found = [f for f in report.findings if when in f.message]
    assert found[0].is_serious and "from 3 times earlier, or more" in found[0].message


def test_one_series_and_classes_are_checked_too(sales):
    one = sales[sales["shop"] == 0]
    with pytest.raises(ValueError, match="1 time earlier"):
        select(one, lag(one, 1), groups=None)
    sales["y"] = np.where(sales["y"] % 2 > 1, "up", "down")
    with pytest.raises(ValueError, match="2 times earlier"):
        select(sales, lag(sales, 2))


def test_several_series_are_checked_without_groups(sales):
    with pytest.raises(ValueError, match="1 time earlier"):
        select(sales, lag(sales, 1), groups=None)
    sales["y"] = sales["y"] // 8  # Few values, which recur at any lag.
    assert select(sales, lag(sales, 3), groups=None, task="regression").left_out == {}


@pytest.mark.parametrize(("steps", "gap"), [(3, 2), (12, 2), (1, 0)])
def test_a_lag_beyond_the_gap_is_a_feature(steps, gap, sales):
    report = select(sales, lag(sales, steps), gap=gap)
    assert report.left_out == {} and "holds the target" not in repr(report.findings)


def test_a_slow_class_with_an_honest_lag_is_not_refused(sales):
    sales["y"] = (sales["month"] // 10 + sales["shop"]) % 2
    assert "target-leak" not in codes(select(sales, lag(sales, 3)))


def test_a_rising_target_is_not_taken_for_a_lag_in_the_same_order(sales):
    sales["y"] = 1000 * sales["shop"] + 10 * sales["month"] + sales["y"] % 1
    sales.loc[sales["month"] == 45, "y"] -= 500  # the last training time
    assert select(sales, np.log(lag(sales, 3) + 100)).left_out == {}
