"""Each notebook, copied alone to a JupyterLab with default settings."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import joblib
import pytest
from playwright.sync_api import expect

from cvhelpers import lessons
from tests.site.conftest import ROOT

NOTEBOOKS = sorted(path.name for path in ROOT.glob("book/*.ipynb"))
PATIENCE = {"timeout": 240_000}
HOW_TO_RUN = "Run > Run All Cells"
NOTEBOOK = "jupyterapp.shell.currentWidget"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, folder = secrets.token_hex(), tmp_path_factory.mktemp("lab")
    home = str(tmp_path_factory.mktemp("jupyter"))
    server = subprocess.Popen(
        [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}"),
            *("--LabApp.expose_app_in_browser=True", "--LabApp.news_url=None"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ],
        cwd=folder,
        env=os.environ | {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home},
    )
    for _ in range(300):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.2)
    yield SimpleNamespace(url=f"http://127.0.0.1:{port}", token=token, folder=folder)
    server.terminate()
    server.wait()


@pytest.fixture
def copy_alone(lab, page, tmp_path):
    """Copy a notebook to an empty folder. Its kernel is shut down after the test."""

    def copy(name):
        (lab.folder / tmp_path.name).mkdir()
        shutil.copy(ROOT / "book" / name, lab.folder / tmp_path.name)
        return f"{tmp_path.name}/{name}"

    yield copy
    shut_down(page)


def open_notebook(page, lab, path):
    page.goto(f"{lab.url}/lab/tree/{path}?reset&token={lab.token}")
    expect(page.get_by_text("| Idle")).to_be_visible(**PATIENCE)


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator("[data-mime-type$='jupyter.error']")).to_have_count(0)


def shut_down(page):
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def visit(page, numbers):
    """Scroll to each of these cells: JupyterLab draws only those near the screen."""
    for number in numbers:
        cell = page.locator(f".jp-Cell[data-windowed-list-index='{number}']")
        page.evaluate(f"{NOTEBOOK}.content.scrollToItem({number}, 'start')")
        expect(cell).to_be_visible()
        yield cell


def cells_with(name, text):
    """The numbers of the cells whose stored tags or outputs hold this text."""
    cells = json.loads((ROOT / "book" / name).read_text("utf-8"))["cells"]
    return [
        number
        for number, cell in enumerate(cells)
        if text in cell["metadata"].get("tags", [])
        or (text.startswith("cvh-") and text in str(cell.get("outputs")))
    ]


def check_stand_ins(page, name):
    """With no widget to show, a cell shows its picture and says how to get more."""
    for cell in visit(page, cells_with(name, "cvh-stand-in")):
        expect(cell.get_by_text(HOW_TO_RUN)).to_be_visible()
        expect(cell.locator(".jp-OutputArea-child:visible").last).to_contain_text(
            HOW_TO_RUN
        )
        expect(cell.locator(".jp-OutputArea input")).to_have_count(0)
    for cell in visit(page, cells_with(name, "cvh-explorer")):
        picture = cell.locator(".cvh-explorer img")
        expect(picture).to_be_visible()
        assert picture.evaluate("i => i.decode().then(() => i.naturalWidth)")


def check_solutions_are_folded(page, name):
    for cell in visit(page, cells_with(name, "solution")):
        expect(cell.locator(".jp-OutputArea-child:visible")).to_have_text(
            ["To see the solution and its result, click the folded code above."]
        )


@pytest.mark.parametrize("name", NOTEBOOKS)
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
    check_solutions_are_folded(page, name)

    page.evaluate(f"{NOTEBOOK}.context.save()")
    shut_down(page)
    open_notebook(page, lab, path)
    check_stand_ins(page, name)
    check_solutions_are_folded(page, name)
    for cell in visit(page, cells_with(name, "solution")):
        cell.locator(".jp-InputPlaceholder .jp-Placeholder-content").click()
        expect(cell.locator(".cvh-solution")).to_be_hidden()
        expect(cell.locator(".jp-OutputArea-child:visible").first).to_be_visible()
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


def test_an_upload_reaches_a_report_and_a_model(page, lab, copy_alone, tmp_path):
    name = next(name for name in NOTEBOOKS if "your-own-data" in name)
    open_notebook(page, lab, copy_alone(name))
    run_all(page)
    forms = set(cells_with(name, "cvh-stand-in")) - set(
        cells_with(name, "cvh-explorer")
    )
    form = next(visit(page, forms)).locator(".widget-vbox:has(.widget-upload)")
    penguins = lessons.load_penguins()
    penguins.to_csv(tmp_path / "mine.csv", sep=";", decimal=",", index=False)
    with page.expect_file_chooser(**PATIENCE) as chooser:
        form.locator(".widget-upload").click(**PATIENCE)
    chooser.value.set_files(tmp_path / "mine.csv")
    expect(form).to_contain_text("Read 344 rows", **PATIENCE)
    expect(form.get_by_label("Task")).to_have_value("from the target")
    form.get_by_label("Target").select_option("species")
    expect(form).to_contain_text("time-column", **PATIENCE)
    form.get_by_role("button", name="Run", exact=True).click()
    expect(form).to_contain_text(
        "predicts 'species' (3 classes) with accuracy", **PATIENCE
    )
    expect(form).to_contain_text("cvh.read_table('mine.csv')")
    with page.expect_download() as download:
        form.get_by_role("link", name="model.joblib").click()
    assert joblib.load(download.value.path()).predict(penguins[:1]).tolist() == [
        "Adelie"
    ]
