"""The PDF's bookmarks: parts, chapters and sections.

Chromium can make them too, but with no parts, and in a file over twice as large.
"""

from pypdf import PdfWriter
from pypdf.generic import Fit, IndirectObject

from .pages import Page


def add_bookmarks(book: PdfWriter, pages: list[Page]) -> None:
    """Add them at the places that Chromium named, one for each id that has a link."""
    places = book.named_destinations

    def add(title: str, anchor: str, parent: IndirectObject | None) -> IndirectObject:
        place = places[f"/{anchor}"]
        return book.add_outline_item(
            title,
            book.get_destination_page_number(place),
            parent,
            fit=Fit.xyz(top=place.top),
            is_open=False,
        )

    book.add_outline_item("Contents", 1)
    parts = {"": None}
    for page in pages:
        if page.part not in parts:
            parts[page.part] = add(page.part, page.anchor, None)
        chapter = add(page.title, page.anchor, parts[page.part])
        for link in page.article.select("h2 > .headerlink"):
            title = link.parent.get_text().removesuffix(link.get_text())
            add(title, link["href"].removeprefix("#"), chapter)
    book.page_mode = "/UseOutlines"
