import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets
from sklearn.model_selection import GroupShuffleSplit, train_test_split

import cvhelpers as cvh
from cvhelpers._data.arrays import take


def about_the_split(X, y, train, test, **declared):
    """The findings that the test rows add."""

    def rows(side):
        columns = {name: take(values, side) for name, values in declared.items()}
        return {"X": take(X, side), "y": take(y, side), **columns}

    alone = cvh.audit(**rows(train))
    both = cvh.audit(**rows(train), test=cvh.Part(**rows(test)))
    return {found.code: found.message for found in both if found not in alone}


@pytest.mark.parametrize("name", ["wine", "breast_cancer", "diabetes", "digits"])
@pytest.mark.parametrize("as_frame", [True, False])
def test_a_sound_split_raises_nothing(name, as_frame):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=as_frame)
    sides = train_test_split(np.arange(len(y)), test_size=0.2, random_state=0)
    assert about_the_split(X, y, *sides) == {}


FORMS = {
    "table": pd.DataFrame,
    "array": np.array,
    "sparse": sparse.csr_array,
    "with an ID": lambda X: pd.DataFrame(X).assign(id=range(len(X))),
    "texts": lambda X: pd.Series([f"review {row[0]}" for row in X]),
    "images": lambda X: X.reshape(-1, 2, 2),
}


@pytest.mark.parametrize("dress", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("n_shared", [1, 30])
@pytest.mark.parametrize("is_class", [True, False])
def test_rows_on_both_sides_are_counted(dress, n_shared, is_class, rng):
    origin = np.r_[:250, :n_shared]
    X, y = rng.normal(size=(250, 4))[origin], rng.normal(size=250)[origin]
    found = about_the_split(
        dress(X), y > 0 if is_class else y, np.r_[:200], np.r_[200 : len(y)]
    )
    assert list(found) == ["shared-rows"] and "drop_duplicates" in found["shared-rows"]
    assert found["shared-rows"].startswith(f"{n_shared} of {50 + n_shared} test rows")


def test_chance_repeats_raise_nothing_even_beside_oversampled_training_rows(rng):
    X = rng.integers(8, size=(600, 3))
    y = (X[:, 0] > 5) & (rng.random(600) < 0.7)
    train, test = np.r_[:480], np.r_[480:600]
    assert about_the_split(X, y, train, test) == {}
    oversampled = np.r_[train, rng.choice(np.flatnonzero(y[train]), 300)]
    assert about_the_split(X, y, oversampled, test) == {}
    assert "shared-rows" in about_the_split(X, y, np.r_[:600], test)


@pytest.mark.parametrize("spell", [np.array, np.vectorize("P{}".format), pd.Series])
def test_groups_on_both_sides_are_counted(spell, rng):
    X, y = rng.normal(size=(200, 2)), rng.normal(size=200)
    groups = spell(np.arange(200) // 4)
    sides = next(GroupShuffleSplit(random_state=0).split(X, y, groups))
    assert about_the_split(X, y, *sides, groups=groups) == {}
    found = about_the_split(X, y, np.r_[:149], np.r_[149:200], groups=groups)
    assert found["shared-groups"].startswith("3 of 51 test rows are from 1 group")
    assert "GroupShuffleSplit" in found["shared-groups"]


DAYS = pd.Series(pd.date_range("2024-01-01", periods=100).repeat(2))
TIMES = {
    "numbers": np.arange(200) // 2,
    "dates": DAYS,
    "text": DAYS.dt.strftime("%d/%m/%Y"),
    "zoned": DAYS.dt.tz_localize("Asia/Tokyo"),
    "periods": DAYS.dt.to_period("D"),
}
TIMES["ordered"] = pd.Series(
    pd.Categorical.from_codes(TIMES["numbers"], np.r_[99:-1:-1], True)
)


@pytest.mark.parametrize("time", TIMES.values(), ids=TIMES)
def test_test_times_that_are_not_later_are_counted(time, rng):
    X, y = rng.normal(size=(200, 2)), rng.normal(size=200)
    declared = {"time": time, "groups": np.arange(200) % 2}
    assert about_the_split(X, y, np.r_[:160], np.r_[160:200], **declared) == {}
    found = about_the_split(X, y, np.r_[:161], np.r_[161:200], **declared)
    assert found["test-not-later"].startswith("1 of 39 test rows are not later")
    found = about_the_split(X, y, np.r_[40:200], np.r_[:40], **declared)
    assert found["test-not-later"].startswith("40 of 40")


def test_classes_and_columns_that_a_side_lacks_are_named(rng):
    X = pd.DataFrame(rng.normal(size=(90, 3)), columns=list("abc"))
    y = np.repeat(["cat", "dog", "eel"], 30)
    test = cvh.Part(X[50:].rename(columns={"c": "d"}), y[50:])
    found = [(f.code, f.message) for f in cvh.audit(X[:50], y[:50], test=test)]
    assert [code for code, _ in found] == ["missing-class"] * 2 + ["missing-column"] * 2
    for (_, message), fact in zip(
        found,
        [
            "training rows lack class 'eel'.* 30 such rows. Pass stratify=y",
            "test rows lack class 'cat'",
            r"training rows lack 1 column of the test rows \('d'\)",
            r"test rows lack 1 column of the training rows \('c'\)",
        ],
        strict=True,
    ):
        assert re.search(fact, message)


def test_a_test_set_that_cannot_be_compared_is_refused(rng):
    X, y = rng.normal(size=(100, 2)), rng.normal(size=100)
    with pytest.raises(TypeError, match=r"Pass Part\(X_test, y_test\)"):
        cvh.audit(X, y, test=(X, y))
    with pytest.raises(ValueError, match="Only one side has groups"):
        cvh.audit(X, y, groups=np.arange(100) // 2, test=cvh.Part(X, y))
    with pytest.raises(ValueError, match="same type"):
        cvh.audit(X, y, time=range(100), test=cvh.Part(X, y, time=DAYS[:100]))
