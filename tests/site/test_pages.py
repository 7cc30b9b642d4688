import gzip
import re
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.site.accessibility import serious_violations
from tests.site.conftest import (
    CHAPTERS,
    LINKS_TO_SECTIONS,
    PHONE,
    REPOSITORY,
    on_each_page,
)


@on_each_page("desktop")
def test_a_page_is_whole_and_light(desktop, site, built):
    page, name = desktop, desktop.name
    for address in page.eval_on_selector_all("a[href]", "all => all.map(a => a.href)"):
        if address.startswith(site):
            link = urlsplit(address.removeprefix(site))
            target = (built / unquote(link.path)).read_bytes()
            assert (
                not link.fragment or f'id="{unquote(link.fragment)}"'.encode() in target
            ), address

    images = page.eval_on_selector_all(
        "article img", "all => all.map(i => [i.src, i.naturalWidth, i.alt])"
    )
    assert all(width and " " in alt for _, width, alt in images)
    figures = [
        (built / src.removeprefix(site)) for src, *_ in images if src.startswith(site)
    ]
    assert (
        sum(len(gzip.compress(f.read_bytes())) for f in [built / name, *figures])
        < 500_000
    )

    for formula in page.locator("article .math").all():
        expect(formula.locator("mjx-container")).to_have_count(1)
    expect(page.locator("mjx-merror")).to_have_count(0)
    # Without an icon, a browser asks for /favicon.ico and logs an error.
    expect(page.locator("link[rel~=icon]")).to_have_count(1)
    assert page.faults == []


@on_each_page("desktop")
def test_a_page_has_no_serious_accessibility_fault(desktop):
    assert serious_violations(desktop) == {}


def test_the_accessibility_check_sees_a_fault_of_each_theme(page, site):
    page.goto(f"{site}book/index.html")
    page.locator("article p").first.evaluate(
        """p => p.innerHTML = '<input><span style="color: #333">Dark words</span>'"""
    )
    found = serious_violations(page)
    rules = {theme: [rule for rule, _ in found[theme]] for theme in found}
    assert rules == {"dark": ["color-contrast"], "light": ["label"]}


@on_each_page("desktop", CHAPTERS)
def test_the_binder_button_opens_this_chapter(desktop):
    button = desktop.locator('.dropdown-launch-buttons a[href*="mybinder"]')
    link = button.get_attribute("href")
    repository = urlsplit(REPOSITORY).path
    notebook = desktop.name.replace(".html", ".ipynb")
    assert (
        unquote(link)
        == f"https://mybinder.org/v2/gh{repository}/main?urlpath=lab/tree/{notebook}"
    )


def test_the_advice_on_splits_prints_on_one_page(page, site):
    page.goto(f"{site}book/reference/which-split.html", wait_until="networkidle")
    page.locator("#code-for-each-case").evaluate("section => section.remove()")
    for paper in "A4", "Letter":
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 1


def test_the_menu_opens_on_a_phone(page, site):
    page.set_viewport_size(PHONE)
    page.goto(site)
    page.wait_for_url("**/book/index.html")
    page.locator("button.primary-toggle:visible").click()
    expect(page.locator('.bd-sidebar-primary a[href*="03-k-fold"]')).to_be_in_viewport()


def test_the_contents_drawer_closes_after_a_tap(page, site):
    page.set_viewport_size(PHONE)
    page.goto(site + CHAPTERS[0], wait_until="networkidle")
    page.locator("button.secondary-toggle:visible").tap()
    link = page.locator("dialog[open] .toc-h2 > a").nth(2)
    section = link.get_attribute("href")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator(f"{section} > h2")).to_be_in_viewport()


@pytest.mark.parametrize("address", ["nothing", "book/old/page.html"])
def test_an_address_that_does_not_exist_leads_into_the_book(address, page, site):
    assert page.goto(site + address, wait_until="networkidle").status == 404
    assert [fault for fault in page.faults if "404" not in fault] == []
    assert sum(fault.startswith("404: ") for fault in page.faults) == 1
    menu = page.locator('.bd-sidebar-primary a[href*="03-k-fold"]')
    assert menu.evaluate("link => link.href") == f"{site}book/03-k-fold.html"
    page.get_by_role("link", name="the front page").click()
    page.wait_for_url(f"{site}book/index.html")


@pytest.mark.parametrize(("text", "heading"), LINKS_TO_SECTIONS.items())
def test_a_link_opens_at_its_section(text, heading, page, site):
    page.emulate_media(reduced_motion="reduce")  # no slow scrolling
    page.goto(f"{site}book/statistics.html")
    page.locator("article").get_by_role("link", name=text).click()
    expect(page.locator(":target > :first-child")).to_contain_text(heading)
    expect(page.locator(":target > :first-child")).to_be_in_viewport()
