"""Where Chromium is, for the PDF and for the site's tests."""

import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome")


def find_chromium() -> str:
    """The path of the first of these programs on PATH."""
    for name in NAMES:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(
        f"This needs Chromium, but PATH has none of: {', '.join(NAMES)}. "
        "On Debian, run: sudo apt-get install chromium"
    )
