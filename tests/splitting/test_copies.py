import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import KFold, train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cvhelpers as cvh
from tests.helpers import finding


def codes(X, y, **declared):
    return [finding.code for finding in cvh.audit(X, y, **declared)]


def assert_copies_stay_together(X, y, origin):
    split = cvh.holdout(X, y)
    assert len(split.train) + len(split.test) == len(y)
    for one, other in [(split.train.rows, split.test.rows), *cvh.make_folds(X, y)]:
        assert not set(origin[one]) & set(origin[other])
    assert "copied-rows" in codes(X, y)


def assert_split_as_plain_rows(X, y):
    expected = train_test_split(
        np.arange(len(y)), test_size=0.2, stratify=y, random_state=0
    )[1]
    assert cvh.holdout(X, y).test.rows.tolist() == expected.tolist()
    assert "copied-rows" not in codes(X, y)


@pytest.mark.parametrize(
    "dress",
    [
        lambda X: X,
        lambda X: X[:, :1],
        lambda X: X.round(1),
        lambda X: np.where(X > 1, np.nan, X),
        lambda X: np.column_stack([np.arange(len(X)), X]),
        lambda X: np.column_stack([np.arange(len(X)) * 7 % len(X), X]),
        lambda X: pd.DataFrame(X).assign(id=[f"r{i}" for i in range(len(X))]),
        lambda X: sparse.csr_array(np.hstack([X, -X, X - 1, 1 - X]).clip(0)),
        lambda X: pd.Series([f"a review that scores {row[0]:.6f}" for row in X]),
        lambda X: X.reshape(-1, 2, 4),
    ],
    ids=[
        "plain",
        "one-column",
        "rounded",
        "gaps",
        "row-number",
        "shuffled-row-number",
        "text-id",
        "sparse",
        "texts",
        "images",
    ],
)
def test_copies_stay_on_one_side(dress, rng):
    origin = rng.permutation(np.r_[:300, :80])
    X, y = rng.normal(size=(300, 8))[origin], rng.integers(2, size=300)[origin]
    assert_copies_stay_together(dress(X), y, origin)


def test_heavily_oversampled_rows_stay_on_one_side(rng):
    origin = np.r_[:400, rng.integers(15, size=370)]
    assert_copies_stay_together(rng.normal(size=(400, 5))[origin], origin < 15, origin)


def test_chance_repeats_in_few_columns_are_ordinary_rows(rng):
    X = rng.integers(2, size=(600, 4))
    assert_split_as_plain_rows(X, X[:, 0] ^ (rng.random(600) < 0.2))


def test_chance_repeats_in_correlated_columns_barely_move_the_score(rng):
    y = rng.integers(2, size=2000)
    trait = np.where(rng.random(2000) < 0.8, y, 1 - y)
    X = trait[:, None] ^ (rng.random((2000, 40)) < 0.02)
    search = cvh.ModelSearchCV({"tree": DecisionTreeClassifier(random_state=0)})
    by_rule = search.fit(X, y).best_score_
    shuffled = (
        search.set_params(cv=KFold(5, shuffle=True, random_state=0))
        .fit(X, y)
        .best_score_
    )
    # Keeping such rows together costs a little. Grouping them by target too halves the score.
    assert shuffled - 0.05 < by_rule < shuffled


def test_repeats_of_a_designed_experiment_are_ordinary_rows(rng):
    dose = np.linspace(0.1, 3, 30).repeat(100)
    X = np.column_stack([dose, dose**2, np.log(dose), np.sqrt(dose), 1 / dose])
    assert_split_as_plain_rows(X, rng.random(3000) < dose / 3)


def test_placeholder_rows_are_ordinary_rows(rng):
    X = rng.normal(size=(500, 5))
    X[:100] = 0
    assert_split_as_plain_rows(X, rng.integers(2, size=500))


def test_declared_groups_rule_the_split_and_copies_are_a_finding(rng):
    X, y = np.tile(rng.normal(size=(100, 5)), (2, 1)), np.tile(rng.normal(size=100), 2)
    groups = np.arange(200) // 10
    split = cvh.holdout(X, y, groups=groups)
    assert not set(split.train.groups) & set(split.test.groups)
    (finding,) = cvh.audit(X, y, groups=groups)
    assert finding.message.startswith("200 of 200 rows") and finding.is_serious
    assert "both sides" in finding.message


