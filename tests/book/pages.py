"""The prose of the book's pages, cut into sections as a link can name them."""

import re
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/reference/*.md")])
NOTEBOOKS = [path for path in PAGES if path.suffix == ".ipynb"]
CHAPTERS = [path for path in NOTEBOOKS if path.name[0].isdigit()]
STATISTICS = ROOT / "book/statistics.ipynb"
# These two are tasks from top to bottom, with no recipe, exercises or quiz.
TASKS = {"20-find-the-bug", "25-the-challenge"}
TEACHING_CHAPTERS = [*(path for path in CHAPTERS if path.stem not in TASKS), STATISTICS]
LINK = re.compile(r"\[([^\]]+)\]\(([^)\s]+)\)")
FENCED = re.compile(r"^```.*?^```", re.M | re.S)
HEADING = re.compile(r"^(#{1,3}) (.+)", re.M)


def cells(path, kind):
    return [c for c in nbformat.read(path, as_version=4).cells if c.cell_type == kind]


def markdown_of(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def words_on_main_path(path):
    """The words before the exercises, outside the optional sections."""
    text = markdown_of(path).partition("\n## Exercises")[0]
    sections = re.split(r"^## ", text, flags=re.M)
    return sum(len(s.split()) for s in sections if not s.startswith("Optional: "))


def snippets_in(path):
    """The blocks of Python in a notebook's prose."""
    return re.findall(r"```python\n(.*?)```", markdown_of(path), flags=re.DOTALL)


def run_cell(source, names):
    """Run a cell's code, and close its plot in place of showing it."""
    exec(source.replace("plt.show()", "plt.close()"), names)


def prose_of(path):
    """A page's Markdown, without its blocks of code."""
    if path.suffix == ".md":
        return FENCED.sub("", path.read_text("utf-8"))
    return FENCED.sub("", markdown_of(path))


def sections_of(path):
    """Each heading's anchor, with the text from it to the next heading of any level.

    An anchor is JupyterLab's: the heading, with hyphens for its spaces.
    """
    _, *pieces = HEADING.split(prose_of(path))
    sections = {}
    for title, text in zip(pieces[1::3], pieces[2::3], strict=True):
        sections.setdefault(title.replace("`", "").replace(" ", "-"), title + text)
    return sections


def installed_by_readers():
    """The modules that the front page's `pip install` line gives."""
    front_page = (ROOT / "book/index.ipynb").read_text("utf-8")
    (line,) = re.findall(r"pip install (scikit-learn[\w ]*)", front_page)
    packages = line.replace("scikit-learn", "sklearn numpy scipy joblib").split()
    return {*packages, *sys.stdlib_module_names}


def modules_in(code):
    return set(re.findall(r"^(?:from|import) (\w+)", code, re.M))
