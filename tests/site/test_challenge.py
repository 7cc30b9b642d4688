"""The challenge in the browser, held to what Python says of the same files."""

import re

import pytest
from playwright.sync_api import expect

from cvhelpers.lessons._challenge.page import wording_for
from cvhelpers.lessons._challenge.rule import rule_for
from cvhelpers.lessons._challenge.tables import DESIGNS
from tests.lessons.answer_files import (
    UNREADABLE,
    answer_with,
    files_for,
    practice,
    saved,
    sound_answer,
)
from tests.site.accessibility import serious_violations
from tests.site.conftest import PHONE
from tests.site.lab import NOTEBOOK, PATIENCE, open_notebook, run_all, visit
from tests.site.test_layout import CUT_BOXES

PAGE = "book/25-the-challenge.html"
pytestmark = pytest.mark.xdist_group("challenge")  # One worker draws the tables.


@pytest.fixture
def answer(tmp_path):
    return tmp_path / "answer.csv"


def hand_in(page, name, path, content):
    """Give the box this file, and return what it then shows below the file's name."""
    path.write_bytes(content)
    box = page.locator(f".cvh-challenge[data-name={name}]")
    box.evaluate("box => delete box.dataset.verdict")
    box.locator("input").set_input_files(path)
    expect(box).to_have_attribute("data-verdict", re.compile("."))
    return box.locator("[role=status] > :not(:first-child)")


def html_of(shown):
    return "".join(shown.evaluate_all("all => all.map(e => e.outerHTML)"))


def pythons_html(page, name, path):
    """Python's verdict, as the browser would write it."""
    feedback = practice(name).check(path)
    html = wording_for(feedback.key, ".html").of(feedback.verdict, feedback.key)
    parse = "innerHTML => Object.assign(document.createElement('div'), {innerHTML})"
    return page.evaluate(f"html => ({parse})(html).innerHTML", html), feedback.verdict


@pytest.mark.parametrize("name", DESIGNS)
def test_the_browser_gives_pythons_verdicts(name, page, site, answer):
    key = practice(name).deal.key
    limit = rule_for(key).good_error
    errors = [key.sound.true, 0.97 * limit, 1.03 * limit, key.baseline]
    scores = [
        (e, e * factor) for e in errors for factor in (0.4, 0.79, 0.81, 1.19, 1.21)
    ]
    scores += [(trap.true, trap.claimed) for trap in key.traps.values()]
    page.goto(site + PAGE)
    verdicts = []
    for error, claimed in scores:
        content = saved(answer_with(key, error=error, claimed=claimed))
        shown = hand_in(page, name, answer, content)
        expected, verdict = pythons_html(page, name, answer)
        assert html_of(shown) == expected
        verdicts.append(verdict)
    assert len({(verdict.model, verdict.claim) for verdict in verdicts}) == 6
    assert {trap for verdict in verdicts for trap in verdict.traps} == set(key.traps)
    assert page.faults == []


@pytest.mark.parametrize("name", ["bikes", "gym"])
def test_the_browser_reads_files_as_python_does(name, page, site, answer):
    table = sound_answer(key := practice(name).deal.key)
    same, bad = files_for(key)
    page.goto(site + PAGE)
    clean = html_of(hand_in(page, name, answer, saved(table)))
    assert "✓ Passed." in clean
    for way, content in same.items():
        assert html_of(hand_in(page, name, answer, content)) == clean, way
    for content, _ in bad.values():
        shown = hand_in(page, name, answer, content)
        with pytest.raises(ValueError) as raised:
            practice(name).check(answer)
        expect(shown).to_have_text(f"Not judged. {raised.value}")
    for spoil, words in UNREADABLE.values():
        assert re.search(words, hand_in(page, name, answer, spoil(table)).inner_text())
    assert page.faults == []


def test_the_page_works_from_a_folder_and_its_files_are_the_notebooks(
    browser, built, answer
):
    """With no server, a page can fetch nothing, and so can send nothing."""
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((built / PAGE).as_uri())
        for name in DESIGNS:
            for file, text in practice(name).deal.files().items():
                with page.expect_download() as download:
                    page.get_by_role("link", name=file).click()
                assert download.value.path().read_text("utf-8") == text
        content = saved(sound_answer(practice("gym").deal.key))
        expect(hand_in(page, "gym", answer, content).first).to_contain_text("✓ Passed.")


def test_a_verdict_fits_a_phone_and_is_accessible(page, site, tmp_path):
    key = practice("gym").deal.key
    page.set_viewport_size(PHONE)
    page.goto(site + PAGE)
    content = saved(answer_with(key, error=0.48, claimed=0.1))
    shown = hand_in(page, "gym", tmp_path / f"<b>{'long' * 20}.csv", content)
    shown.locator("summary").press("Enter")
    expect(page.get_by_text("<b>longlong")).to_be_visible()
    assert all(box["is_code"] or box["is_table"] for box in page.evaluate(CUT_BOXES))
    assert serious_violations(page) == {}
    shown.get_by_role("link", name="chapter 16").first.click()
    page.wait_for_url("**/16-metrics-and-thresholds.html")


def add_check(page, file):
    """Add a last cell that checks this file, and return its number."""
    cell = f"{{cell_type: 'code', source: `clinics.check('{file}')`}}"
    last = page.evaluate(f"{NOTEBOOK}.model.cells.length")
    page.evaluate(f"void {NOTEBOOK}.model.sharedModel.insertCell({last}, {cell})")
    return last


def test_jupyterlab_makes_the_files_and_checks_an_answer(page, lab, copy_alone):
    path = copy_alone("25-the-challenge.ipynb")
    open_notebook(page, lab, path)
    last = add_check(page, "constant-guess.csv")
    run_all(page)
    (checked,) = visit(page, [last])
    expect(checked.get_by_text("✗ The model is weak.")).to_be_visible(**PATIENCE)
    expect(checked.get_by_text("✓ The claim was honest.")).to_be_visible()

    last = add_check(page, "clinics-new.csv")
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {last}")
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
    (refused,) = visit(page, [last])
    expect(refused.locator(".jp-OutputArea-output")).to_have_text(
        re.compile(r"^Not judged\. The file needs exactly one column")
    )
    assert len(list((lab.folder / path).parent.glob("*-new.csv"))) == len(DESIGNS)
