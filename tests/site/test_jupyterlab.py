"""Notebooks with every kind of output, each alone in a JupyterLab with default settings.

nbval runs all the others.
"""

import html
import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.site.boxes import check_every_kind_of_answer, key_of
from tests.site.conftest import LINKS_TO_SECTIONS, ROOT
from tests.site.lab import (
    NOTEBOOK,
    cells_with,
    open_notebook,
    run_all,
    shut_down,
    stored_cells,
    visit,
)

NOTEBOOKS = sorted(path.name for path in ROOT.glob("book/*.ipynb"))
SAMPLE = ["03-k-fold.ipynb", "20-find-the-bug.ipynb", "21-your-own-data.ipynb"]
HOW_TO_RUN = "Run > Run All Cells"


def kinds_of_output(name):
    """Each output's formats, our displays in it, and its number of sliders."""
    for cell in stored_cells(name):
        yield from cell["metadata"].get("tags", [])
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            page = "".join(data.get("text/html", ""))
            kinds = [output["output_type"], *data]
            kinds += re.findall(r'class="(cvh-[\w-]+|dataframe)', page)
            for labels in re.findall('data-labels="(.*?)"', page):
                kinds.append(f"{len(json.loads(html.unescape(labels)))} sliders")
            yield from kinds


def test_the_sample_holds_every_kind_of_output():
    names = [*SAMPLE, "25-the-challenge.ipynb"]  # test_challenge.py runs that one.
    sampled = {kind for name in names for kind in kinds_of_output(name)}
    assert {kind for name in NOTEBOOKS for kind in kinds_of_output(name)} == sampled


def check_stand_ins(page, name):
    """With no widget to show, a cell shows its picture and says how to get more."""
    for cell in visit(page, cells_with(name, "exercise")):
        expect(cell.get_by_text("To get the box for")).to_be_visible()
        check_the_solution_is_folded(cell)
    for cell in visit(page, cells_with(name, "cvh-stand-in", but=["exercise"])):
        expect(cell.get_by_text(HOW_TO_RUN)).to_be_visible()
        expect(cell.locator(".jp-OutputArea-child:visible").last).to_contain_text(
            HOW_TO_RUN
        )
        expect(cell.locator(".jp-OutputArea input")).to_have_count(0)
    for cell in visit(page, cells_with(name, "cvh-explorer")):
        picture = cell.locator(".cvh-explorer img")
        expect(picture).to_be_visible()
        assert picture.evaluate("i => i.decode().then(() => i.naturalWidth)")


def check_the_solution_is_folded(cell):
    assert not re.search("import|print", cell.inner_text())
    cell.get_by_text("Show the solution").click()
    expect(cell.locator(".cvh-printed")).to_be_visible()
    cell.get_by_text("Show the solution").click()


@pytest.mark.parametrize("name", SAMPLE)
def test_a_notebook_is_read_run_saved_and_reopened(name, page, lab, copy_alone):
    path = copy_alone(name)
    open_notebook(page, lab, path)
    check_stand_ins(page, name)
    for cell in visit(page, cells_with(name, "cvh-quiz")):
        cell.locator(".cvh-right summary").first.click()
        expect(cell.get_by_text("✓ Right.").first).to_be_visible()

    run_all(page)
    for cell in visit(page, cells_with(name, "cvh-explorer")):
        caption = cell.locator(".widget-html .cvh-caption")
        expect(caption).to_be_visible()
        expect(cell.get_by_text(HOW_TO_RUN)).to_be_hidden()
        for handle in cell.locator(".noUi-handle").all():
            before = caption.text_content()
            at_start = float(handle.get_attribute("aria-valuenow")) == 0
            handle.press("ArrowRight" if at_start else "ArrowLeft")
            expect(caption).not_to_have_text(before)
    for cell in visit(page, cells_with(name, "exercise")):
        check_every_kind_of_answer(cell.locator(".cvh-widget .cvh-box"))
        expect(cell.get_by_text("To get the box for")).to_be_hidden()
        check_the_solution_is_folded(cell)

    page.evaluate(f"{NOTEBOOK}.context.save()")
    shut_down(page)
    open_notebook(page, lab, path)
    check_stand_ins(page, name)
    expect(
        page.get_by_text("Error displaying widget").locator("visible=true")
    ).to_have_count(0)


def test_the_second_slider_gets_the_stops_of_the_firsts_value(page, lab, copy_alone):
    name = next(name for name in NOTEBOOKS if "k-fold" in name)
    open_notebook(page, lab, copy_alone(name))
    run_all(page)
    cell = next(visit(page, cells_with(name, "cvh-explorer")))
    frames = json.loads(cell.locator(".cvh-explorer").get_attribute("data-frames"))
    first, second = cell.locator(".noUi-handle").all()
    for key, frame in ("Home", frames[0]), ("End", frames[-1]):
        first.press(key)
        rounds = [f for f in frames if f["values"][0] == frame["values"][0]]
        expect(second).to_have_attribute("aria-valuemax", f"{len(rounds) - 1}.0")
        second.press(key)
        expect(cell.locator(".widget-html .cvh-caption")).to_have_text(frame["caption"])


@pytest.mark.parametrize(("text", "heading"), LINKS_TO_SECTIONS.items())
def test_a_link_opens_at_its_section(text, heading, page, lab, copy_alone):
    name = "statistics.ipynb"
    path = copy_alone(name)
    shutil.copytree(ROOT / "book", (lab.folder / path).parent, dirs_exist_ok=True)
    open_notebook(page, lab, path)
    sources = ["".join(cell["source"]) for cell in stored_cells(name)]
    (cell,) = visit(page, [n for n, source in enumerate(sources) if text in source])
    cell.get_by_role("link", name=text).click()
    target = page.get_by_role("heading", name=heading)
    expect(target).to_be_in_viewport(timeout=30_000)


def test_a_box_needs_only_its_own_cell_and_takes_every_key(page, lab, copy_alone):
    """Digits and letters are also JupyterLab's shortcuts, which change cells."""
    name = "statistics.ipynb"
    open_notebook(page, lab, copy_alone(name))
    number = cells_with(name, "exercise")[0]
    (cell,) = visit(page, [number])
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {number}")
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
    box = cell.locator(".cvh-widget .cvh-box")
    check_every_kind_of_answer(box)

    box.get_by_role("textbox").click(click_count=3)
    page.keyboard.type(f"{key_of(box)['right']} madd\n")
    expect(box.get_by_text("✓ Right.")).to_be_visible()
    cell_types = page.evaluate(f"[...{NOTEBOOK}.model.cells].map(cell => cell.type)")
    assert cell_types == [cell["cell_type"] for cell in stored_cells(name)]
