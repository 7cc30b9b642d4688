"""Give each student three tables of their own."""

import re
import unicodedata
from pathlib import Path

from tqdm.auto import tqdm

from .._challenge.key import deal
from .._challenge.tables import DESIGNS
from .folder import ClassFolder

_LONGEST_FOLDER = 50
_NOT_IN_FOLDERS = re.compile(r'[\s<>:"/\\|?*.,\x00-\x1f]+')


def read_names(path: Path) -> list[str]:
    """The names in a text file, one on each line."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text. Save it as that.") from error
    # An accent can be stored in two ways that look the same.
    lines = unicodedata.normalize("NFC", text).splitlines()
    if not (names := [name for line in lines if (name := line.strip())]):
        raise ValueError(f"{path} has no names. Write one on each line.")
    return names


def make(names: list[str], folder: ClassFolder) -> list[str]:
    """Make tables for the students who have none yet, and return those students."""
    known = folder.students()
    new = [name for name in names if name not in known]
    _refuse_shared_folders(names)
    _refuse_shared_folders([*known, *new])
    secret = folder.secret()
    folder.answers.mkdir(exist_ok=True)
    for name in tqdm(new, unit="student", delay=2, leave=False):
        deals = [deal(challenge, f"{secret} {name}") for challenge in DESIGNS]
        for dealt in deals:
            dealt.write(folder.handouts / _folder_of(name))
        folder.add(name, _folder_of(name), [dealt.key for dealt in deals])
    return new


def _folder_of(name: str) -> str:
    return _NOT_IN_FOLDERS.sub("-", name)[:_LONGEST_FOLDER].strip("-") or "student"


def _refuse_shared_folders(names: list[str]) -> None:
    owners: dict[str, str] = {}
    for name in names:
        folder = _folder_of(name).casefold()  # Some systems ignore case.
        if folder in owners:
            raise ValueError(
                f"{owners[folder]!r} and {name!r} would share a folder. "
                "If they are one student, keep only the first spelling. If they are "
                "two, put a number before the second."
            )
        owners[folder] = name
