import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import cvhelpers as cvh
from cvhelpers._scoring.reuse import TEST_SETS
from tests.helpers import codes, finding


@pytest.fixture
def visits(rng):
    """The file is sorted by diagnosis, so a patient's number gives it away."""
    patient = np.arange(100).repeat(4)
    return pd.DataFrame({"x": rng.normal(size=400)}), patient >= 50, patient


# The column, and then the groups, from each patient's number.
SPELLINGS = {
    "the column": lambda n: (n, n),
    "an unnamed array": lambda n: (7 * n + 3, (7 * n + 3).tolist()),
    "decimals": lambda n: (n / 10 + 0.05, n / 10 + 0.05),
    "numbers as text": lambda n: (n.astype(str), n),
    "groups as text": lambda n: (n, [f"P{i}" for i in n]),
    "their codes": lambda n: (n**2, n),
    "nullable": lambda n: (pd.array(n, "Int64"), n),
    "dates": lambda n: (pd.to_datetime(n, unit="D"), pd.to_datetime(n, unit="D")),
    "durations": lambda n: (pd.to_timedelta(n, "D"), pd.to_timedelta(n, "D")),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_the_groups_column_is_left_out_whatever_its_type(spell, visits):
    X, y, patient = visits
    X["v1"], groups = spell(patient)
    report = cvh.select_model(X, y, groups=groups, cv=2)
    assert report.left_out == {"v1": "the groups"} and report.test.value < 0.7
    assert "groups-as-feature" not in codes(report)


def test_the_groups_column_is_left_out_of_an_array_and_without_a_test_set(visits):
    X, y, patient = visits
    X = np.column_stack([X, patient])
    report = cvh.select_model(X, y, groups=patient, cv=2, test_size=None)
    assert report.left_out == {1: "the groups"} and report.test.value < 0.65


def test_the_groups_column_is_a_serious_finding_for_other_candidates(visits):
    X, y, patient = visits
    X["patient"] = patient
    tree = {"tree": DecisionTreeClassifier(random_state=0)}
    found = finding(cvh.select_model(X, y, tree, groups=patient), "groups-as-feature")
    assert found.is_serious and found.columns == ("patient",)
    assert found in cvh.audit(X, y, groups=patient)


def test_numbers_that_may_be_another_label_of_the_groups_are_a_finding(visits, rng):
    X, y, patient = visits
    groups = rng.permutation(100)[patient]
    report = cvh.select_model(X.assign(v1=patient), y, groups=groups, cv=2)
    assert finding(report, "groups-as-feature").columns == ("v1",)


@pytest.mark.parametrize("decimals", [0, 3])
def test_a_measurement_of_each_group_stays_a_feature(decimals, visits, rng):
    X, _, patient = visits
    X["income"] = (1000 * rng.permutation(100) + rng.random(100)).round(decimals)[
        patient
    ]
    y = X["income"] / 10_000 + rng.normal(size=400)
    report = cvh.select_model(X, y, groups=patient, cv=2)
    assert report.left_out == {} and "groups-as-feature" not in codes(report)


def test_a_rising_feature_is_not_taken_for_independent_rows_groups(rng):
    X = pd.DataFrame({"dose": np.sort(rng.random(100))})
    y = X["dose"] + rng.normal(size=100)
    assert cvh.select_model(X, y, groups=range(100), cv=2).left_out == {}


def towns(rng, patients_per_town, effect):
    patient = np.arange(240).repeat(6)
    town = patient // patients_per_town
    x = rng.normal(size=240)[patient] + 0.3 * rng.normal(size=len(patient))
    y = x + rng.normal(size=240)[patient] + effect * rng.normal(size=240)[town]
    return pd.DataFrame({"x": x, "town": [f"t{n}" for n in town]}), y, patient


def validation_error(X, y, **options):
    TEST_SETS.clear()  # The comparison is by the folds, and not by the test set.
    return -cvh.select_model(X, y, cv=3, **options).search.best_score_


@pytest.mark.slow
@pytest.mark.parametrize("patients_per_town", [1, 2, 4])
def test_a_category_of_few_groups_makes_the_model_no_worse(patients_per_town, rng):
    X, y, patient = towns(rng, patients_per_town, effect=0)
    without = validation_error(X[["x"]], y, groups=patient)
    assert validation_error(X, y, groups=patient) < 1.06 * without


def test_a_category_of_a_few_groups_is_still_used(rng):
    X, y, patient = towns(rng, 6, effect=2)
    without = validation_error(X[["x"]], y, groups=patient)
    assert validation_error(X, y, groups=patient) < 0.7 * without


def test_a_category_within_the_groups_is_left_out(rng):
    X, y, patient = towns(rng, 4, effect=1)
    report = cvh.select_model(X, y, groups=patient // 24, cv=2)
    assert report.left_out == {"town": "never alike in two groups"}
