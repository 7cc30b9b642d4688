"""Find the files that were handed in, and which tables they are for."""

import re
from dataclasses import dataclass
from pathlib import Path

from .._challenge.answers import MOST_BYTES
from .._challenge.tables import DESIGNS
from .folder import ClassFolder

# Only these are passed over. The teacher hears of every other file.
CODE_AND_REPORTS = [".py", ".ipynb", ".r", ".md", ".pdf", ".docx", ".html", ".png"]
_TABLE_CODE = re.compile(rf"(?:{'|'.join(DESIGNS)})-[0-9a-f]{{8}}")


@dataclass(frozen=True)
class HandedIn:
    """What can be seen of a file, even if it cannot be judged."""

    name: str
    path: Path
    codes: set[str]  # The start of each ID, which names a table.
    is_handout: bool  # One that came back unchanged has the IDs, but is no answer.


def handed_in(folder: ClassFolder) -> list[HandedIn]:
    """The files at any depth, apart from hidden files, code and reports."""
    answers = folder.answers
    handouts = {path.read_bytes() for path in folder.handouts.glob("*/*-new.csv")}
    names = {path: path.relative_to(answers) for path in sorted(answers.rglob("*"))}
    return [
        _look_at(path, name.as_posix(), handouts)
        for path, name in names.items()
        if path.is_file()
        and not any(part.startswith(".") for part in name.parts)
        and path.suffix.lower() not in CODE_AND_REPORTS
    ]


def _look_at(path: Path, name: str, handouts: set[bytes]) -> HandedIn:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES)
    except OSError:
        content = b""
    text = content.decode("ascii", errors="ignore").replace("\0", "").lower()
    return HandedIn(name, path, set(_TABLE_CODE.findall(text)), content in handouts)
