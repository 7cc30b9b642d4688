"""What a reader sees, and copies, is short and runs by itself."""

import re

import pytest

from tests.book.pages import (
    ROOT,
    TEACHING_CHAPTERS,
    cells,
    installed_by_readers,
    modules_in,
    run_cell,
    snippets_in,
)

PAGES = [ROOT / "book/index.ipynb", *TEACHING_CHAPTERS]
WHOLE_PROJECT = ROOT / "book/24-a-whole-project.ipynb"
NOT_ON_THE_PATH = {"hide-input", "remove-input", "starter"}
pytestmark = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)


def tags(cell):
    return set(cell.metadata.get("tags", []))


def unfolded_cells(path):
    return [cell for cell in cells(path, "code") if not tags(cell) & NOT_ON_THE_PATH]


def filled_lines(source):
    return [line for line in source.splitlines() if line.strip()]


def code_to_copy(path):
    """The recipe. A whole project has none, so all its unfolded cells take that place."""
    sources = [cell.source for cell in unfolded_cells(path)]
    return "\n".join(sources) if path == WHOLE_PROJECT else sources[0]


def test_the_recipe_is_short_plain_and_first(path):
    recipes = [cell for cell in cells(path, "code") if "recipe" in tags(cell)]
    if path == WHOLE_PROJECT:
        assert recipes == []
        return
    (recipe,) = recipes
    assert recipe == unfolded_cells(path)[0]
    assert "cvhelpers" not in recipe.source
    code = [line for line in filled_lines(recipe.source) if not line.startswith("#")]
    assert 10 <= len(code) <= 20
    results = [o for o in recipe.outputs if "image/png" not in o.get("data", {})]
    assert [output.output_type for output in results] == ["stream"]


def test_the_recipe_and_then_each_unfolded_cell_print_what_the_page_shows(path, capsys):
    """The recipe comes first, so it runs alone. No folded cell is run."""
    names = {}
    for cell in unfolded_cells(path):
        run_cell(cell.source, names)
        shown = "".join(output.get("text", "") for output in cell.outputs)
        assert capsys.readouterr().out == shown


@pytest.mark.newest_only
@pytest.mark.filterwarnings("ignore:'C' was deprecated")  # The chapters say so.
def test_the_recipe_runs_on_the_newest_versions(path, capsys):
    run_cell(code_to_copy(path), {})
    assert re.search(r"\d", capsys.readouterr().out)


def test_the_front_pages_install_line_is_enough_for_the_recipe(path):
    assert set() < modules_in(code_to_copy(path)) <= installed_by_readers()


def test_few_lines_of_code_are_unfolded(path):
    sources = [cell.source for cell in unfolded_cells(path)] + snippets_in(path)
    limit = 90 if path == WHOLE_PROJECT else 70
    assert len(filled_lines("\n".join(sources))) <= limit
