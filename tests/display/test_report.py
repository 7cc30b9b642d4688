import pickle
import re
import sys
from html import escape
from urllib.parse import unquote

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix, make_scorer, matthews_corrcoef
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvhelpers as cvh
from tests.helpers import codes, one_line, run_python


def test_the_saved_page_is_whole_and_the_users_text_stays_text(rng, tmp_path):
    odd = r"<script>$\nope{$&"
    X = pd.DataFrame({odd: np.arange(100), "x": rng.normal(size=100)})
    y = pd.Series(np.where(rng.random(100) < 0.3, odd, "b"), name=odd)
    candidates = {
        odd: (LogisticRegression(), {"solver": ["lbfgs", odd]}),
        "決定木": DummyClassifier(),
    }
    report = cvh.select_model(
        X,
        y,
        candidates,
        scoring={"f1": "f1", odd: make_scorer(matthews_corrcoef)},
        groups=pd.Series(np.arange(100) // 2, name=odd),
        random_state=7,
    )
    report.save(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page and "&lt;script&gt;" in page
    assert "<script" not in report._repr_html_() + unquote(page)
    assert "決定木</text>" in unquote(page)
    assert re.findall(r'(?:src|href)="(.{14})', page) == ["data:image/svg"] * 2
    assert (
        "seed of the run was 7" in page
        and f"scikit-learn {sklearn.__version__}" in page
    )
    with pytest.raises(ValueError, match="joblib.dump"):
        report.save(tmp_path / "data.csv")


def test_serious_findings_stand_above_the_score_and_notes_by_their_topic(diabetes):
    X, y = diabetes
    X = X.assign(patient=X.index // 3, rare=X["age"].where(X.index % 3 == 0))
    model = make_pipeline(SimpleImputer(), Ridge())
    report = cvh.select_model(X, y, {"a": model, "b": model})
    seriousness = {finding.code: finding.is_serious for finding in report.findings}
    assert list(seriousness.items()) == [
        ("group-column", True),
        ("mostly-missing", False),
        ("near-tie", False),
    ]
    order = [
        "Before you trust the score",
        "groups=",
        "The chosen model",
        "On the test set",
        "Predicted from",
        "mostly-missing",
        "Split",
        "Cross-validation on",
        "near-tie",
    ]
    for text in repr(report), report._repr_html_(), report.to_html():
        assert sorted(order, key=text.index) == order
    assert "no serious problem" not in one_line(report)


def test_the_first_sentence_is_the_answer(diabetes):
    candidates = {"a": (Ridge(), {"alpha": [1, 1e6]}), "b": Ridge()}
    report = cvh.select_model(*diabetes, candidates)
    assert codes(report) == ["near-tie"]
    answer = (
        f"The chosen model, a (alpha=1), predicts 'target' with {report.test} on 89 test "
        f"rows, against {report.baseline.value:.1f} for the constant guess."
    )
    assert one_line(report).startswith(f"== Result == {answer}")
    assert escape(answer) in report._repr_html_() and escape(answer) in report.to_html()
    assert "The checks found no serious problem." in one_line(report)
    assert "Predicted against actual values" in report._repr_html_()


def test_the_columns_are_named_with_their_roles(rng):
    table = pd.DataFrame(
        {
            "id": rng.permutation(120),
            "size": rng.normal(size=120),
            "kind": rng.choice(["a", "b"], 120),
        }
    )
    sales = pl.Series("sales", table["size"] + rng.normal(size=120))
    shop = pd.DataFrame({"shop": np.arange(120) % 3})
    day = pd.Series(
        pd.date_range("2024-01-01", periods=40).repeat(3).astype(str), name="day"
    )
    report = cvh.select_model(table, sales, groups=shop, time=day, gap=2, cv=2)
    for fact in [
        "'sales' (regression)",
        "2 features ('size', 'kind')",
        "'id' (an ID)",
        "3 groups in 'shop'",
        "40 distinct times in 'day', from 2024-01-01 to 2024-02-09",
        "90 training rows and 24 test rows",
        "A gap of 2 times before the test set leaves 6 rows unused",
    ]:
        assert fact in one_line(report) and fact in report.method
    assert "Categories ('kind') were one-hot encoded" in report.method
    assert "2 folds that move forward in time, with the same gap" in report.method
    assert "target encoded" not in report.method and "Dates" not in report.method


def test_the_confusion_matrix_is_scikit_learns(rng):
    y = rng.choice(["actual", "b", "c"], 300, p=[0.5, 0.3, 0.2])
    report = cvh.select_model(rng.normal(size=(300, 2)), y, {"m": GaussianNB()})
    test = report.split.test
    counts = confusion_matrix(test.y, report.model.predict(test.X))
    rows = [
        f"{label} {' '.join(map(str, row))}"
        for label, row in zip(np.unique(y), counts, strict=True)
    ]
    assert " ".join(["actual actual b c", *rows]) in one_line(report)


def test_many_classes_get_their_commonest_mistakes(rng):
    y = np.arange(1500) % 30
    X = np.where(y == 7, 8, y)[:, None] + 0.01 * rng.normal(size=(1500, 1))
    report = cvh.select_model(X, y, {"m": GaussianNB()})
    assert re.search(
        r"commonest mistakes.* actual predicted rows (7 8|8 7) ", one_line(report)
    )


def test_the_method_gives_the_candidates_as_they_were_and_cuts_nothing(diabetes):
    X, y = diabetes
    X = pd.concat([X.add_suffix(f" in week {week}") for week in range(8)], axis=1)
    scale = make_column_transformer((StandardScaler(), list(X)))
    candidates = {
        "ridge": (
            make_pipeline(scale, Ridge(tol=0.5)),
            {"ridge__alpha": np.logspace(-2, 2, 9)},
        ),
        "plain": (Ridge(), [{"alpha": [1, 2.5, -1]}, {"fit_intercept": [False]}]),
    }

    def last(results):
        return len(results["params"]) - 1

    cv = KFold(3, shuffle=True, random_state=4)
    report = cvh.select_model(X, y, candidates, cv=cv, refit=last)
    candidates.clear()
    for fact in [
        "13 settings of 2 candidates",
        f"StandardScaler(), {list(X)})]) followed by Ridge(tol=0.5)",
        "alpha from 9 values evenly spaced on a log scale between 0.01 and 100.0",
        "'plain' was Ridge(), with alpha from [1, 2.5, -1]; or with fit_intercept from [False].",
        "3 folds from KFold(n_splits=3, random_state=4, shuffle=True)",
        "A function of our own, last, chose the winner.",
        "1 setting failed",
        f"scored it once on the test set: {report.test}",
        "interval by a studentized bootstrap",
        f"pandas {pd.__version__}",
    ]:
        assert fact in report.method
    assert "best mean score" not in report.method and "median" not in report.method


def test_a_later_refit_of_the_model_changes_no_score(cancer):
    report = cvh.select_model(*cancer, {"m": GaussianNB()})
    before = report.to_html()
    report.model.fit(cancer[0], 1 - cancer[1])
    assert pickle.loads(pickle.dumps(report)).to_html() == before


def test_a_clean_report_says_what_the_checks_cannot_see(cancer):
    text = one_line(cvh.select_model(*cancer, {"m": GaussianNB()}))
    assert "no serious problem. They cannot see" in text and "oversampling" in text


@pytest.mark.parametrize("labels", [["low", "mid", "high"], None])
def test_classes_keep_their_own_order_and_are_counted(labels, rng):
    x = rng.permutation(120)
    y = pd.cut(x, [-1, 19, 99, 120], labels=labels)
    X = (x + rng.normal(0, 20, 120))[:, None]
    report = cvh.select_model(X, y, {"m": GaussianNB()})
    low, mid, high = map(str, y.categories)
    assert f"actual {low} {mid} {high} {low} " in one_line(report)
    counts = f"'{low}' in 20 rows, '{mid}' in 80 rows, '{high}' in 20 rows"
    assert counts in one_line(report) and counts in report.method


def test_the_method_of_a_nested_run_is_in_whole_sentences(diabetes):
    method = cvh.select_model(*diabetes, test_size=None, cv=2).method
    assert "The features were prepared in a pipeline" in method
    assert re.search(r"The candidate '\w+' won \d+ of the 10 outer folds[.,]", method)


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "report.html"
    printed = run_python(f"""
import resource, signal
from sklearn.datasets import load_iris
from sklearn.naive_bayes import GaussianNB
import cvhelpers as cvh
report = cvh.select_model(*load_iris(return_X_y=True), {{"m": GaussianNB()}})
report.save({str(path)!r})
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
try:
    report.save({str(path)!r})
except OSError as error:
    print(error)
""")
    assert "too large" in printed and list(tmp_path.iterdir()) == [path]
    assert path.read_text(encoding="utf-8").endswith("</html>\n")


def test_a_missing_folder_is_named(cancer, tmp_path):
    report = cvh.select_model(*cancer, {"m": GaussianNB()})
    with pytest.raises(FileNotFoundError, match="nowhere'$"):
        report.save(tmp_path / "nowhere" / "report.html")