def coarse_table(rng, n_rows=300):
    """A few columns of few values, as in a survey, in which some rows repeat by chance."""
    X = np.column_stack([rng.integers(n, size=n_rows) for n in (2, 3, 5, 6, 8)])
    return X, X[:, 0] ^ (rng.random(n_rows) < 0.3)


@pytest.mark.parametrize("copy", ["doubled", "oversampled", "five times"])
def test_a_copied_table_of_coarse_columns_gets_its_true_score(copy, rng):
    X, y = coarse_table(rng)
    everything = np.arange(len(y))
    origin = {
        "doubled": np.tile(everything, 2),
        "oversampled": np.r_[everything, rng.choice(np.flatnonzero(y), 300)],
        "five times": np.tile(everything, 5),
    }[copy]
    X, y = X[origin], y[origin]
    assert "copied-rows" in codes(X, y)
    search = cvh.ModelSearchCV(
        {"tree": DecisionTreeClassifier(random_state=0)}, scoring="balanced_accuracy"
    )

    def mean_score(**declared):
        searches = (search.set_params(random_state=seed) for seed in range(10))
        return np.mean([each.fit(X, y, **declared).best_score_ for each in searches])

    truth = mean_score(groups=origin)
    assert mean_score() == pytest.approx(truth, abs=0.03)
    leaky = search.set_params(cv=KFold(5, shuffle=True, random_state=0)).fit(X, y)
    assert leaky.best_score_ > truth + 0.15


def test_identical_features_stay_together_whatever_their_class(rng):
    origin = np.tile(np.arange(100), 2)
    X, y = rng.normal(size=(100, 3))[origin], np.repeat([0, 1], 100)
    assert "copied-rows" not in codes(X, y)  # No row occurs twice, target included.
    y[100] = y[0]
    assert_copies_stay_together(X, y, origin)


def test_replicates_of_a_measurement_are_ordinary_rows_though_a_few_agree(rng):
    X = rng.normal(size=(100, 3)).repeat(3, axis=0)
    y = (X[:, 0] + rng.normal(size=300)).round(1)
    assert pd.DataFrame(X).assign(y=y).duplicated().any()
    assert "copied-rows" not in codes(X, y)


def survey(rng, accuracy, n_rows=600):
    """Independent rows of three categories. Each combination has its own likely class."""
    X = rng.integers(6, size=(n_rows, 3))
    likely = rng.integers(2, size=(6, 6, 6))[tuple(X.T)]
    return pd.DataFrame(X, columns=list("abc")), likely ^ (
        rng.random(n_rows) > accuracy
    )


SURVEY_FORMS = {
    "codes": lambda X: X,
    "words": lambda X: "answer " + X.astype(str),
    "one-hot": lambda X: pd.get_dummies(X.astype(str)),
    "sparse": lambda X: sparse.csr_array(pd.get_dummies(X.astype(str)).to_numpy(float)),
    "derived": lambda X: X.assign(high=X["a"] > 2, weight=X["b"] / 7, d=X["c"] % 3),
    "with-id": lambda X: X.assign(id=range(len(X))),
}


@pytest.mark.parametrize("dress", SURVEY_FORMS.values(), ids=SURVEY_FORMS)
@pytest.mark.parametrize("accuracy", [0.75, 0.9])
def test_independent_rows_of_a_few_categories_are_ordinary_rows(dress, accuracy, rng):
    for _ in range(5):
        X, y = survey(rng, accuracy)
        assert_split_as_plain_rows(dress(X), y)


def test_a_survey_scores_what_it_does_on_new_rows(rng):
    errors = []
    for _ in range(30):
        X, y = survey(rng, 0.75, n_rows=5600)
        model = DecisionTreeClassifier(random_state=0)
        search = cvh.ModelSearchCV({"tree": model}).fit(X[:600], y[:600])
        errors.append(search.best_score_ - search.score(X[600:], y[600:]))
    assert abs(np.mean(errors)) < 0.03


MULTIPLIED = {
    "five times": lambda n, rng: np.tile(np.arange(n), 5),
    "twenty times": lambda n, rng: np.arange(n).repeat(20),
    "1 to 9 times": lambda n, rng: np.arange(n).repeat(rng.integers(1, 10, n)),
    "6 to 15 times": lambda n, rng: rng.permutation(
        np.arange(n).repeat(rng.integers(6, 16, n))
    ),
}


