"""A value gets one prediction in any spelling and any batch, or else an error."""

import contextlib
import io
import re
import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone

import cvhelpers as cvh
from cvhelpers._scoring.reuse import TEST_SETS

N = 240


def fit(values, effect, rng):
    """The default Ridge pipeline, in which every prepared feature moves the prediction."""
    X = pd.DataFrame({"v": values, "x": rng.normal(size=len(effect))})
    report = cvh.select_model(X, effect + 0.3 * rng.normal(size=len(X)), cv=2)
    rows = report.split.train.rows
    ridge, _ = report.search.candidates["ridge"]
    return clone(ridge).fit(X.iloc[rows], effect[rows]), report


def predict(model, values):
    return model.predict(pd.DataFrame({"v": values, "x": 0.0}))


@pytest.mark.parametrize(
    ("labels", "respelt"),
    [
        (pd.Categorical([1, 2, 3]), pd.Categorical([1.0, 2.0, 3.0])),
        (pd.Categorical([1.0, 2.0, 2.5]), ["1", "2", "2.50"]),
        (["01", "02", "10"], [1, 2, 10]),
        (["01", "02", "1E3"], [1.0, 2.0, 1000.0]),
        (["Clark_Lake", "Austin", "Éze"], ["clark_lake", " AUSTIN ", "éze"]),
        (["NA", "EU", "TRUE"], [np.nan, "eu", True]),
    ],
)
@pytest.mark.parametrize("n_more", [0, 40], ids=["one-hot", "target encoded"])
def test_a_category_in_another_spelling_is_the_same_category(
    labels, respelt, n_more, rng
):
    if n_more:
        more = [
            f"w{i}" if isinstance(labels[0], str) else 50 + i for i in range(n_more)
        ]
        labels = pd.Categorical([*labels, *more])
    code = np.arange(N) % len(labels)
    model, _ = fit(pd.Series(labels).take(code).array, 5.0 * code, rng)
    assert predict(model, respelt) == pytest.approx(predict(model, labels[:3]))
    assert np.ptp(predict(model, respelt)) > 5


def test_categories_that_training_tells_apart_stay_apart(rng):
    genes = np.array(["AA", "Aa", "aa"])
    model, _ = fit(genes[np.arange(N) % 3], 5.0 * (np.arange(N) % 3), rng)
    assert predict(model, genes) == pytest.approx([0, 5, 10], abs=0.1)
    with pytest.warns(UserWarning, match="not in its training rows"):
        predict(model, ["aA"])


