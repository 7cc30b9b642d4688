"""Run axe on a page's article."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

# Only these rules can give another result in another theme.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]

# The result is cut down in the page, since sending all of it to Python is slow.
SERIOUS = """async runOnly => {
    const options = {resultTypes: ['violations'], ...runOnly && {runOnly}};
    const {violations} = await axe.run('article.bd-article', options);
    return violations
        .filter(({impact}) => ['serious', 'critical'].includes(impact))
        .map(({id, nodes}) => [id, nodes.slice(0, 3).map(n => n.html.slice(0, 120))]);
}"""


def serious_violations(page):
    """Those of every rule in the light theme, and of the colours in the dark one."""
    page.add_script_tag(content=AXE_SCRIPT)
    found = {}
    for theme, rules in ("dark", COLOUR_RULES), ("light", None):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        # Colours fade into the new theme, and wide boxes become focusable after a pause.
        page.wait_for_timeout(500)
        if violations := page.evaluate(SERIOUS, rules):
            found[theme] = violations
    return found
