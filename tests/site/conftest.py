import contextlib
import functools
import http.server
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.book import pages as book
from tests.site.lab import shut_down
from tools.chromium import find_chromium

ROOT = Path(__file__).parents[2]
REPOSITORY = "https://github.com/example/course"
FOLDER = "/course/"
PAGES, CHAPTERS, TEACHING_CHAPTERS = (
    [path.relative_to(ROOT).with_suffix(".html").as_posix() for path in sources]
    for sources in (book.PAGES, book.CHAPTERS, book.TEACHING_CHAPTERS)
)
# Links of the page on statistics: to a source, and to a heading with punctuation.
LINKS_TO_SECTIONS = {
    "Cherry Blossom Run, 2005": "Cherry Blossom Run 2005",
    "the scores of folds": "interval fails",
}
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 390, "height": 800}


def unfold(page):
    """Open all that is folded, and give the page's scripts time to respond."""
    page.evaluate(
        """async () => {
            for (const fold of document.querySelectorAll('article details')) {
                fold.name = '';  // Of the folds that share a name, only one stays open.
                fold.open = true;
            }
            for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame);
        }"""
    )


def on_each_page(fixture, names=PAGES):
    """Run a test on these pages. One worker gets all tests of a page, and loads it once."""
    pages = [
        pytest.param(
            name, marks=pytest.mark.xdist_group(f"{fixture}-{Path(name).stem}")
        )
        for name in names
    ]
    return pytest.mark.parametrize(fixture, pages, indirect=True, scope="session")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(),
            ignore_default_args=["--hide-scrollbars"],  # They take room from the page.
        )


@pytest.fixture(scope="session")
def built(tmp_path_factory, worker_id):
    """A build of its own, so that the made-up repository address is never published."""
    folder = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        folder = folder.parent  # All workers share it, and the first one builds.
    command = Path(sys.executable).with_name("jupyter-book")
    with FileLock(folder / "building"):
        if not (folder / "built").exists():
            subprocess.run(
                [command, "build", "--all", "-W", "-q", "--path-output", folder, ROOT],
                env=os.environ | {"BOOK_REPO_URL": REPOSITORY},
                check=True,
            )
            (folder / "built").touch()
    return folder / "_build" / "html"


@pytest.fixture(scope="session")
def site(built):
    """Served as GitHub Pages would: under the repository's name, with our 404 page."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        error_message_format = (
            (built / "404.html").read_text("utf-8").replace("%", "%%")
        )

        def translate_path(self, path):
            inside = path.startswith(FOLDER)
            return super().translate_path(path[len(FOLDER) :] if inside else "outside")

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=built)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{FOLDER}"
        server.shutdown()


@contextlib.contextmanager
def new_tab(browser, viewport):
    """A tab that cannot leave this machine, and notes its faults in ``page.faults``."""
    context = browser.new_context(viewport=viewport, has_touch=True)
    page = context.new_page()
    page.faults = []

    def block(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), block)
    page.on("pageerror", lambda error: page.faults.append(f"script error: {error}"))
    page.on("console", lambda m: m.type != "error" or page.faults.append(m.text))
    page.on(
        "response",
        lambda r: r.status < 400 or page.faults.append(f"{r.status}: {r.url}"),
    )
    yield page
    context.close()


@pytest.fixture
def page(browser):
    with new_tab(browser, DESKTOP) as page:
        yield page


def _unfolded_page(browser, site, name, viewport):
    with new_tab(browser, viewport) as page:
        page.goto(site + name, wait_until="networkidle")
        expect(page.locator("article .math:not(:has(mjx-container))")).to_have_count(0)
        pictures = page.locator("article img").all()
        page.first_picture = pictures[0].bounding_box() if pictures else None
        page.name = name
        unfold(page)
        yield page


@pytest.fixture(scope="session")
def desktop(request, browser, site):
    """An unfolded page for tests that only read. ``first_picture`` is from before that."""
    yield from _unfolded_page(browser, site, request.param, DESKTOP)


@pytest.fixture(scope="session")
def phone(request, browser, site):
    """The same at a phone's width."""
    yield from _unfolded_page(browser, site, request.param, PHONE)


@pytest.fixture(scope="session")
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