@pytest.mark.parametrize("n_levels", [3, 60])
def test_a_new_category_warns_once_when_the_user_predicts_and_not_before(n_levels, rng):
    towns = np.array([f"town{i % n_levels}" for i in range(N)], dtype=object)
    towns[::20] = [f"hamlet{i}" for i in range(N // 20)]  # in folds and test set alike
    _, report = fit(towns, rng.normal(size=N), rng)
    with pytest.warns(UserWarning) as caught:
        predict(report.model, ["town1", "rome", "paris"])
    assert [str(warning.message) for warning in caught] == [
        "The model ignores a category that was not in its training rows, in column "
        "'v': rome"
    ]


def test_a_refitted_model_learns_new_categories(rng):
    model, _ = fit(np.array(["a", "b"])[np.arange(N) % 2], rng.normal(size=N), rng)
    X = pd.DataFrame({"v": np.array(["a", "c", "d"])[np.arange(N) % 3], "x": 0.0})
    with pytest.warns(UserWarning, match="not in its training rows"):
        predicted = clone(model).fit(X, np.arange(N) % 3).predict(X[:3])
    assert predicted == pytest.approx([0, 1, 2], abs=0.05)


@pytest.mark.parametrize("text", ["1,200", "$950", "950 kg", "95%", "9,5", "１２"])
def test_a_number_in_another_form_is_an_error_and_not_the_median(text, rng):
    price = rng.integers(1000, size=N)
    model, report = fit(["?", *map(str, price[1:])], price, rng)
    assert predict(model, ["950", " 950", 950.0]) == pytest.approx([950] * 3, abs=10)
    assert np.isfinite(predict(model, ["?", "unknown", "<5", None])).all()
    with pytest.raises(ValueError, match=re.escape(text)):
        predict(model, [text])
    X = report.data.X.copy()
    X.loc[report.split.test.rows[0], "v"] = text
    with pytest.raises(ValueError, match="'v' holds a text in the test rows"):
        cvh.select_model(X, report.data.y)


HOURS = pd.date_range("2024-01-01", periods=N, freq="37h", tz="America/New_York")


def test_times_are_read_on_the_clock_of_their_zone(rng):
    model, report = fit(HOURS, HOURS.hour.to_numpy(float), rng)
    assert "are those of its zone, America/New_York" in report.adjustments[0]
    clock = HOURS.tz_localize(None)
    for same in (
        HOURS,
        HOURS.tz_convert("Asia/Tokyo"),
        HOURS.astype(str),
        clock.astype(str),
    ):
        assert predict(model, same) == pytest.approx(HOURS.hour, abs=0.1)
    with pytest.raises(TypeError, match="tz_localize"):
        predict(model, clock)
    with pytest.raises(ValueError, match="ISO8601"):
        predict(model, ["01/08/2024 10:00"])


@pytest.mark.parametrize(
    ("trained", "given"),
    [
        (HOURS.astype(str), HOURS.tz_localize(None)),
        (HOURS.tz_localize(None).astype(str), HOURS),
        (HOURS.tz_localize(None), HOURS),
        (HOURS.tz_localize(None), HOURS[:5].astype(str)),
        (HOURS.strftime("%Y-%m-%d"), ["01/08/2024"]),
        (HOURS.strftime("%Y-%m-%d"), ["2024年8月1日"]),
    ],
)
def test_a_time_that_training_cannot_place_is_an_error(trained, given, rng):
    model, _ = fit(trained, rng.normal(size=N), rng)
    with pytest.raises((ValueError, TypeError)):
        predict(model, given)


def test_offsets_without_a_zone_are_said_to_be_read_in_utc(rng):
    model, report = fit(HOURS.astype(str), rng.normal(size=N), rng)
    assert "'v' was read as times in UTC" in report.adjustments[0]
    assert predict(model, HOURS.tz_convert("UTC")) == pytest.approx(
        predict(model, HOURS)
    )


# The values that each kind of column is drawn from.
POOLS = {
    "words": pd.Series(["Red", "dark blue", "NA", "true", "1e3", "007"]),
    "padded codes": pd.Series([f"{n:03}" for n in range(40)]),
    "category of whole numbers": pd.Series([1, 2, 3], dtype="category"),
    "category of decimals": pd.Series([1.0, 2.5, 3.0], dtype="category"),
    "category of truths": pd.Series([True, False], dtype="category"),
    "ranges": pd.Series(pd.cut([1, 5, 9], 3)),
    "store_id": pd.Series([3, 10, 200]),
    "mixed": pd.Series([1, 2.0, "three"]),
    "truths": pd.Series([True, False]),
    "nullable": pd.Series([1, 2, 30], dtype="Int64"),
    "decimals": pd.Series([0.1, 1e-7, 3.0, np.inf]),
    "marked numbers": pd.Series([*map(str, range(15)), "?", "<1", "NA", "n/a"]),
    "dates": pd.Series(HOURS.tz_localize(None)),
    "zoned": pd.Series(HOURS),
    "offsets": pd.Series(HOURS.astype(str)),
    "day first": pd.Series([*HOURS.strftime("%d/%m/%Y")[:30], "unknown"]),
    "months": pd.Series(pd.period_range("2020-01", periods=20, freq="M")),
    "durations": pd.Series(pd.to_timedelta([1, 30, 500], "h")),
}


@cache
def trained_on(kind, has_gaps):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({kind: POOLS[kind].sample(N, replace=True, random_state=0).array})
    # With NA among the words, CSV could not tell it from a gap.
    if has_gaps and kind != "words":
        X[kind] = X[kind].mask(rng.random(N) < 0.1)
    X["x"], y = rng.normal(size=N), rng.normal(size=N)
    TEST_SETS.clear()
    pipeline, _ = cvh.select_model(X, y, cv=2).search.candidates["ridge"]
    return clone(pipeline).fit(X, y), X


@pytest.mark.slow
@pytest.mark.parametrize("kind", POOLS)
@settings(max_examples=12)
@given(
    st.booleans(),
    st.lists(st.integers(0, N - 1), min_size=1, max_size=6),
    st.booleans(),
)
def test_a_row_gets_one_prediction_alone_in_a_batch_and_through_csv(
    kind, has_gaps, rows, has_blank
):
    model, X = trained_on(kind, has_gaps)
    batch = X.iloc[rows]
    if has_blank:
        batch = batch.reset_index(drop=True).reindex(range(len(rows) + 1))
    alone = X.iloc[rows[:1]]
    expected = model.predict(X)[rows]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*not in its training rows.*missing")
        for table in alone, batch:
            predicted = model.predict(table)[: len(rows)]
            assert predicted == pytest.approx(expected[: len(table)])
            reread = pd.read_csv(io.StringIO(table.to_csv(index=False)))
            # Durations are not read back from text, and numbers could be in any unit.
            allowed = (TypeError, Warning) if kind == "durations" else ()
            with contextlib.suppress(*allowed):
                assert model.predict(reread)[: len(rows)] == pytest.approx(predicted)
