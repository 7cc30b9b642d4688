"""A page is short, and needs no statistics that it does not explain or link."""

import re

import nbformat
import pytest

from tests.book.pages import (
    CHAPTERS,
    FENCED,
    HEADING,
    LINK,
    PAGES,
    STATISTICS,
    prose_of,
    words_on_main_path,
)

LISTS = {"glossary", "bibliography"}
TERMS = [
    "standard deviation",
    "standard error",
    "(?:un)?bias",
    "interval",
    "p-value",
    "population",
    "true error",
    "typical distance",
    "variance",
    "(?:un)?correlat",
    "significan",
    "bootstrap",
    "t-test",
    "median",
    "percentile|quantile",
    "normal distribution",
    "degrees of freedom",
    "null hypothesis",
]
BOLD_TERM = re.compile(r"\*\*((?:[^\s*]+ ){0,3}[^\s*.?:]+)\*\*")


def in_reading_order(page):
    """A page's prose, with each output after the prose that says what it shows."""
    if page.suffix == ".md":
        return prose_of(page)
    texts, outputs = [], []
    for cell in nbformat.read(page, as_version=4).cells:
        if cell.cell_type == "markdown":
            texts += [FENCED.sub("", cell.source), *outputs]
            outputs = []
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            page = data.get("text/html", "")
            if re.search("cvh-(quiz|box|clue)", page):
                # Only their HTML holds all their words.
                outputs.append(re.sub("<(pre|code).*?</\\1>", "", page, flags=re.S))
            else:
                outputs.append(output.get("text", data.get("text/plain", "")))
    return "\n\n".join(texts + outputs)


def unexplained_terms(text):
    """The terms whose first use is neither in bold, where it is explained, nor a link."""
    text = re.sub(r"`[^`]*`", "", HEADING.sub("", text))
    text = LINK.sub(r"⟦\1⟧", BOLD_TERM.sub(r"⟦\1⟧", text))
    for term in TERMS:
        if use := re.search(rf"\b(?:{term})", text, re.I):
            before = text[: use.start()]
            if before.count("⟦") == before.count("⟧"):
                yield text[max(use.start() - 30, 0) : use.end() + 30]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem not in LISTS], ids=lambda p: p.stem
)
def test_a_statistical_term_is_explained_or_linked_where_it_is_first_used(page):
    assert list(unexplained_terms(in_reading_order(page))) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The **bias** is small. The bias is 0.", 0),
        ("It is [unbiased](statistics.ipynb#Bias), with `bias=0`.", 0),
        ("It is unbiased. The **bias** is 0, with [a link](a.md) and a p-value.", 2),
        ("**Is the model's bias too large?**", 1),
    ],
)
def test_the_check_catches_a_term_that_comes_too_early(text, count):
    assert len(list(unexplained_terms(text))) == count


@pytest.mark.parametrize("page", [*CHAPTERS, STATISTICS], ids=lambda page: page.stem)
def test_the_main_path_is_short(page):
    limit = 1700 if page.stem == "24-a-whole-project" else 1200
    assert words_on_main_path(page) <= limit


def test_the_first_chapter_has_at_most_15_bold_terms():
    assert len(re.findall(r"\*\*.+?\*\*", prose_of(CHAPTERS[0]))) <= 15
