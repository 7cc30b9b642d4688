import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    PredefinedSplit,
    StratifiedKFold,
    TimeSeriesSplit,
    cross_val_score,
    train_test_split,
)

import cvhelpers as cvh


def as_lists(folds):
    return [[side.tolist() for side in fold] for fold in folds]


def test_three_way_split_is_the_two_call_recipe(diabetes):
    X, y = diabetes
    train, rest = train_test_split(X, test_size=0.3, random_state=101)
    validation, test = train_test_split(rest, test_size=0.5, random_state=101)
    split = cvh.holdout(X, y, test_size=0.15, validation_size=0.15, random_state=101)
    for part, expected in (
        (split.train, train),
        (split.validation, validation),
        (split.test, test),
    ):
        pd.testing.assert_frame_equal(part.X, expected)
        assert part.rows.tolist() == part.y.index.tolist() == expected.index.tolist()


def test_classes_are_stratified_as_scikit_learn_does(cancer):
    X, y = cancer
    y = y.map({0: "malignant", 1: "benign"})
    _, test = train_test_split(
        np.arange(len(y)), test_size=0.2, stratify=y, random_state=0
    )
    assert cvh.holdout(X, y).test.rows.tolist() == test.tolist()
    expected = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
    assert as_lists(cvh.make_folds(X, y)) == as_lists(expected)


def test_many_whole_numbers_are_a_quantity_unless_told_otherwise(diabetes):
    X, y = diabetes
    expected = KFold(5, shuffle=True, random_state=0).split(X)
    assert as_lists(cvh.make_folds(X, y)) == as_lists(expected)
    with pytest.raises(ValueError, match="214 classes in 442 rows.*quantity"):
        cvh.holdout(X, y, task="classification")


def test_rows_sorted_by_the_target_are_shuffled(rng):
    X = rng.normal(size=(200, 1))
    y = 3 * X[:, 0] + rng.normal(size=200)
    X, y, model = X[np.argsort(y)], np.sort(y), LinearRegression()
    assert cross_val_score(model, X, y, cv=5).mean() < 0
    assert cross_val_score(model, X, y, cv=cvh.make_folds(X, y)).mean() > 0.8


@pytest.mark.parametrize(
    ("n_rare", "size"), [(2, "2 of the 100 rows"), (1, "1 of the 100 rows")]
)
def test_a_class_that_cannot_reach_both_sides_is_refused(n_rare, size, rng):
    y = ["rare"] * n_rare + ["usual"] * (100 - n_rare)
    with pytest.raises(ValueError, match=f"Class 'rare' has {size}.*merge it"):
        cvh.holdout(rng.normal(size=(100, 2)), y)


def test_rarity_alone_is_no_reason_to_refuse(rng):
    X, y = rng.normal(size=(100, 2)), np.arange(100) < 2
    assert cvh.holdout(X, y, test_size=0.5).test.y.sum() == 1
    assert all(y[train].any() for train, _ in cvh.make_folds(X, y))


def test_a_class_within_one_group_is_refused(rng):
    groups = np.repeat(range(10), 5)
    with pytest.raises(
        ValueError, match="Class True has 5 of the 50 rows, in 1 of the groups"
    ):
        cvh.holdout(rng.normal(size=(50, 2)), groups == 3, groups=groups)


def test_a_splitter_that_breaks_groups_or_time_is_refused(rng):
    X, y = rng.normal(size=(2, 60, 1))
    groups = np.arange(60) % 6
    with pytest.raises(ValueError, match="Fold 1 .* group 0 on both sides"):
        cvh.make_folds(X, y, KFold(5), groups=groups)
    with pytest.raises(ValueError, match="up to 0 but validates from -19"):
        cvh.make_folds(X, y, TimeSeriesSplit(), time=-np.arange(60))
    expected = GroupKFold(3).split(X, y, groups)
    assert as_lists(cvh.make_folds(X, y, GroupKFold(3), groups=groups)) == as_lists(
        expected
    )


