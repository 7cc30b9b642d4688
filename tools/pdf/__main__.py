"""Write the whole book as one PDF, into the folder of the built site.

Usage: python -m tools.pdf _build/html
"""

import sys
from pathlib import Path

from ..chromium import find_chromium
from .bookmarks import add_bookmarks
from .manuscript import manuscript
from .pages import FRONT_PAGE, read_pages
from .printing import print_book
from .site_link import link_site_to

NAME = "cross-validation-measured.pdf"


def write_pdf(site: Path, chromium: str) -> None:
    """Print the site, and link it to the result."""
    pages = read_pages(site)
    book = print_book(manuscript(pages, site), chromium)
    add_bookmarks(book, pages)
    book.write(site / NAME)
    link_site_to(site / NAME)
    print(f"Wrote {len(book.pages)} pages to {site / NAME}")


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], FRONT_PAGE).exists():
        sys.exit("Name the folder of the built site: python -m tools.pdf _build/html")
    try:
        chromium = find_chromium()
    except FileNotFoundError as error:
        sys.exit(str(error))
    write_pdf(Path(sys.argv[1]).resolve(), chromium)
