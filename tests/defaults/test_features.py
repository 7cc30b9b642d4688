import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor

import cvhelpers as cvh
from tests.helpers import codes, finding, one_line, run_python


@pytest.mark.parametrize(
    "recode", [lambda y: y, lambda y: (32 - y / 1.8).astype("float32")]
)
def test_the_target_among_the_features_is_refused_unless_candidates_are_given(
    recode, diabetes
):
    X, y = diabetes
    X = X.assign(answer=recode(y))
    with pytest.raises(ValueError, match="target itself, in column 'answer'"):
        cvh.select_model(X, y)
    assert "target-leak" in codes(
        cvh.select_model(X, y, {"tree": DecisionTreeRegressor(random_state=0)})
    )


def test_relabelled_classes_are_refused(cancer):
    X, y = cancer
    with pytest.raises(ValueError, match="target itself"):
        cvh.select_model(X.assign(answer=y.map({0: "b", 1: "a"})), y)


def messy_table(rng, n=400):
    def gaps(values, dtype=None):
        return pd.Series(values, dtype=dtype).mask(rng.random(n) < 0.1)

    days = pd.to_timedelta(rng.integers(900, size=n), "D")
    return pd.DataFrame(
        {
            "row": np.arange(n),
            "note": [f"free text number {i}" for i in range(n)],
            "empty": np.nan,
            "x": rng.normal(size=n),
            "ratio": np.where(rng.random(n) < 0.02, np.inf, rng.random(n)),
            "count": gaps(rng.integers(9, size=n), "Int64"),
            "flag": rng.random(n) < 0.5,
            "maybe": gaps(rng.random(n) < 0.5, "boolean"),
            "loose": gaps(rng.random(n) < 0.5, object),
            "colour": gaps(["only once", *rng.choice(["red", "blue"], n - 1)]),
            "grade": gaps(rng.integers(3, size=n), "category"),
            "town": [
                f"town{'abcdefghij'[i // 10]}{'klmnopqrst'[i % 10]}"
                for i in rng.integers(100, size=n)
            ],
            "seen": gaps(pd.Timestamp("2020") + days),
            "spelt": gaps((pd.Timestamp("2020") + days).strftime("%d/%m/%Y")),
            "month": (pd.Timestamp("2020") + days).to_period("M"),
            "wait": gaps(days),
            "typed": [f"{v:.1f}" if v > 1 else "<1" for v in 9 * rng.random(n)],
        }
    )


@pytest.mark.parametrize("n_classes", [0, 2, 4])
@pytest.mark.slow
def test_default_candidates_take_a_messy_table(n_classes, rng):
    X = messy_table(rng)
    y = X["x"] + 2 * (X["colour"] == "red") + 0.5 * rng.normal(size=len(X))
    y = pd.qcut(y, n_classes, labels=list("abcd")[:n_classes]) if n_classes else y
    before = X.copy()
    report = cvh.select_model(X, y, cv=2)
    assert X.equals(before) and report.unseeded == []
    assert len(report.search.candidates) == 4 and "failed-candidate" not in codes(
        report
    )
    assert abs(report.test.value - report.baseline.value) > 0.2
    assert report.left_out == {"row": "an ID", "note": "free text", "empty": "constant"}
    assert "'note' (free text)" in repr(report)
    names = report.model[:-1].get_feature_names_out().tolist()
    assert len(names) == len(set(names)) == report.model[-1].n_features_in_
    assert {"numbers__x", "categories__colour_red"} <= set(names)
    new = X[:3].assign(colour="green", town=None, seen=pd.NaT, x=np.nan)
    with pytest.warns(UserWarning, match="not in its training rows"):
        assert pd.notna(report.model.predict(new)).all()
    X = report.split.train.X
    reordered = X[X.columns[::-1]].drop(columns="row")
    assert np.array_equal(report.model.predict(reordered), report.model.predict(X))


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        np.ndarray.tolist,
        sparse.csr_array,
        pd.DataFrame,
        lambda X: pd.Series(X[:, 0] + X[:, 1] + 0.1 * X[:, 2], name="x"),
    ],
)
def test_default_candidates_take_arrays(convert, rng):
    X = rng.normal(size=(120, 3))
    report = cvh.select_model(convert(X), X[:, 0] + X[:, 1] > 0, cv=2)
    if not isinstance(convert(X), pd.Series):
        assert len(report.model[:-1].get_feature_names_out()) == 3
    assert report.test.value > 0.85 and len(report.model.predict(convert(X))) == 120


