import numpy as np
from sklearn.naive_bayes import GaussianNB

import cvhelpers as cvh

SECTORS = [
    *("Other", "Agriculture and fishing", "Construction", "Manufacturing"),
    *("Public administration", "Wholesale trade", "Transportation", "Accommodation"),
]
# A word that is broken over lines has a box on each of them.
BROKEN_WORDS = """cells => cells.flatMap(cell =>
    [...cell.textContent.matchAll(/\\w+/g)].filter(word => {
        const range = new Range();
        range.setStart(cell.firstChild, word.index);
        range.setEnd(cell.firstChild, word.index + word[0].length);
        return range.getClientRects().length > 1;
    }).map(word => word[0]))"""


def test_eight_named_classes_fit_on_paper_in_whole_words(page):
    rng = np.random.default_rng(0)
    y = rng.choice(SECTORS, 400)
    report = cvh.select_model(rng.normal(size=(400, 2)), y, {"m": GaussianNB()})
    page.set_viewport_size({"width": 680, "height": 1000})  # A4, less its margins
    page.emulate_media(media="print")
    page.set_content(report.to_html())
    assert page.eval_on_selector_all("th, td", BROKEN_WORDS) == []
    for table in page.locator("table").all():
        box = table.bounding_box()
        assert box["x"] + box["width"] <= 680
