"""The PDF, held against _toc.yml and against the pages of the site."""

import json
import re
import shutil
import subprocess
import sys
import unicodedata
from itertools import pairwise
from types import SimpleNamespace

import pypdfium2
import pytest
import yaml
from bs4 import BeautifulSoup, SoupStrainer
from pypdf import PdfReader

from tests.site.conftest import ROOT
from tools.pdf.__main__ import NAME
from tools.pdf.paper import choose_stops
from tools.pdf.site_link import link_site_to

pytestmark = pytest.mark.xdist_group("pdf")  # One worker prints it, once.

COMMAND = [sys.executable, "-m", "tools.pdf"]
FOOTER = 50  # points from the foot of a page
SITE_ONLY = [
    "Show the code",
    "Show a hint",
    "Show the solution",
    "Enlarge",
    "run this cell",
]


def squeezed(text):
    """Text as it can be compared, wherever its lines and its hyphens broke."""
    return re.sub(r"[\s\x02\ufffe-]", "", unicodedata.normalize("NFKC", text))


def text_of(element):
    return squeezed(element.get_text())


def title_of(heading):
    return heading.get_text().removesuffix("#")


@pytest.fixture(scope="module")
def file(built, tmp_path_factory):
    """Made in a copy of the site, since other tests read the pages that it changes."""
    site = shutil.copytree(built, tmp_path_factory.mktemp("pdf") / "html")
    subprocess.run([*COMMAND, site], cwd=ROOT, check=True)
    return site / NAME


@pytest.fixture(scope="module")
def pdf(file):
    return PdfReader(file)


@pytest.fixture(scope="module")
def sheets(file):
    """Each page's text and footer, as read by a library that did not write them."""
    sheets = []
    for page in pypdfium2.PdfDocument(file):
        text = page.get_textpage()
        body = text.get_text_bounded(bottom=FOOTER)
        footer = text.get_text_bounded(top=FOOTER)
        sheets.append(SimpleNamespace(body=body, text=squeezed(body), footer=footer))
    return sheets


