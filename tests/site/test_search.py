import re

import pytest
from playwright.sync_api import expect

from tests.site.conftest import CHAPTERS, ROOT

REFERENCE = ROOT / "book" / "reference"
CODES = re.findall(r"^### `(.+)`", (REFERENCE / "findings.md").read_text("utf-8"), re.M)
# Each entry's term, and the line that defines it.
ENTRIES = re.findall(
    r"^\[?([^\]\n]+).*\n: (.+)", (REFERENCE / "glossary.md").read_text("utf-8"), re.M
)

# Search again without loading the page again, and without fetching the snippets.
FIRST_RESULT = """query => {
    const results = Search._performSearch(...Search._parseQuery(query));
    const [page, , anchor] = results.at(-1) ?? [];
    return `${page}.html${anchor}`;
}"""
A_MARK_IS_IN_VIEW = """() => [...document.querySelectorAll('article .highlighted')].some(
    mark => {
        const box = mark.getBoundingClientRect();
        return mark.contains(document.elementFromPoint(box.x + 2, box.y + 5));
    })"""
IS_UNCOVERED = """element => {
    const box = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(box.x + 5, box.y + 5));
}"""


@pytest.mark.parametrize(
    ("word", "address"),
    [
        ("stratified", "04-"),
        ("neg_max_error", "05-"),
        ("regularization", "#term-regularization"),
        ("generalization", "#term-generalization"),
        ("imbalanced", "#term-imbalanced-classes"),
        ("duplicates", "#term-duplicates"),
        ("LOOCV", "#term-leave-one-out"),
        ("SMOTE", "#term-smote"),
        ("oversampling", "#term-oversampling"),
        ("cutoff", "#term-threshold"),
        ("XGBoost", "#term-boosting"),
        ("spatial blocks", "#term-spatial-cross-validation"),
        ("クロスバリデーション", "#term-cross-validation"),
        ("кроссвалидация", "#term-cross-validation"),
    ],
)
def test_search_finds(word, address, page, site):
    page.goto(f"{site}search.html?q={word}")
    expect(page.locator(f'#search-results a[href*="{address}"]').first).to_be_visible()
    assert page.faults == []


@pytest.mark.parametrize(
    ("query", "address"),
    [
        ("data snooping", "#term-data-snooping"),
        ("peeking", "#term-data-snooping"),
        ("lookahead", "#term-look-ahead-leakage"),
        ("longitudinal", "#term-longitudinal-data"),
        ("LeaveOneGroupOut", "#term-leave-one-subject-out"),
        ("leave-one-subject-out", "#term-leave-one-subject-out"),
        ("which split", "/which-split.html"),
        ("faster", "/19-faster.html"),
    ],
)
def test_the_best_result_comes_first(query, address, page, site):
    page.goto(f"{site}search.html?q={query}")
    first = page.locator("#search-results li a").first
    expect(first).to_have_attribute("href", re.compile(f"{address}$"))


@pytest.mark.parametrize("query", ["TimeSeriesSplit", "утечка", "sample_weight"])
def test_the_word_is_in_view_when_a_result_opens(query, page, site):
    for position in range(2 if query == "TimeSeriesSplit" else 1):
        page.goto(f"{site}search.html?q={query}", wait_until="networkidle")
        snippets = page.locator("#search-results .context").all_text_contents()
        assert snippets and not any(".ipynb" in snippet for snippet in snippets)
        assert query.lower() in snippets[position].lower()
        page.locator("#search-results li > a").nth(position).click()
        page.wait_for_function(A_MARK_IS_IN_VIEW)


@pytest.mark.parametrize("query", ["near-tie", "Variance"])
def test_the_first_result_shows_the_entry_and_opens_it(query, page, site):
    page.goto(f"{site}search.html?q={query}")
    first = page.locator("#search-results li").first
    expect(first.locator(".context")).to_have_text(re.compile(f"^{query}"))
    first.locator("a").click()
    expect(page.locator(":target > :first-child")).to_contain_text(query)
    expect(page.locator(":target > :first-child")).to_be_in_viewport()


def test_every_finding_and_term_comes_first_and_opens_in_view(page, site):
    names = {code: [code] for code in CODES}
    for term, definition in ENTRIES:
        others = ", ".join(re.findall("<span.*?>(.+?)</span>", definition))
        names[term] = [term, term.lower(), *re.split(", |、", others)]
    assert len(CODES) > 10 and len(ENTRIES) > 70

    page.goto(f"{site}search.html", wait_until="networkidle")
    addresses = {}
    for entry, queries in names.items():
        found = {query: page.evaluate(FIRST_RESULT, query) for query in queries}
        assert len(set(found.values())) == 1, found
        addresses[entry] = found[entry]

    page.emulate_media(reduced_motion="reduce")  # no slow scrolling
    for entry, address in addresses.items():
        assert re.search("/(findings|glossary).html#", address), entry
        page.goto(site + address)
        heading = page.locator(":target > :first-child")
        assert heading.text_content().rstrip("#").replace("’", "'") == entry
        expect(heading).to_be_in_viewport(ratio=1)
        assert heading.evaluate(IS_UNCOVERED), entry


def test_no_snippet_can_hold_a_quiz_answer_or_a_solution(page, site, built):
    page.goto(f"{site}search.html", wait_until="networkidle")
    for name in CHAPTERS:
        text, secrets = page.evaluate(
            """html => [
                Search.htmlToText(html),  // Snippets are cut from this text.
                [...new DOMParser().parseFromString(html, 'text/html').querySelectorAll(
                    `.cvh-quiz details p, .cvh-clue p, .cvh-solution > :not(summary),
                    .cvh-bug-hunt details p, .cvh-answers tbody th, details ol li`
                )].map(secret => secret.textContent.trim()),
            ]""",
            (built / name).read_text("utf-8"),
        )
        assert len(text) > 1000
        if "challenge" in name:
            assert len(secrets) == 5  # It has only its hints.
        else:
            assert len(secrets) > 5
        assert [secret for secret in secrets if secret in text] == []
