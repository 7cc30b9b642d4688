"""Find the files that were handed in, and which tables they are for."""

import re
from dataclasses import dataclass
from pathlib import Path

from .._challenge.answers import MOST_BYTES
from .._challenge.tables import DESIGNS

# Only these are passed over. The teacher hears of every other file.
CODE_AND_REPORTS = [".py", ".ipynb", ".r", ".md", ".pdf", ".docx", ".html", ".png"]
_TABLE_CODE = re.compile(rf"(?:{'|'.join(DESIGNS)})-[0-9a-f]{{8}}")


@dataclass(frozen=True)
class HandedIn:
    """What can be seen of a file, even if it cannot be judged."""

    name: str
    path: Path
    codes: set[str]  # The start of each ID, which names a table.
    is_answer: bool  # A handout that came back has the IDs too.


def handed_in(answers: Path) -> list[HandedIn]:
    """The files at any depth, apart from hidden files, code and reports."""
    names = {path: path.relative_to(answers) for path in sorted(answers.rglob("*"))}
    return [
        _look_at(path, name.as_posix())
        for path, name in names.items()
        if path.is_file()
        and not any(part.startswith(".") for part in name.parts)
        and path.suffix.lower() not in CODE_AND_REPORTS
    ]


def _look_at(path: Path, name: str) -> HandedIn:
    try:
        with path.open("rb") as file:
            text = file.read(MOST_BYTES).decode("ascii", errors="ignore")
    except OSError:
        text = ""
    text = text.replace("\0", "").lower()
    is_answer = "prediction" in text or "claim" in text
    return HandedIn(name, path, set(_TABLE_CODE.findall(text)), is_answer)
