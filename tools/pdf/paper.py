"""Change what a reader would slide or unfold. print.css does all that CSS can do."""

import json
import re
from bisect import insort
from html import escape
from itertools import pairwise

from bs4 import BeautifulSoup, Tag

MOST_STILLS = 4
# The other folds are code and the book's own controls, which have a class.
FOLDED_PROSE = "details:not([class]), details.cvh-answers"
NAMES_AN_ANSWER = re.compile(r"\b(answer|hint|solution)s?\b", re.IGNORECASE)
# A page's own styles would apply to all pages, and a hidden section would get a bookmark.
LEFT_OUT = "style, script, section#all-the-answers"


def fit_for_paper(article: Tag) -> None:
    """Turn explorers into stills, and open the folded prose that is no answer."""
    for explorer in article.select(".cvh-explorer"):
        show_stills(explorer)
    for fold in article.select(FOLDED_PROSE):
        if NAMES_AN_ANSWER.search(fold.summary.get_text()):
            fold["class"] = "withheld"
        else:
            fold["open"] = ""
    for unwanted in article.select(LEFT_OUT):
        unwanted.decompose()


def show_stills(explorer: Tag) -> None:
    """Show a few frames side by side, since the prose says what changes among them."""
    labels = json.loads(explorer["data-labels"])
    frames = json.loads(explorer.attrs.pop("data-frames"))
    explorer.clear()
    for stop in choose_stops(len(frames), int(explorer["data-start"])):
        explorer.append(still(frames[stop], labels))


def choose_stops(count: int, start: int) -> list[int]:
    """Both ends, the stop at which the site's slider starts, and others between them."""
    stops = sorted({0, start, count - 1})
    while len(stops) < min(count, MOST_STILLS):
        left, right = max(pairwise(stops), key=lambda gap: gap[1] - gap[0])
        insort(stops, (left + right) // 2)
    return stops


def still(frame: dict, labels: list[str]) -> Tag:
    """One frame, with its setting and its caption."""
    pairs = zip(labels, frame["values"], strict=True)
    setting = escape(", ".join(f"{label} = {value}" for label, value in pairs))
    caption = escape(frame["caption"])
    html = (
        f'<figure><img src="{escape(frame["image"])}" alt="{caption}">'
        f"<figcaption><strong>{setting}.</strong> {caption}</figcaption></figure>"
    )
    return BeautifulSoup(html, "html.parser").figure