@pytest.fixture(scope="module")
def chapters(built, pdf, sheets):
    """Each page of _toc.yml: its HTML, and the sheets that the contents give it."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))
    names = [("", toc["root"])] + [
        (part["caption"], chapter["file"])
        for part in toc["parts"]
        for chapter in part["chapters"]
    ]
    contents, chapters = pdf.pages[1].extract_text(), []
    for part, name in names:
        html = (built / f"{name}.html").read_text("utf-8")
        article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
        title = title_of(article.h1)
        line = re.search(rf"^{re.escape(title)} (\d+)\s*$", contents, re.M)
        assert line, f"The contents lack {title}"
        start = int(line[1]) - 1
        chapters.append(
            SimpleNamespace(part=part, title=title, html=article, start=start)
        )
    ends = [chapter.start for chapter in chapters[1:]] + [len(sheets)]
    for chapter, end in zip(chapters, ends, strict=True):
        chapter.text = "".join(sheet.text for sheet in sheets[chapter.start : end])
    return chapters


def each(selector, chapters):
    """Each such element of the site, with the printed text of its chapter."""
    found = [(e, c.text) for c in chapters for e in c.html.select(selector)]
    assert found, selector
    return found


def links_on(page):
    return [link.get_object() for link in page.get("/Annots", [])]


def test_each_chapter_starts_the_page_that_the_contents_give(chapters, sheets):
    for before, chapter in pairwise(chapters):
        part = chapter.part if chapter.part != before.part else ""
        assert before.start < chapter.start
        assert sheets[chapter.start].text.startswith(squeezed(part + chapter.title))
        assert squeezed(part + chapter.title) in sheets[1].text
        assert sheets[chapter.start].footer.startswith(chapter.title)
    numbers = [int(sheet.footer.split()[-1]) for sheet in sheets[1:]]
    assert numbers == list(range(2, len(sheets) + 1))


def test_bookmarks_lead_to_their_headings(pdf, chapters, sheets):
    def flattened(outline):
        for entry in outline:
            yield from flattened(entry) if isinstance(entry, list) else [entry]

    bookmarks = list(flattened(pdf.outline))
    for bookmark in bookmarks:
        sheet = sheets[pdf.get_destination_page_number(bookmark)]
        assert squeezed(bookmark.title) in sheet.text
    wanted = {name for c in chapters for name in (c.part, c.title) if name}
    assert wanted | {"The recipe"} <= {bookmark.title for bookmark in bookmarks}


def test_links_lead_where_they_do_on_the_site(pdf, chapters, sheets):
    places = pdf.named_destinations

    def targets(pages):
        links = [link for page in pages for link in links_on(page) if "/Dest" in link]
        return [pdf.get_destination_page_number(places[a["/Dest"]]) for a in links]

    assert targets([pdf.pages[1]]) == [chapter.start for chapter in chapters]
    assert len(targets(pdf.pages)) > 500
    front, first = chapters[:2]
    source = front.html.select_one("a[href*='bibliography.html#']")["href"]
    heading = chapters[-1].html.find(id=source.partition("#")[2]).h3
    reached = targets(pdf.pages[front.start : first.start])
    assert any(squeezed(title_of(heading)) in sheets[n].text for n in reached)


def test_outside_links_stay_and_no_local_address_does(file, pdf, chapters):
    links = [link for page in pdf.pages for link in links_on(page) if "/A" in link]
    outside = {link["href"] for link, _ in each("a[href^=http]", chapters)}
    assert {link["/A"]["/URI"] for link in links} == outside
    assert pdf.metadata.title == chapters[0].title
    assert not re.search(rb"file:/|127\.0\.0\.1|localhost|/tmp/", file.read_bytes())


def test_an_explorer_is_shown_at_its_start_and_at_both_ends(chapters):
    for explorer, text in each(".cvh-explorer", chapters):
        labels = json.loads(explorer["data-labels"])
        frames = json.loads(explorer["data-frames"])
        for frame in frames[0], frames[int(explorer["data-start"])], frames[-1]:
            setting = ", ".join(map("{} = {}".format, labels, frame["values"]))
            assert squeezed(f"{setting}. {frame['caption']}") in text


@pytest.mark.parametrize("count", range(1, 12))
def test_the_stills_are_up_to_four_and_hold_the_start(count):
    for start in range(count):
        stops = choose_stops(count, start)
        assert len(stops) == min(count, 4) and {0, start, count - 1} <= {*stops}


def test_the_pictures_are_there(pdf, chapters):
    def pictures_on(page):
        drawn = page["/Resources"].get("/XObject", {}).values()
        return sum(thing.get_object()["/Subtype"] == "/Image" for thing in drawn)

    figures = {img["src"] for img, _ in each("img[src$='.png']", chapters)}
    assert sum(map(pictures_on, pdf.pages)) >= len(figures)


def test_tasks_are_printed(chapters):
    for question, text in each(".cvh-question", chapters):
        assert text_of(question) in text
        answers = question.find_next_siblings("details", limit=3)
        lettered = map("({}){}".format, "abc", (text_of(a.summary) for a in answers))
        assert "".join(lettered) in text
    kept = (
        ".tag_starter .cell_input, .tag_hide-input .stream, .cvh-bug-hunt summary code"
    )
    for element, text in each(
        f"{kept}, .cvh-bug-hunt > p, .cvh-report details", chapters
    ):
        assert text_of(element) in text


@pytest.mark.parametrize(
    "selector",
    [
        ".cvh-quiz details > p",
        ".cvh-clue > p",
        ".cvh-solution > p",
        ".cvh-bug-hunt details > div > p:first-child",
        ".cvh-answers tbody tr",
        "details:has(> summary:-soup-contains('Answer to')) > p",
        "details:has(> summary:-soup-contains('give away')) tbody tr",
    ],
)
def test_no_answer_is_in_the_text(selector, chapters):
    assert [e.text for e, text in each(selector, chapters) if text_of(e) in text] == []


def test_nothing_that_needs_a_screen_is_left(sheets):
    for number, sheet in enumerate(sheets, start=1):
        assert [words for words in SITE_ONLY if words in sheet.body] == [], number
        assert not re.search(r"\\(frac|text|sqrt)", sheet.body), number


def test_the_glossary_has_its_japanese(chapters):
    for words, text in each("[lang=ja]", chapters):
        assert text_of(words) in text, "Install a Japanese font."


def test_nothing_is_too_wide(file, chapters):
    """If anything is, Chromium shrinks all chapters, and then cuts off the rest."""
    document = pypdfium2.PdfDocument(file)

    def height_of_title(number):
        text = document[number].get_textpage()
        boxes = [text.get_charbox(n, loose=True) for n in range(100)]
        return max(top - bottom for _, bottom, _, top in boxes)

    # The contents are printed alone, so they keep their size.
    assert height_of_title(chapters[1].start) == pytest.approx(height_of_title(1), 0.01)


def test_the_site_links_to_the_pdf_only_when_it_is_there(file, built):
    link_site_to(file)  # A second run adds no second link.
    for name in "book/index.html", "book/reference/glossary.html", "search.html":
        page = file.parent / name
        (address,) = re.findall(rf'href="([^"]*{NAME})"', page.read_text("utf-8"))
        assert (page.parent / address).samefile(file)
        assert NAME not in (built / name).read_text("utf-8")


def test_without_chromium_the_message_says_so(built):
    result = subprocess.run(
        [*COMMAND, built], cwd=ROOT, env={"PATH": ""}, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert result.stderr.startswith("This needs Chromium")
