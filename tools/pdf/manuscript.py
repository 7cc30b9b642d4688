"""Join the pages in one HTML document, after a title page and the contents."""

from itertools import groupby
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from .links import join_addresses
from .pages import Page
from .paper import fit_for_paper

HERE = Path(__file__).resolve().parent


def manuscript(pages: list[Page], site: Path) -> str:
    """The whole book. The contents have no page numbers yet."""
    for page in pages:
        fit_for_paper(page.article)
    join_addresses(pages)

    templates = Environment(loader=FileSystemLoader(HERE), autoescape=True)
    templates.filters["css_string"] = css_string
    parts = groupby(pages, key=lambda page: page.part)
    return templates.get_template("book.html").render(
        title=pages[0].title,
        pages=pages,
        parts=[(part, list(its_pages)) for part, its_pages in parts],
        here=HERE.as_uri(),
        static=(site / "_static").as_uri(),
    )


def css_string(text: str) -> Markup:
    """The text in quotes, with each character as its code, so that none can end them."""
    codes = "".join(f"\\{ord(character):x}" for character in text)
    return Markup(f'"{codes}"')
