import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import cvhelpers as cvh

ROOT = Path(__file__).parents[2]


def found(X, y, **declared):
    return [(finding.code, finding.columns) for finding in cvh.audit(X, y, **declared)]


@pytest.mark.parametrize(
    "name", ["iris", "wine", "breast_cancer", "diabetes", "digits"]
)
@pytest.mark.parametrize("as_frame", [True, False])
def test_clean_data_raises_no_false_alarm(name, as_frame):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=as_frame)
    # Two of the irises really do agree in every measurement.
    assert found(X, y) == [("copied-rows", ())] * (name == "iris")


N = 442
COLUMNS = [
    ("id-column", "n", lambda y, rng: np.arange(N) + 1),
    ("id-column", "n", lambda y, rng: np.arange(N) + 1001.0),
    ("id-column", "Unnamed: 0", lambda y, rng: rng.permutation(N)),
    ("id-column", "orderID", lambda y, rng: rng.integers(10**9, size=N)),
    ("id-column", "ref", lambda y, rng: [f"A-{i:x}" for i in range(N)]),
    ("free-text", "note", lambda y, rng: [f"seen on ward {i}" for i in range(N)]),
    ("target-leak", "z", lambda y, rng: y),
    ("target-leak", "z", lambda y, rng: -np.log(y)),
    ("target-leak", "z", lambda y, rng: y + rng.normal(size=N)),
    ("target-leak", "z", lambda y, rng: y.mask(rng.random(N) < 0.2)),
    ("target-leak", "z", lambda y, rng: pd.cut(y, 3, labels=["low", "mid", "high"])),
    ("time-column", "seen", lambda y, rng: pd.date_range("2020", periods=N)),
    (
        "time-column",
        "seen",
        lambda y, rng: pd.date_range("2020", periods=N).strftime("%d.%m.%Y"),
    ),
    ("time-column", "year", lambda y, rng: 2000 + np.arange(N) // 50),
    ("group-column", "patient_id", lambda y, rng: np.arange(N) // 4),
    ("group-column", "Patient No", lambda y, rng: np.arange(N) // 4),
    ("group-column", "patient", lambda y, rng: rng.permutation(N) // 4),
    ("group-column", "hospital", lambda y, rng: rng.choice(list("ABCDE"), N)),
    ("time-column", "day", lambda y, rng: np.arange(N)),
    ("infinite-values", "z", lambda y, rng: np.r_[np.inf, rng.random(N - 1)]),
    (None, "rank", lambda y, rng: rng.permutation(N) + 1),
    (None, "price_index", lambda y, rng: rng.choice(10**4, N, replace=False)),
    (None, "hospital", lambda y, rng: rng.poisson(0.8, N)),
    (None, "hospital", lambda y, rng: rng.poisson(5, N)),
    (None, "purpose", lambda y, rng: [f"A4{i}" for i in rng.integers(10, size=N)]),
    (None, "level", lambda y, rng: (y + 40 * rng.normal(size=N)).rank() // 15),
    (None, "price", lambda y, rng: rng.choice([99, 199, 399, 999], N)),
    (
        "missing-code",
        "z",
        lambda y, rng: np.where(np.arange(N) < 9, -999, rng.normal(size=N)),
    ),
    (
        "mostly-missing",
        "z",
        lambda y, rng: np.where(np.arange(N) < 300, np.nan, rng.normal(size=N)),
    ),
    (None, "income", lambda y, rng: rng.choice(10**6, N, replace=False)),
    (None, "patient_age", lambda y, rng: rng.integers(20, 80, size=N)),
    (None, "year", lambda y, rng: rng.integers(1, 5, size=N)),
    (None, "visits_per_year", lambda y, rng: rng.poisson(20, N)),
    (None, "age", lambda y, rng: np.arange(N)),
    (
        None,
        "season",
        lambda y, rng: rng.choice(["Apr 24 - May 21", "May 22 - Jun 18"], N),
    ),
    ("time-column", "year_start", lambda y, rng: 1500 + np.arange(N)),
    (None, "birth_year", lambda y, rng: rng.integers(1950, 2000, size=N)),
    (None, "county", lambda y, rng: rng.choice(list("abcdefghijklmnop"), N)),
    (None, "strong", lambda y, rng: y + 25 * rng.normal(size=N)),
    (None, "tags", lambda y, rng: [[i % 3] for i in range(N)]),
]


@pytest.mark.parametrize(("code", "name", "make"), COLUMNS)
def test_a_column_gets_its_finding_and_no_other(code, name, make, diabetes, rng):
    X, y = diabetes
    X = X.assign(**{name: make(y, rng)})
    assert found(X, y) == ([(code, (name,))] if code else [])
    assert all(repr(name) in finding.message for finding in cvh.audit(X, y))


@pytest.mark.parametrize(
    "make",
    [
        lambda y, rng: y.map({0: "operated", 1: "sent home"}),
        lambda y, rng: y ^ (rng.random(len(y)) < 0.02),
        lambda y, rng: y + 0.1 * rng.normal(size=len(y)),
        lambda y, rng: np.where(y, 2.5, np.nan),
    ],
)
def test_a_recoded_class_is_a_leak(make, cancer, rng):
    X, y = cancer
    assert found(X.assign(z=make(y, rng)), y) == [("target-leak", ("z",))]


def test_a_subject_is_found_under_any_name_by_its_constant_target(rng):
    subject = np.arange(300) // 6
    X = pd.DataFrame({"x": rng.normal(size=300), "v2": subject})
    assert ("group-column", ("v2",)) in found(X, rng.integers(2, size=50)[subject])


def test_declaring_groups_and_time_settles_their_findings(diabetes):
    X, y = (values.set_axis(pd.date_range("2020", periods=N)) for values in diabetes)
    X = X.assign(subject=np.arange(N) // 4)
    assert found(X, y) == [("time-column", ()), ("group-column", ("subject",))]
    assert found(X, y, groups=X["subject"], time=X.index) == []
    ids = 1 + np.arange(N)
    assert found(X, y, groups=ids, time=X.index) == [("single-row-groups", ())]


def test_a_rare_class_is_a_finding(rng):
    assert found(rng.normal(size=(500, 2)), np.arange(500) < 9) == [("rare-class", ())]


def test_labels_that_differ_in_case_are_a_finding(rng):
    assert found(rng.normal(size=(90, 2)), ["yes", "Yes ", "no"] * 30) == [
        ("similar-labels", ())
    ]


def test_the_reference_has_an_entry_for_every_code():
    source = "".join(
        path.read_text(encoding="utf-8") for path in ROOT.glob("cvhelpers/_checks/*.py")
    )
    codes = set(re.findall(r'[fF]inding\(\s*"([a-z-]+)"', source))
    page = (ROOT / "book/reference/findings.md").read_text(encoding="utf-8")
    assert codes == set(re.findall("^### `(.+)`", page, re.M)) and len(codes) > 10


@pytest.mark.parametrize("share_of_zeros", [0.1, 0.5])
def test_a_flag_on_the_zeros_of_the_target_is_no_leak(share_of_zeros, rng):
    y = np.where(rng.random(1000) < share_of_zeros, 0, rng.lognormal(0, 1.5, 1000))
    assert found(pd.DataFrame({"x": rng.normal(size=1000), "closed": y == 0}), y) == []


def test_a_steady_trend_is_no_leak(rng):
    X = pd.DataFrame({"year": np.arange(1950, 2020), "x": rng.normal(size=70)})
    assert found(X, X["year"] + rng.normal(size=70), time=X["year"]) == []


@pytest.mark.parametrize("code", [-999, -200, 9999])
@pytest.mark.parametrize("n_rows", [1, 20])
def test_a_missing_code_in_the_target_is_named(code, n_rows, rng):
    X, y = rng.normal(size=(400, 2)), rng.normal(size=400)
    y[:n_rows] = code
    (finding,) = cvh.audit(X, y)
    assert finding.code == "missing-code" and finding.is_serious
    assert f"target is {code} in {n_rows} of 400 rows" in finding.message


def growth(rng, n_subjects=50, n_ages=12):
    """Animals that grow with age, each at its own rate, which explains far less."""
    subject, age = np.divmod(np.arange(n_subjects * n_ages), n_ages)
    rate = rng.normal(8, 2, n_subjects)[subject]
    return subject, age, 40 + rate * age + rng.normal(size=len(age))


@pytest.mark.parametrize("spell", [int, "name {}".format])
@pytest.mark.parametrize("is_shuffled", [False, True])
def test_a_subject_is_found_by_what_its_levels_explain(spell, is_shuffled, rng):
    subject, age, y = growth(rng)
    table = pd.DataFrame({"v1": age, "v2": map(spell, subject), "y": y})
    table = table.sample(frac=1, random_state=0) if is_shuffled else table
    y = table.pop("y")
    assert found(table, y) == [("group-column", ("v2",))]
    unrelated = table.assign(v2=rng.permutation(table["v2"]), x=rng.normal(size=len(y)))
    assert found(unrelated, y) == []


def test_a_subject_inside_an_id_is_found_with_groups_that_work(rng):
    subject, take = np.divmod(np.arange(192), 6)
    X = pd.DataFrame({"x": rng.normal(size=192)})
    X["rec"] = [f"rec_S{s:02}_{t}" for s, t in zip(subject, take, strict=True)]
    (finding,) = [f for f in cvh.audit(X, subject % 3 == 0) if f.code == "group-column"]
    groups = eval(finding.message.partition("groups=")[2].rstrip("."))
    assert pd.factorize(groups)[0].tolist() == subject.tolist()


def test_many_classes_coded_as_numbers_are_offered_a_task(rng):
    y = np.arange(300) % 15
    X = y[:, None] + rng.normal(size=(300, 2))
    (finding,) = cvh.audit(X, y)
    assert (
        finding.code == "possible-classes"
        and "task='classification'" in finding.message
    )
    assert found(X, y, task="regression") == found(X, y, task="classification") == []


def test_copied_rows_make_no_column_look_like_a_subject(diabetes):
    X, y = (pd.concat([values] * 3) for values in diabetes)
    assert found(X, y) == [("copied-rows", ())]


def test_a_named_subject_is_given_before_a_measurement_that_stands_for_it(rng):
    subject = np.arange(60).repeat(np.r_[40, rng.integers(2, 7, size=59)])
    X = pd.DataFrame({"age": rng.permutation(60)[subject] + 20, "Subject": subject})
    X["x"] = rng.normal(size=len(X))
    y = rng.normal(size=60)[subject] + 0.3 * rng.normal(size=len(X))
    assert found(X, y) == [("group-column", ("Subject",))]


def test_a_count_that_the_table_is_sorted_by_is_no_subject(rng):
    tries = np.sort(rng.geometric(0.05, 600) * (rng.random(600) < 0.7))
    share = rng.binomial(tries, 0.3) / np.maximum(tries, 1)
    assert found(pd.DataFrame({"tries": tries, "x": rng.normal(size=600)}), share) == []


@pytest.mark.parametrize("slips", [[613100], [61310, 58800], [-61310]])
@pytest.mark.parametrize("convert", [np.array, pd.Series])
def test_a_mistyped_target_is_named_with_its_row(slips, convert, rng):
    X, y = rng.normal(size=(300, 2)), rng.uniform(5000, 7200, 300).round()
    y[57 : 57 + len(slips)] = slips
    y = convert(y) if convert is np.array else pd.Series(y, range(1000, 1300))
    (finding,) = cvh.audit(X, y)
    assert finding.code == "extreme-target" and finding.is_serious
    assert f"is {slips[0]} in one row" in finding.message
    assert eval(finding.message.rpartition("correct ")[2].rstrip(".")) == slips[0]


def test_a_skewed_target_seldom_looks_mistyped(rng):
    X = rng.normal(size=(300, 2))
    assert not any(found(X, rng.lognormal(0, 1, 300)) for _ in range(100))


def serious(X, y):
    return [(f.code, f.columns) for f in cvh.audit(X, y) if f.is_serious]


def test_the_years_of_a_survey_are_a_note_until_something_follows_them(rng):
    year, noise = rng.integers(2007, 2010, 300), rng.normal(size=300)
    X = pd.DataFrame({"x": rng.normal(size=300), "year": year})
    time = [("time-column", ("year",))]
    assert found(X, noise) == time and serious(X, noise) == []
    assert serious(X, noise + year) == time
    assert serious(X.assign(year=np.sort(year)), noise) == time
    assert serious(X.assign(year=np.tile([2007, 2008, 2009], 100)), noise) == time
    assert time[0] in serious(X.assign(patient=rng.permutation(300) // 3), noise)


def test_towns_and_shops_are_notes_and_subjects_stay_serious(rng):
    shares = rng.dirichlet(np.full(40, 2))
    level = rng.choice(40, 1500, p=shares)
    y = rng.normal(size=40)[level] + rng.normal(size=1500)
    X = pd.DataFrame({"x": rng.normal(size=1500), "zone": [f"z{n}" for n in level]})
    assert found(X, y) == [("group-column", ("zone",))] and serious(X, y) == []
    together = np.argsort(level)
    assert serious(X.iloc[together], y[together]) == found(X, y)
    for name, is_serious in ("patient", True), ("store", False):
        named = X.rename(columns={"zone": name})
        assert (
            serious(named, y) and bool(serious(named, rng.random(1500))) == is_serious
        )


@pytest.mark.parametrize("name", ["patient", "v2"])
@pytest.mark.parametrize("spell", [int, "P{:03}".format])
def test_a_patient_with_one_diagnosis_gets_one_instruction(name, spell, rng):
    patient = np.arange(600) // 15
    X = pd.DataFrame({"x": rng.normal(size=600), name: map(spell, patient)})
    y = rng.integers(2, size=40)[patient]
    (finding,) = cvh.audit(X, y)
    assert "groups=" in finding.message and "drop" not in finding.message
    assert found(X, y, groups=X[name]) in ([], [("groups-as-feature", (name,))])


def test_many_ranges_of_the_target_are_a_leak_though_they_look_like_subjects(rng):
    y = rng.normal(size=1000)
    band = pd.qcut(y, 25, labels=False)
    X = pd.DataFrame({"x": rng.random(1000), "b": [f"b{number}" for number in band]})
    assert ("target-leak", ("b",)) in found(X, y)
    assert found(X, rng.normal(size=25)[band]) == [("group-column", ("b",))]
