"""Print the manuscript in Chromium, with true page numbers in its contents."""

import io
import logging
import tempfile
from pathlib import Path

from playwright.sync_api import Page as Tab
from playwright.sync_api import sync_playwright
from pypdf import PdfReader, PdfWriter

FORMULAS_ARE_SET = """async () => {
    await MathJax.startup.promise;
    document.body.offsetHeight;  // The layout asks for the fonts.
    await document.fonts.ready;
}"""
NUMBER_THE_CONTENTS = """numbers => {
    for (const link of document.querySelectorAll('#contents a')) {
        link.querySelector('.page-number').textContent = numbers[link.hash.slice(1)];
    }
    // They are not printed again, and need no second layout.
    for (const article of document.querySelectorAll('article')) article.remove();
}"""


def print_book(html: str, chromium: str) -> PdfWriter:
    """Chromium cannot say on which page a heading falls, so the numbers come second."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "book.html")
        file.write_text(html, "utf-8")
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.emulate_media(media="print")
        tab.goto(file.as_uri(), timeout=120_000)
        tab.evaluate(FORMULAS_ARE_SET)
        whole = print_tab(tab)
        tab.evaluate(NUMBER_THE_CONTENTS, page_numbers(whole))
        front = print_tab(tab)

    # pypdf copies a colour profile for each picture, then warns of the extra objects.
    logging.getLogger("pypdf._writer").setLevel(logging.ERROR)
    book = PdfWriter(clone_from=whole)
    # Only the ink is replaced. The links of the first printing stay where they are.
    for old, new in zip(book.pages, front.pages, strict=False):
        old.replace_contents(None)
        old.merge_page(new)
    return book


def print_tab(tab: Tab) -> PdfReader:
    """The tab's document, on the paper that print.css names."""
    return PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))


def page_numbers(pdf: PdfReader) -> dict[str, int]:
    """The page, counted from 1, of each id that a link leads to."""
    return {
        name.removeprefix("/"): pdf.get_destination_page_number(place) + 1
        for name, place in pdf.named_destinations.items()
    }
