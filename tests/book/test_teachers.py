import re

from tests.book.pages import CHAPTERS, ROOT, STATISTICS, words_on_main_path
from tests.book.test_recipes import filled_lines, unfolded_cells

PAGE = (ROOT / "book/reference/teachers.md").read_text("utf-8")


def reading_minutes(path):
    """The page's own method, to the nearest five minutes."""
    lines = sum(len(filled_lines(cell.source)) for cell in unfolded_cells(path))
    return 5 * round((words_on_main_path(path) / 100 + lines / 5) / 5)


def test_the_plan_has_every_chapter_in_order_with_its_reading_time():
    rows = re.findall(r"^\| \d+ \| \[.*?\]\(\.\./(.*?)\).*\| (\d+) \|$", PAGE, re.M)
    pages = [STATISTICS, *CHAPTERS]
    assert rows == [(path.name, str(reading_minutes(path))) for path in pages]