@pytest.mark.parametrize("multiply", MULTIPLIED.values(), ids=MULTIPLIED)
@pytest.mark.parametrize("target", ["quantity", "classes"])
@pytest.mark.parametrize("features", ["measurements", "counts", "texts"])
def test_a_table_that_a_join_multiplied_leaks_nothing(multiply, target, features, rng):
    X = rng.normal(size=(200, 6))
    y = rng.normal(size=200) if target == "quantity" else rng.integers(2, size=200)
    # A few records agree in their features alone, as in most real tables.
    X[:3] = X[3:6]
    origin = multiply(200, rng)
    X = {
        "measurements": X,
        "counts": (3 * X).round(),
        "texts": np.array([f"a review that scores {row[0]:.6f}" for row in X]),
    }[features]
    assert_copies_stay_together(X[origin], y[origin], origin)


def test_a_small_doubled_table_of_yes_and_no_keeps_each_pair_together(rng):
    table = pd.DataFrame(rng.integers(2, size=(50, 6)))
    table = pd.concat([table, table], ignore_index=True)
    for side in cvh.make_folds(table.iloc[:, :5], table[5])[0]:
        assert (table.iloc[side].value_counts() % 2 == 0).all()


def test_rows_that_the_user_calls_independent_raise_no_finding(rng):
    origin = np.r_[:100, :100]
    X, y = rng.normal(size=(100, 3))[origin], rng.normal(size=100)[origin]
    (found,) = cvh.audit(X, y)
    assert "pass groups=range(len(X))" in found.message
    assert cvh.audit(X, y, groups=range(len(X))) == []
    model = {"tree": DecisionTreeRegressor(random_state=0)}
    report = cvh.select_model(X, y, model, groups=range(len(X)))
    assert {found.code for found in report.findings} <= {"no-better-than-baseline"}
    assert set(origin[report.split.train.rows]) & set(origin[report.split.test.rows])


def test_a_distinct_measurement_is_not_taken_for_a_row_number(rng):
    X, y = coarse_table(rng)
    assert_split_as_plain_rows(
        np.column_stack([X, rng.choice(10**5, 300, replace=False)]), y
    )


def test_the_split_the_interval_and_the_report_follow_the_same_copies(rng):
    origin = np.r_[:300, :60]
    X, y = rng.normal(size=(300, 3))[origin], rng.integers(2, size=300)[origin]
    report = cvh.select_model(X, y, {"tree": DecisionTreeClassifier(random_state=0)})
    assert "120 rows looked like copies of another row, and stayed" in report.method
    assert "over sets of copies" in report.test.note
    train = origin[report.split.train.rows]
    for one, other in report.search.folds_:
        assert not set(train[one]) & set(train[other])


def test_the_finding_claims_only_what_was_done(rng):
    origin = np.r_[:100, :30]
    X, y = rng.normal(size=(100, 3))[origin], rng.normal(size=100)[origin]
    assert "copied-rows" not in codes(X, y, groups=origin // 5)
    cv = KFold(shuffle=True, random_state=0)
    report = cvh.select_model(
        X, y, {"tree": DecisionTreeRegressor(random_state=0)}, cv=cv
    )
    assert "your cv may divide them" in finding(report, "copied-rows").message


def test_a_rank_beside_a_coarse_column_makes_no_copies(rng):
    X = pd.DataFrame({"rank": rng.permutation(200), "age": rng.integers(20, 70, 200)})
    assert_split_as_plain_rows(X, rng.integers(2, size=200))


@pytest.mark.parametrize(
    "labels", [[f"Row {i}" for i in range(200)], pd.Categorical(range(200))]
)
def test_copies_are_found_behind_any_row_label(labels, rng):
    origin = np.tile(np.arange(100), 2)
    X = pd.DataFrame(rng.normal(size=(100, 3))[origin]).assign(label=labels)
    assert_copies_stay_together(X, rng.normal(size=100)[origin], origin)


def test_a_class_within_one_set_of_copies_is_refused_with_a_way_through(rng):
    X, y = rng.normal(size=(100, 2)), np.r_[[2] * 10, np.arange(90) % 2]
    X[:10] = X[0]
    with pytest.raises(
        ValueError, match=r"separate observations, pass groups=range\(len\(X\)\)"
    ):
        cvh.holdout(X, y)
    assert 2 in cvh.holdout(X, y, groups=range(len(X))).test.y