@pytest.mark.parametrize(
    "cv", [1, 2.5, "five", None, [], [([0], [])], [([0], [99])], [1, 2]]
)
def test_a_bad_cv_is_refused(cv, rng):
    with pytest.raises(ValueError, match="cv"):
        cvh.make_folds(*rng.normal(size=(2, 10, 1)), cv)


def test_distinct_times_give_the_folds_of_time_series_split(rng):
    X, y = rng.normal(size=(2, 103, 1))
    folds = cvh.make_folds(X, y, time=np.arange(103))
    assert as_lists(folds) == as_lists(TimeSeriesSplit(5).split(X))


@pytest.mark.parametrize(
    "spell",
    [
        lambda dates: dates,
        lambda dates: dates.strftime("%d/%m/%Y"),
        lambda dates: dates.strftime("%m/%d/%y").tolist(),
        lambda dates: pd.Categorical(dates.strftime("%d %b %Y")),
        lambda dates: dates.to_period("D"),
        lambda dates: dates.tz_localize("Asia/Tokyo"),
        lambda dates: dates.date,
    ],
)
def test_time_is_cut_between_dates_whatever_the_order_or_spelling(spell, rng):
    dates = pd.date_range("2020-01-01", periods=41).repeat(3)[::-1]
    split = cvh.holdout(*rng.normal(size=(2, 123, 1)), time=spell(dates))
    assert sorted(split.test.rows) == list(range(24))