@pytest.mark.parametrize("spelling", [None, "%d/%m/%Y", "%m/%d/%Y"])
def test_a_new_date_is_never_read_with_day_and_month_swapped(spelling, rng):
    dates = pd.date_range("2023-01-01", periods=240)
    X = pd.DataFrame({"seen": dates.strftime(spelling) if spelling else dates})
    model = cvh.select_model(X, np.arange(240) + rng.normal(size=240), cv=2).model
    august = pd.Timestamp("2023-08-01")
    for date in august, "2023-08-01", august.strftime(spelling or "%Y-%m-%d"):
        assert model.predict(pd.DataFrame({"seen": [date]})) == pytest.approx(
            212, abs=15
        )
    if not spelling:
        with pytest.raises(ValueError, match="ISO8601"):
            model.predict(pd.DataFrame({"seen": ["01/08/2023"]}))


def test_unusable_input_is_refused(diabetes):
    X, y = diabetes
    with pytest.raises(ValueError, match="TfidfVectorizer"):
        cvh.select_model([f"text number {i}" for i in range(len(y))], y)
    with pytest.raises(ValueError, match="several columns named 'age'"):
        cvh.select_model(X.rename(columns={"sex": "age"}), y)
    with pytest.raises(ValueError, match="candidates are for regression"):
        cvh.select_model(
            X, y, {"tree": DecisionTreeRegressor(random_state=0)}, task="classification"
        )


@pytest.mark.slow
def test_the_saved_model_predicts_without_cvhelpers(rng, tmp_path):
    X = messy_table(rng, 150)
    report = cvh.select_model(X, X["x"] + rng.normal(size=150), cv=2)
    model, X = report.model, report.split.train.X
    X = X.assign(colour=X["colour"].str.upper())
    joblib.dump((model, X), tmp_path / "model.joblib")
    printed = run_python(
        "import sys, joblib; sys.modules['cvhelpers'] = None;"
        f"model, X = joblib.load({str(tmp_path / 'model.joblib')!r}); print(model.predict(X).sum())"
    )
    assert float(printed) == pytest.approx(model.predict(X).sum())


def test_a_column_that_only_rises_with_the_target_is_not_refused():
    height = np.arange(58, 73)
    report = cvh.select_model(pd.DataFrame({"height": height}), 0.03 * height**2, cv=2)
    assert report.left_out == {} and report.test.value < 1


@pytest.mark.parametrize(
    ("mark", "share"), [("", 0.004), ("#DIV/0!", 0.08), (".", 0.08), ("<0.1", 0.6)]
)
@pytest.mark.parametrize("decimals", [0, 4])
def test_numbers_stored_as_text_are_read_as_numbers(mark, share, decimals, rng):
    x = rng.normal(size=300) * 10
    is_marked = (
        np.arange(300) % round(1 / share) == 1
        if share < 0.5
        else rng.random(300) < share
    )
    texts = np.where(is_marked, mark, [f"{value:.{decimals}f}" for value in x])
    X = pd.DataFrame({"dose": texts, "other": rng.normal(size=300)})
    report = cvh.select_model(
        X, np.where(is_marked, -30, x) + rng.normal(size=300), cv=2
    )
    assert report.left_out == {}
    assert "'dose' is stored as text and was read as numbers" in one_line(report)
    assert report.model.predict(X[~is_marked]) == pytest.approx(x[~is_marked], abs=4)


@pytest.mark.parametrize(
    "spell", ["{:,.0f}".format, "${:.2f}".format, "{:.1f}%".format]
)
def test_numbers_with_marks_inside_them_are_refused(spell, rng):
    X = pd.DataFrame(
        {"price": map(spell, rng.uniform(500, 5000, 100)), "x": rng.random(100)}
    )
    with pytest.raises(ValueError, match="'price' holds numbers as text.*read_table"):
        cvh.select_model(X, rng.normal(size=100))


