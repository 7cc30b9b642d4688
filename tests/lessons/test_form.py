"""The form's logic. `tests/site/test_form.py` drives it in a browser."""

import ast
import base64
import html
import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cvhelpers import lessons
from cvhelpers.lessons._form.wording import ACTIONS, LABELS
from tests.io.refused_files import CASES, rows_of
from tests.io.test_advice import MOST_STEPS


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
    controls = form.search.widgets | form.reading.widgets | form.columns.menus
    controls |= {"target": controls["y"], "unused": form.columns.unused}
    for name, value in choices.items():
        controls[name].value = value


def downloaded(form):
    address = re.search('download="report.html" href="[^,]*,(.*?)"', form.result.value)
    return base64.b64decode(address[1]).decode()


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
    assert "<script" not in downloaded(form)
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


def test_the_limit_follows_the_servers_memory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEM_LIMIT", str(2 * 2**30))
    form = lessons.UploadForm()
    assert form.upload.most_megabytes == 53
    form.upload.receive("big.csv", 10**8, 0, b"x\n")
    assert "limit of 53 MB here" in said(form) and "your own computer" in said(form)

    monkeypatch.setenv("MEM_LIMIT", str(400_000))
    Path("picked.csv").write_text("x\n" + "1\n" * 9999)
    book = openpyxl.Workbook()
    book.save("small when packed.xlsx")
    assert Path("small when packed.xlsx").stat().st_size < 10_000
    form.refresh.click()
    for name in "picked.csv", "small when packed.xlsx":
        form.file.value = name
        assert "over the limit" in said(form)


def test_a_column_stays_left_out_of_a_file_that_was_mended(form):
    upload(form, "x,leak,y\n1,2,3\n")
    choose(form, {"target": "y", "unused": ["leak"]})
    upload(form, "x,leak,y\n1,2,3\n1,2,Total\n")
    assert form.columns.unused.options == [] and form.columns.roles == {}
    choose(form, {"skipfooter": 1})
    assert form.columns.unused.value == ["leak"] and form.columns.roles == {"y": "y"}


def test_another_file_starts_afresh(form):
    upload(form, "t,x,y\n1,2,3.5\n")
    options = {
        "gap": 2,
        "task": "regression",
        "scoring": "r2",
        "test_size": 0.5,
        "cv": 3,
    }
    choose(form, {"target": "y", "time": "t", **options})
    assert form.search.arguments() == options
    upload(form, pd.DataFrame({"x": NOISE[0], "y": ROWS % 2}).to_csv(index=False))
    assert "'t'" not in said(form)
    form.button.click()
    assert form.report.task == "classification"
    assert form.code.count("select_model(X, table['y'])") == 1


def test_another_target_forgets_the_task_and_the_metric(form):
    upload(form, "x,y,z\n1,2.5,1\n")
    choose(form, {"task": "regression", "target": "y", "scoring": "r2", "cv": 3})
    assert len(form.search.arguments()) == 3
    choose(form, {"target": "z"})
    assert form.search.arguments() == {"cv": 3}


def follow(form, steps):
    """Each table that is reached by setting a control to what the screen says."""
    if form.table is not None:
        yield rows_of(form.table)
        return
    text = said(form)
    assert not re.search(r"\w=|\bpass\b", text)
    for label, words in re.findall(r"[Ss]et “(.+?)” to (.+?)\.(?: (?=[A-Z])|$)", text):
        (control,) = (
            c for c in form.reading.widgets.values() if c.description == label
        )
        before = control.value
        if steps and hasattr(control, "options"):
            control.label = words
        elif steps:
            control.value = type(before)(words.strip())
        if control.value != before:
            yield from follow(form, steps - 1)
            control.value = before


@pytest.mark.parametrize("name", CASES)
def test_the_controls_that_a_refusal_names_reach_the_whole_table(form, name):
    content, rows = CASES[name]
    upload(form, content)
    assert form.table is None and rows in follow(form, MOST_STEPS)


def test_the_form_has_words_for_every_fix():
    options = {
        node.args[0].value
        for path in Path(lessons.__file__).parents[1].rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) == "Fix"
        and isinstance(node.args[0], ast.Constant)
    }
    assert options == {*ACTIONS, *LABELS, "python"}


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
        r"\w=|\w\(|_size|candidates of|own candidates|regressors|holdout|\by\b(?!')",
        text,
    )
    named = set(re.findall("“(.*?)”", messages[-1]))
    assert named <= {*LABELS.values(), "Target", "Groups", "Time", "Leave out"}
    assert named or re.search("the file|smaller gap|Collect more", messages[-1])