def test_with_groups_and_time_the_time_sets_the_cut(rng):
    rows = np.arange(100)
    split = cvh.holdout(*rng.normal(size=(2, 100, 1)), groups=rows % 5, time=rows // 5)
    assert split.test.rows.tolist() == list(range(80, 100))
    assert "known subjects" in split.method


@st.composite
def tables(draw):
    """A table, what is declared about it, and which original each row copies."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_distinct = draw(st.integers(2, 60))
    n_copies = draw(st.sampled_from([0, 0, n_distinct // 2])) * (n_distinct >= 10)
    origin = rng.permutation(np.r_[:n_distinct, :n_copies])
    n_classes = draw(st.integers(1, 4))
    y = (
        rng.normal(size=n_distinct)
        if n_classes == 1
        else rng.integers(n_classes, size=n_distinct)
    )
    declared = {
        name: rng.integers(draw(st.integers(1, 30)), size=len(origin)) ** 2 // 20
        for name in draw(st.sets(st.sampled_from(["groups", "time"])))
    }
    if "time" in declared:  # The times repeat, at uneven distances.
        declared["gap"] = draw(st.integers(0, 4))
    return rng.normal(size=(n_distinct, 6))[origin], y[origin], declared, origin


def times_between(earlier, later, declared):
    time = declared["time"]
    return set(time[(time[earlier].max() < time) & (time < time[later].min())])


def assert_kept_apart(earlier, later, declared, origin):
    assert len(earlier) and len(later) and not set(earlier) & set(later)
    if "time" in declared:
        assert declared["time"][earlier].max() < declared["time"][later].min()
        assert len(times_between(earlier, later, declared)) >= declared["gap"]
    else:
        units = declared.get("groups", origin)
        assert not set(units[earlier]) & set(units[later])


CAUSES = ("Too few", "Class ", "The target has ", "A gap of")


@settings(max_examples=300)
@given(
    tables(), st.floats(0.05, 0.6), st.none() | st.floats(0.05, 0.3), st.integers(0, 99)
)
def test_any_holdout_is_sound_or_refused(table, test_size, validation_size, seed):
    X, y, declared, origin = table

    def parts():
        split = cvh.holdout(
            X,
            y,
            test_size=test_size,
            validation_size=validation_size,
            random_state=seed,
            **declared,
        )
        return [
            p.rows.tolist()
            for p in (split.train, split.validation, split.test)
            if p is not None
        ]

    try:
        rows = parts()
    except ValueError as error:
        assert str(error).startswith(CAUSES)
        return
    unused = []
    if "time" in declared:
        for earlier, later in itertools.pairwise(rows):
            gap = times_between(earlier, later, declared)
            assert len(gap) == declared["gap"]
            unused += [row for row, time in enumerate(declared["time"]) if time in gap]
    assert sorted(sum(rows, unused)) == list(range(len(y)))
    for earlier, later in itertools.combinations(rows, 2):
        assert_kept_apart(earlier, later, declared, origin)
    if y.dtype.kind != "f":
        # In time, a class may die out before the held-out rows.
        for part in rows[:1] if "time" in declared else rows:
            assert set(y[part]) == set(y)
    assert rows == parts()


@settings(max_examples=300)
@given(tables(), st.integers(2, 7), st.integers(0, 99))
def test_any_folds_are_sound_or_refused(table, n_folds, seed):
    X, y, declared, origin = table
    try:
        folds = cvh.make_folds(X, y, n_folds, random_state=seed, **declared)
    except ValueError as error:
        assert str(error).startswith(CAUSES)
        return
    assert len(folds) == n_folds
    for train, held in folds:
        assert_kept_apart(train, held, declared, origin)
    rows = np.concatenate([held for _, held in folds])
    if "time" in declared:
        time = declared["time"]
        rows = np.r_[rows, np.flatnonzero(time < time[rows].min())]
        for train, held in folds:
            assert len(times_between(train, held, declared)) == declared["gap"]
            assert len(train) == np.sum(time <= time[train].max())
    assert sorted(rows) == list(range(len(y)))
    assert as_lists(folds) == as_lists(
        cvh.make_folds(X, y, n_folds, random_state=seed, **declared)
    )


def test_a_fold_that_validates_on_a_class_it_never_learnt_is_refused():
    X, y = load_iris(return_X_y=True)
    search = cvh.ModelSearchCV({"m": LogisticRegression(max_iter=999)}, cv=KFold(3))
    with pytest.raises(ValueError, match="Fold 1 of cv validates on class 0.*cv=5"):
        search.fit(X, y)
    with pytest.raises(ValueError, match="validates on class 2"):
        search.set_params(cv=[(np.r_[:100], np.r_[100:150])]).fit(X, y)
    assert search.set_params(cv=5).fit(X, y).best_score_ > 0.9


@pytest.mark.parametrize(("n_later_classes", "n_early"), [(2, 10), (1, 10), (1, 60)])
def test_a_class_that_occurs_only_early_gets_a_score(n_later_classes, n_early, rng):
    y = 1 + np.arange(300) % n_later_classes
    y[: 2 * n_early : 2] = 0
    X = y[:, None] + 0.1 * rng.normal(size=(300, 2))
    report = cvh.select_model(X, y, {"m": LogisticRegression()}, time=np.arange(300))
    assert 0 not in report.split.test.y and report.test.value == 1


def test_a_class_that_occurs_only_in_the_test_period_is_refused(rng):
    y = np.r_[np.arange(90) % 2, [2] * 10]
    with pytest.raises(ValueError, match="Class 2 .* cannot reach the training set"):
        cvh.holdout(rng.normal(size=(100, 1)), y, time=np.arange(100))


def test_a_refusal_in_a_fold_says_that_it_counts_training_rows(rng):
    groups = np.arange(100) // 5
    with pytest.raises(ValueError, match="Class True has 5 of the 80 training rows"):
        cvh.select_model(rng.normal(size=(100, 2)), groups < 2, groups=groups)


@pytest.mark.parametrize(
    ("cv", "message"),
    [
        (GroupKFold(), "GroupKFold could not split 80 rows. Pass each row's group"),
        (LeaveOneGroupOut(), "Pass each row's group as groups="),
        (PredefinedSplit(np.arange(100) % 5), "labels 100 rows, but 80 .* as groups="),
    ],
)
def test_a_splitter_that_cannot_split_these_rows_gets_advice_that_works(
    cv, message, rng
):
    X, y = rng.normal(size=(100, 2)), rng.normal(size=100)
    candidates = {"m": LinearRegression()}
    with pytest.raises(ValueError, match=message):
        cvh.select_model(X, y, candidates, cv=cv)
    cv = 5 if isinstance(cv, PredefinedSplit) else cv
    report = cvh.select_model(X, y, candidates, cv=cv, groups=np.arange(100) % 10)
    assert np.isfinite(report.test.value)