def test_codes_are_not_read_as_numbers(rng):
    number = rng.integers(40, size=200)
    X = pd.DataFrame(
        {
            "ticket": [f"PC{n}" if n % 3 == 0 else str(n) for n in number],
            "postcode": [f"{n:05}" for n in number],
            "chosen": pd.Categorical(number.astype(str)),
            "store_id": number,
        }
    )
    report = cvh.select_model(X, rng.normal(size=200), cv=2)
    assert report.adjustments == [
        "'store_id' is named as an ID, so its numbers were read as categories."
    ]
    assert all(
        "many_levels" in name for name in report.model[:-1].get_feature_names_out()
    )


def test_dates_beside_a_mark_are_dates(rng):
    dates = pd.date_range("2020", periods=100).strftime("%Y-%m-%d").tolist()
    X = pd.DataFrame({"seen": ["unknown", *dates[1:]], "x": rng.normal(size=100)})
    report = cvh.select_model(X, np.arange(100) + rng.normal(size=100), cv=2)
    assert report.left_out == {} and report.test.value < report.baseline.value / 2


@pytest.mark.parametrize("name", ["day", "t", "id"])
def test_a_count_that_is_the_time_is_kept(name, rng):
    X = pd.DataFrame({name: np.arange(1, 151), "x": rng.normal(size=150)})
    report = cvh.select_model(
        X, 0.1 * X[name] + rng.normal(size=150), time=X[name], cv=2
    )
    assert report.left_out == {} and report.test.value < 1.5


def test_a_shuffled_rank_is_kept_and_a_row_number_is_not(rng):
    X = pd.DataFrame({"rank": rng.permutation(150) + 1, "n": np.arange(150)})
    X = X.drop(index=[3, 77])
    report = cvh.select_model(X, 0.1 * X["rank"] + rng.normal(size=148), cv=2)
    assert report.left_out == {"n": "an ID"} and report.test.value < 1.5
    assert not finding(report, "id-column").is_serious


@pytest.mark.parametrize("time", [range(150), pd.date_range("2020", periods=150)])
def test_a_count_in_the_order_of_the_time_is_kept(time, rng):
    X = pd.DataFrame(
        {"t": np.arange(1, 151), "flag": pd.array([None, True, False] * 50)}
    )
    y = 0.1 * X["t"] + rng.normal(size=150)
    assert cvh.select_model(X, y, time=time, cv=2).left_out == {}
    assert cvh.select_model(X, y, time=rng.permutation(150), cv=2).left_out == {
        "t": "an ID"
    }


@pytest.mark.parametrize("convert", [lambda n: n.astype(str), pd.Categorical])
def test_a_row_number_of_any_type_is_left_out(convert, rng):
    X = pd.DataFrame({"record": convert(np.arange(1, 121)), "x": rng.normal(size=120)})
    report = cvh.select_model(X, np.repeat([0, 1, 0, 1], 30), cv=2)
    assert report.left_out == {"record": "an ID"}


def test_one_leading_zero_does_not_make_numbers_codes(rng):
    x = rng.integers(200, size=150)
    X = pd.DataFrame({"dose": ["007", *map(str, x[1:])], "z": rng.normal(size=150)})
    assert (
        "read as numbers"
        in cvh.select_model(X, x + rng.normal(size=150), cv=2).adjustments[0]
    )


@pytest.mark.parametrize(("n_names", "n_each"), [(22, 1), (40, 2), (20, 6)])
def test_names_are_not_taken_for_labels_of_a_measured_target(n_names, n_each, rng):
    who = np.arange(n_names).repeat(n_each)
    X = pd.DataFrame({"who": [f"car{i}" for i in who], "x": rng.normal(size=len(who))})
    y = rng.normal(size=n_names)[who]
    assert cvh.select_model(X, y, cv=2).test.value >= 0
    assert "target-leak" not in codes(
        cvh.select_model(X, y, groups=X["who"], cv=2, random_state=1)
    )


def test_a_mark_in_the_test_rows_alone_is_a_missing_value(rng):
    X = pd.DataFrame(
        {"dose": rng.normal(size=100).astype(object), "x": rng.random(100)}
    )
    y = X["dose"].astype(float) + 0.1 * rng.normal(size=100)
    X.loc[cvh.holdout(X, y).test.rows[0], "dose"] = " "
    report = cvh.select_model(X, y, cv=2)
    assert report.test.value < report.baseline.value / 2
