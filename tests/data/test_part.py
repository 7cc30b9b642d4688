from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

import cvhelpers as cvh


@pytest.mark.parametrize(
    "convert",
    [np.array, np.ndarray.tolist, sparse.coo_matrix, sparse.csc_array, pd.DataFrame],
)
def test_every_kind_of_input_gives_the_same_rows(convert, rng):
    X, y = rng.normal(size=(30, 3)), rng.normal(size=30)
    assert (
        cvh.holdout(convert(X), list(y)).test.rows.tolist()
        == cvh.holdout(X, y).test.rows.tolist()
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": [1.5] * 9}, r"10 rows but y has shape \(9,\)"),
        ({"y": np.ones((10, 2))}, "one value of y per row"),
        (
            {"y": [0.5] * 8 + [None] * 2},
            "y is missing in 2 of 10 rows, first at position 8",
        ),
        ({"y": [0.5] * 9 + [np.inf]}, "y is infinite in 1"),
        ({"y": ["a"] * 10}, "one class"),
        ({"y": ["a", 1] * 5}, "mixes text"),
        (
            {"groups": [None] + [1] * 9},
            "groups is missing in 1 of 10 rows, first at position 0",
        ),
        ({"groups": "patient"}, "Pass the column itself"),
        ({"groups": [1] * 10}, "Too few groups"),
        ({"time": pd.to_datetime(["2020-01-01"] * 9 + [None])}, "time is missing in 1"),
        ({"time": ["01/02/2020", "03/04/2020"] * 5}, "day or the month"),
        ({"time": ["2020-01-01"] * 9 + ["soon"]}, "'soon' at position 9"),
        ({"test_size": 20}, "test_size=20"),
        ({"test_size": 0.5, "validation_size": 0.5}, "no rows for training"),
        ({"task": "ranking"}, "task='ranking'"),
        ({"X": []}, "no rows"),
        ({"X": "data.csv"}, "read_table"),
    ],
)
def test_bad_input_is_refused_with_its_cause(change, message, rng):
    with pytest.raises(ValueError, match=message):
        cvh.holdout(
            **{"X": rng.normal(size=(10, 2)), "y": rng.normal(size=10)} | change
        )


def test_a_reordered_index_is_refused_but_an_unrelated_one_is_not(diabetes):
    X, y = diabetes
    with pytest.raises(ValueError, match="different orders"):
        cvh.holdout(X, y.sample(frac=1, random_state=0))
    split = cvh.holdout(X.set_axis(X.index + 1000), y)
    assert split.test.y.tolist() == y.iloc[split.test.rows].tolist()


def test_values_without_an_index_go_with_a_shuffled_table(diabetes):
    X, y = (values.sample(frac=1, random_state=0) for values in diabetes)
    dates = pd.date_range("2020-01-01", periods=len(y))
    for time in dates, dates.strftime("%Y-%m-%d").tolist():
        train = cvh.holdout(X, y, time=time, test_size=0.1).train
        assert (
            cvh.select_model(
                X, y, {"m": LinearRegression()}, time=time, test_size=0.1
            ).split.train.rows.tolist()
            == train.rows.tolist()
        )


@pytest.mark.parametrize("other", ["P01 ", " P01", "p01", "P01\u00a0"])
def test_groups_that_may_be_one_subject_are_refused_with_fixes_that_work(other, rng):
    groups = ["P01", other, "P02", "P03", "P04", "P05"] * 5
    X, y = rng.normal(size=(2, 30, 1))
    with pytest.raises(ValueError, match="groups hold both") as error:
        cvh.holdout(X, y, groups=groups)
    assert f"'P01' and {other!r}" in str(error.value)
    fixes = [
        part.split(". ")[0].rstrip(".") for part in str(error.value).split("pass ")[1:]
    ]
    fixed = [
        cvh.Part(X, y, eval(fix, {"pd": pd, "groups": groups})).groups for fix in fixes
    ]
    assert [len(set(each)) for each in fixed] == [5, 6]


def test_a_number_and_its_text_are_not_two_groups():
    with pytest.raises(ValueError, match="both 1 and '1'"):
        cvh.Part([[0]] * 3, [1, 2, 3], groups=[1, "1", 2])


