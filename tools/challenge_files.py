"""A Sphinx extension that makes the challenge's files, and gives its page their keys.

Neither is committed: a notebook stores only a stand-in for each table.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx

STAND_IN = re.compile(r'<div class="cvh-challenge" data-name="(\w+)">.*?</div>')
FOLDER = "challenge"


def add_boxes(
    app: Sphinx, page: str, template: str, context: dict, tree: nodes.document | None
) -> None:
    """Put the downloads and the file chooser in the place of each stand-in."""

    def box_for(stand_in: re.Match[str]) -> str:
        from cvhelpers.lessons import Challenge
        from cvhelpers.lessons._challenge.page import box

        deal = Challenge(stand_in[1]).deal
        deal.write((app.outdir / page).parent / FOLDER)
        return box(deal, FOLDER)

    if tree is not None and STAND_IN.search(context["body"]):
        context["body"] = STAND_IN.sub(box_for, context["body"])
        app.add_js_file("challenge.js")


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the hook."""
    app.connect("html-page-context", add_boxes)
    return {"parallel_read_safe": True}