def test_a_small_table_and_a_gap_run_from_the_form(form):
    upload(
        form,
        pd.DataFrame({"t": ROWS, "x": NOISE[0], "y": NOISE[1]}).to_csv(index=False),
    )
    choose(form, {"target": "y", "time": "t", "gap": 2, "test_size": "None", "cv": 2})
    form.button.click()
    assert form.report.test.is_nested and "gap of 2 times" in form.report.method
    assert "time=table['t'], gap=2, test_size=None, cv=2)" in form.code


ODD_TEXTS = ["test_size", "lost at time=5", "it's", 'say "hi"', "pass cv=2. y is {x}"]


@pytest.mark.parametrize("odd", ODD_TEXTS)
def test_the_users_text_comes_through_every_message_unchanged(form, odd):
    def send(**columns):
        table = pd.DataFrame({"x": NOISE[0], "y": NOISE[1]} | columns)
        upload(form, table.to_csv(index=False))

    send(**{odd: [*NOISE[0, 1:], odd.replace("5", "V").replace("2", "II")]})
    assert said(form).count(repr(odd)) >= 1
    assert f"set “Keep as text” to {odd}." in said(form)
    choose(form, {"dtype": odd})
    assert form.table[odd].dtype == "str"

    send(**{odd: 2 * NOISE[1]})
    choose(form, {"target": "y"})
    assert f"{odd!r}: predicts the target" in said(form)
    form.button.click()
    assert f"in column {odd!r}:" in said(form)

    send(y=np.tile([odd, odd.upper()], 30), **{odd: ROWS})
    choose(form, {"cv": 2})
    form.button.click()
    for page in form.result.value, downloaded(form):
        text = html.unescape(page)
        assert f"{odd!r} differ only in case" in text or f"{odd!r}, " in text
        assert f"{odd!r}: looks like a row number" in text or odd[-1].isdigit()


def test_the_report_is_saved_and_stands_alone_with_the_screens_advice(form):
    table = pd.DataFrame({"year": 2000 + ROWS // 6, "x": NOISE[0], "z": ROWS % 7})
    table["y"] = np.where(ROWS < 3, np.nan, NOISE[1])
    upload(form, table.to_csv(index=False) + "Total,1,2,3\n", "my birds.csv")
    choose(form, {"skipfooter": 1, "target": "y", "unused": ["z"], "cv": 2})
    form.button.click()
    page = Path("uploads/my birds report.html").read_text(encoding="utf-8")
    assert page == downloaded(form)
    assert "saved as “uploads/my birds report.html”" in form.result.value
    for text in html.unescape(page), html.unescape(form.result.value):
        for fact in [
            "from “my birds.csv”, with “Last rows to skip” set to 1",
            "Left out: 3 rows with no value in 'y'",
            "Left out: 'z'",
            "order as “Time”",
            "set “Test set” to none",
        ]:
            assert fact in text
        assert "time=" not in text and "test_size=" not in text

    choose(form, {"cv": 3})
    form.button.click()
    assert Path("uploads/my birds report.html").read_text(encoding="utf-8") == page
    assert "report (2).html" in form.result.value


def test_a_report_outlasts_a_change_of_a_control_and_says_so(form):
    upload(form, pd.DataFrame({"x": NOISE[0], "y": NOISE[1]}).to_csv(index=False))
    choose(form, {"target": "y", "cv": 2})
    form.button.click()
    report, code = form.report, form.code
    for change in {"cv": 3}, {"header": "x"}:
        choose(form, change)
        assert (form.report, form.code) == (
            report,
            code,
        ) and "earlier" in form.outdated.value
    choose(form, {"header": "", "cv": 2})
    assert form.outdated.value == "" and "The chosen model" in form.result.value


def test_a_mistyped_target_is_given_by_its_row_in_the_file(form):
    y = np.where(ROWS == 40, 613100, np.where(ROWS < 5, np.nan, 6000 + 300 * NOISE[1]))
    upload(form, pd.DataFrame({"x": NOISE[0], "y": y}).to_csv(index=False))
    choose(form, {"target": "y"})
    assert "613100" in said(form) and "correct row 41 of the data" in said(form)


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
