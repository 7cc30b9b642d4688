"""Link the site to the PDF. This is done last, so a site with no PDF has no such link."""

import os
import re
from pathlib import Path

END_OF_FIRST_MENU = re.compile(r"(bd-sidenav__home-link.*?)</ul>", re.DOTALL)
TEXT = "The whole book as a PDF"


def link_site_to(pdf: Path) -> None:
    """Add a line at the top of each page's menu, unless it is there already."""
    for page in pdf.parent.rglob("*.html"):
        html = page.read_text("utf-8")
        if f">{TEXT}</a>" not in html:
            address = Path(os.path.relpath(pdf, page.parent)).as_posix()
            line = f'<li><a class="reference" href="{address}">{TEXT}</a></li>'
            html = END_OF_FIRST_MENU.sub(rf"\1{line}</ul>", html, count=1)
            page.write_text(html, "utf-8")