@pytest.mark.parametrize(
    ("time", "message"),
    [
        (
            ["01/15/60", "01/15/99"],
            "'01/15/60' could be in 1960 or in 2060.*four digits",
        ),
        (["15-Jan-65", "15-Jan-99"], "could be in 1965 or in 2065"),
        (["24/01/13", "23/12/20"], "year first or last.*pd.to_datetime"),
        (["24.01.13 10:30", "23.12.20 09:00"], "year first or last"),
    ],
)
def test_two_digit_years_that_can_be_read_two_ways_are_refused(time, message):
    with pytest.raises(ValueError, match=message):
        cvh.Part([[0], [1]], [0.5, 1.5], time=time)


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        (["01/13/24", "12/02/23"], ["2024-01-13", "2023-12-02"]),
        (["31/12/99", "13/01/00"], ["1999-12-31", "2000-01-13"]),
        (["01/15/2060", "01/15/1960"], ["2060-01-15", "1960-01-15"]),
    ],
)
def test_two_digit_years_that_the_column_settles_are_read(time, expected):
    read = cvh.Part([[0], [1]], [0.5, 1.5], time=time).time
    assert read.tolist() == pd.to_datetime(expected).tolist()


@pytest.mark.parametrize("candidates", [None, {"ridge": Ridge()}])
def test_a_polars_table_keeps_its_names(candidates, rng):
    X = pl.DataFrame({"a": rng.normal(size=80), "b": rng.integers(9, size=80)})
    if candidates is None:
        X = X.with_columns(colour=pl.Series(rng.choice(["red", "blue"], 80)))
    report = cvh.select_model(X, 3 * X["a"] + X["b"], candidates, cv=2)
    assert report.model.feature_names_in_.tolist() == X.columns
    assert report.model.predict(X) == pytest.approx(
        (3 * X["a"] + X["b"]).to_numpy(), abs=0.3
    )
    if candidates is None:
        assert (
            report.model.predict(X[X.columns[::-1]]).tolist()
            == report.model.predict(X).tolist()
        )
    else:
        with pytest.raises(ValueError, match="same order"):
            report.model.predict(X[X.columns[::-1]])


@pytest.mark.parametrize("candidates", [None, {"ridge": Ridge()}])
def test_mixed_column_names_give_a_result(candidates, rng):
    X = pd.DataFrame(rng.normal(size=(80, 2)), columns=[0, "b"])
    report = cvh.select_model(X, X[0] + X["b"], candidates, cv=2)
    model = report.search if candidates else report.model
    assert model.predict(X) == pytest.approx(X[0] + X["b"], abs=0.2)
    assert X.columns.tolist() == report.split.test.X.columns.tolist() == [0, "b"]


@pytest.mark.parametrize("convert", [pd.Series, np.asarray])
def test_ranges_from_qcut_are_classes(convert, rng):
    X = rng.normal(size=(150, 2))
    y = convert(pd.qcut(X.sum(axis=1), 3))
    report = cvh.select_model(X, y, {"logistic": LogisticRegression()})
    assert report.test.metric == "accuracy" and report.test.value > 0.85


@pytest.mark.parametrize("spelling", ["%y/%m/%d", "%y-%b-%d"])
@pytest.mark.parametrize("years_ago", [0, 6])
def test_a_series_with_the_year_first_is_never_read_day_first(spelling, years_ago):
    start = f"{pd.Timestamp.today().year - years_ago}-01-01"
    time = pd.date_range(start, periods=200, freq="3D").strftime(spelling)
    with pytest.raises(ValueError, match="year first or last"):
        cvh.Part(np.zeros((200, 1)), np.zeros(200), time=time)


@pytest.mark.parametrize("step", ["D", "MS"])
def test_a_spreadsheets_day_first_dates_are_read(step):
    dates = pd.date_range("2019-01-01", periods=60, freq=step)
    part = cvh.Part(np.zeros((60, 1)), np.zeros(60), time=dates.strftime("%d-%b-%y"))
    assert part.time.tolist() == dates.tolist()


def test_a_polars_category_stays_one():
    X = pl.DataFrame({"code": pl.Series(["100", "101"], dtype=pl.Categorical)})
    assert cvh.Part(X, [0, 1]).X["code"].dtype == "category"


def test_a_multiindex_as_groups_has_a_group_for_each_combination(rng):
    X, y, number = rng.normal(size=(120, 2)), rng.normal(size=120), np.arange(120) // 4
    groups = pd.MultiIndex.from_arrays(
        [number // 10, number % 10], names=["site", "no"]
    )
    report = cvh.select_model(X, y, {"m": Ridge()}, groups=groups)
    assert "30 groups" in report.method
    assert not set(number[report.split.train.rows]) & set(
        number[report.split.test.rows]
    )


@pytest.mark.parametrize("convert", [list, pd.Series, pl.Series])
def test_a_decimal_target_is_its_numbers(convert, diabetes):
    X, y = diabetes
    prices = convert([Decimal(int(value)) / 100 for value in y])
    expected = cvh.select_model(X, y / 100, {"m": Ridge()}).test.value
    assert cvh.select_model(X, prices, {"m": Ridge()}).test.value == expected
