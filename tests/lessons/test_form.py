"""The form's logic. `tests/site/test_form.py` drives it in a browser."""

import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cvhelpers import lessons
from cvhelpers.lessons._form.wording import LABELS


@pytest.fixture
def form(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lessons.UploadForm()


def upload(form, content, name="t.csv"):
    content = content.encode() if isinstance(content, str) else content
    for start in range(0, max(1, len(content)), 1000):
        form.upload.receive(name, len(content), start, content[start : start + 1000])


def said(form):
    """The alert if there is one, and else the findings."""
    page = form.message.value if form.table is not None else form.summary.value
    return html.unescape(re.sub("<[^>]*>", " ", page)).strip()


def choose(form, choices):
    for name, value in choices.items():
        controls = form.search.widgets | form.reading.widgets
        (controls[name] if name in controls else getattr(form, name)).value = value


def test_the_forms_code_repeats_its_run(form):
    odd = "sex'\"); <script>"
    table = lessons.load_penguins().rename(columns={"sex": odd})
    upload(
        form,
        table.to_csv(sep=";", decimal=",", index=False) + "Source: a survey\n",
        "it's.csv",
    )
    assert form.button.disabled and "set “Last rows to skip” to 1" in said(form)
    choose(form, {"skipfooter": 1, "target": odd, "unused": ["island"], "cv": 2})
    assert "11 rows with no value" in said(form) and "time-column" in said(form)
    form.button.click()
    assert "<script" not in form.result.value + form.summary.value + form.message.value
    assert 'download="model.joblib"' in form.result.value
    exec(form.code, names := {})
    assert names["report"].test == form.report.test


def test_an_upload_stays_in_its_folder_and_replaces_no_other_file(form):
    for content in "x\n1\n", "x\n2\n", "x\n1\n":
        upload(form, content, "../t.csv")
        assert Path(form.file.value).read_text() == content
    assert sorted(path.as_posix() for path in Path().rglob("*.*")) == [
        "uploads/t (2).csv",
        "uploads/t.csv",
    ]


def test_a_file_past_the_limit_is_refused_on_its_first_piece(form):
    form.upload.receive("big.csv", 10**9, 0, b"x\n")
    assert "limit of 500 MB" in said(form) and not list(Path().rglob("*"))


def test_a_column_that_was_left_out_stays_out_when_it_returns(form):
    upload(form, "x,leak,y\n1,2,3\n")
    choose(form, {"unused": ["leak"]})
    for content in "x,y\n1,3\n", "x,x\n1,2\n", "z,x,leak,y\n0,1,2,3\n":
        upload(form, content)
    assert form.unused.value == ("leak",)
    choose(form, {"unused": []})
    upload(form, "x,leak,y\n1,2,4\n")
    assert form.unused.value == ()


@pytest.mark.parametrize(
    ("content", "advice", "choices", "shape"),
    [
        ("x,y\n01/02/2024,1\n", "Set “Day first” to yes", {"dayfirst": True}, (1, 2)),
        ("x;y\n1.234;a\n", "“Decimal mark” to comma", {"decimal": ","}, (1, 2)),
        ("1,2\n3,4\n", "Set “Header line” to none", {"header": "none"}, (2, 2)),
        ("2020,2021\n3,4\n", "set “Header line” to 1", {"header": "1"}, (1, 2)),
        ("x,y\nkg,m\n1,2\n", "Set “Lines to skip” to 2", {"skiprows": "2"}, (1, 2)),
        ("x,y\nkg,m\n1,2\n", "“Keep as text” to x", {"dtype": "x; y"}, (2, 2)),
        (
            "x\n" + "1\n" * 30 + "it's\n",
            "set “Missing values” to it's",
            {"na_values": "it's"},
            (31, 1),
        ),
        ("x\n1,5\n2,5\n", "set “Separator” to bar", {"sep": "|"}, (2, 1)),
        ("x y\n1 234\n", "set “Separator” to spaces", {"sep": r"\s+"}, (1, 2)),
        (
            'a,b\n1,"\n2,"\n',
            "set “Quotes” to ordinary characters",
            {"quotechar": "None"},
            (2, 2),
        ),
        (
            "x\nМосква\n".encode("cp1251"),
            "Set “Encoding” to cp1252",
            {"encoding": "cp1251"},
            (1, 1),
        ),
    ],
)
def test_a_refusal_of_a_file_names_the_control_that_settles_it(
    form, content, advice, choices, shape
):
    upload(form, content)
    assert advice in said(form) and "=" not in said(form)
    choose(form, choices)
    assert form.table.shape == shape


ROWS = np.arange(60)
NOISE = np.random.default_rng(0).normal(size=(2, 60))
BAD = {
    "the target itself": ({"twice": 2 * NOISE[1]}, {}),
    "a near copy": ({"near": NOISE[1] + 0.01 * NOISE[0], "x": 1}, {"gap": 2}),
    "only an ID": ({"x": [f"k{row}" for row in ROWS]}, {}),
    "a rare class": ({"y": np.where(ROWS < 1, "a", "b")}, {}),
    "too many classes": ({"y": [f"k{row}" for row in ROWS]}, {}),
    "labels alike": ({"y": np.tile(["a", "A", "b"], 20)}, {"task": "regression"}),
    "not classes": ({}, {"task": "classification"}),
    "another metric": ({"y": ROWS % 3}, {"scoring": "f1"}),
    "a fold with one class": ({"y": ROWS < 4}, {"scoring": "roc_auc"}),
    "dates as the target": ({"y": pd.date_range("2024", periods=60)}, {}),
    "groups alike": ({"g": np.tile(["p", "P", "q"], 20)}, {"groups": "g"}),
    "few groups": ({"g": ROWS % 4}, {"groups": "g"}),
    "words as the time": ({"t": np.tile(["May", "June"], 30)}, {"time": "t"}),
    "one fold": ({}, {"cv": 1}),
    "two years": ({"t": 2000 + ROWS % 2}, {"time": "t"}),
    "three years": ({"t": 2000 + ROWS % 3}, {"time": "t"}),
    "a long gap": ({"t": ROWS}, {"time": "t", "gap": 45}),
    "a longer gap": ({"t": ROWS}, {"time": "t", "gap": 99}),
    "the target as the time": ({}, {"time": "y"}),
    "nothing left": ({}, {"unused": ["x"]}),
    "hidden structure": (
        {
            "year": 2000 + ROWS % 9,
            "subject": [f"s{r % 10}_{r}" for r in ROWS],
            "id": ROWS,
            "y": ROWS % 10 * 3.3 + NOISE[1] / 9,
        },
        {"gap": 1},
    ),
    "money among words": ({"m": [f"${r}.50" if r % 9 else "lost" for r in ROWS]}, {}),
    "a code for missing": ({"y": np.where(ROWS % 15, NOISE[1], -999)}, {"gap": 1}),
}


@pytest.mark.parametrize("case", BAD)
def test_advice_on_a_table_names_a_control_and_holds_no_python(form, case):
    columns, choices = BAD[case]
    upload(
        form, pd.DataFrame({"x": NOISE[0], "y": NOISE[1]} | columns).to_csv(index=False)
    )
    choose(form, {"target": "y", **choices})
    messages = [said(form)]
    if not form.button.disabled:
        form.button.click()
        messages.append(said(form))
    text = " ".join(messages)
    assert form.report is None and 'role="alert"' in form.message.value
    assert not re.search(
        r"\w=|\w\(|_size|candidates of|own candidates|regressors|holdout", text
    )
    named = set(re.findall("“(.*?)”", messages[-1]))
    assert named <= {*LABELS.values(), "Target", "Leave out"}
    assert named or "the file" in messages[-1]


def test_a_small_table_and_a_gap_run_from_the_form(form):
    upload(
        form,
        pd.DataFrame({"t": ROWS, "x": NOISE[0], "y": NOISE[1]}).to_csv(index=False),
    )
    choose(form, {"target": "y", "time": "t", "gap": 2, "test_size": "None", "cv": 2})
    form.button.click()
    assert form.report.test.is_nested and "gap of 2 times" in form.report.method
    assert "time=table['t'], gap=2, test_size=None, cv=2)" in form.code


def test_the_time_returns_with_its_column_and_its_absence_is_said(form):
    upload(form, "t,x,y\n1,2,3.5\n")
    choose(form, {"target": "y", "time": "t"})
    upload(form, "x,y\n2,3.5\n")
    assert "no column 't', so “Time” is not set" in said(form)
    upload(form, "t,x,y\n1,2,3.5\n")
    assert form.time.value == "t"


def test_a_file_that_was_mended_on_disk_is_read_again(form):
    upload(form, "x,x\n1,2\n")
    table = pd.DataFrame({"x": NOISE[0], "y": NOISE[1]})
    table.to_csv(form.file.value, index=False)
    form.refresh.click()
    choose(form, {"target": "y", "cv": 2})
    table[:40].to_csv(form.file.value, index=False)
    form.button.click()
    assert len(form.report.split.train) == 32


def test_an_interrupt_while_reading_names_a_button_that_works(form, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("cvhelpers.lessons._form.form.read_table", interrupted)
        upload(form, "x,y\n1,2\n")
    assert "press “Reload files”" in form.message.value
    form.refresh.click()
    assert form.table.shape == (1, 2)


def test_run_stays_enabled_during_a_check(form, monkeypatch):
    upload(form, pd.DataFrame({"x": NOISE[0], "y": NOISE[1]}).to_csv(index=False))
    assert form.button.disabled
    changes, during = [], []
    form.button.observe(lambda change: changes.append(change.new), "disabled")
    monkeypatch.setattr(
        "cvhelpers.lessons._form.form.audit",
        lambda **_: during.append(form.button.disabled) or [],
    )
    choose(form, {"target": "y", "cv": 2, "skipfooter": 1})
    assert during == [False] * 3 and changes == [False]


@pytest.mark.parametrize("slip", [{"time": "y"}, {"header": "x"}, {"target": ""}])
def test_a_click_that_waited_behind_a_failed_check_leaves_its_message(form, slip):
    upload(form, pd.DataFrame({"x": NOISE[0], "y": NOISE[1]}).to_csv(index=False))
    choose(form, {"target": "y"})
    choose(form, slip)
    message = said(form)
    form.button.click()
    assert message and said(form) == message
    assert form.report is None and form.button.disabled


def test_a_second_click_runs_again_only_if_the_file_has_changed(form):
    table = pd.DataFrame({"x": NOISE[0], "y": NOISE[1]})
    upload(form, table.to_csv(index=False))
    choose(form, {"target": "y", "cv": 2})
    form.button.click()
    first = form.report
    form.button.click()
    assert form.report is first and "The chosen model" in form.result.value
    table[:40].to_csv(form.file.value, index=False)
    form.button.click()
    assert len(form.report.split.train) == 32
