"""Read the pages of the built site, in the order of the book."""

from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, SoupStrainer, Tag

FRONT_PAGE = "book/index.html"


@dataclass(frozen=True)
class Page:
    """A page of the site. The front page is in no part."""

    path: Path
    part: str
    title: str
    article: Tag

    @property
    def anchor(self) -> str:
        """The id of its start in the PDF."""
        return f"{self.path.parent.name}-{self.path.stem}"


def read_pages(site: Path) -> list[Page]:
    """The front page, then each page of its menu, which Sphinx made from _toc.yml."""
    front = site / FRONT_PAGE
    pages, part = [], ""
    for entry in read(front, "nav").select(".bd-docs-nav :is(.caption, a.internal)"):
        text = entry.get_text().strip()
        if entry.name == "a":
            path = front if entry["href"] == "#" else front.parent / entry["href"]
            article = read(path, "article").article
            pages.append(Page(path.resolve(), part, text, article))
        else:
            part = text
    return pages


def read(path: Path, tag: str) -> BeautifulSoup:
    """Only the elements of one kind, since the rest of a page takes long to parse."""
    html = path.read_text("utf-8")
    return BeautifulSoup(html, "html.parser", parse_only=SoupStrainer(tag))
