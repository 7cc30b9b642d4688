"""Grade a folder of answers into one table."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from .._challenge.answers import read_answer
from .._challenge.key import Key
from .._challenge.rule import Verdict, judge
from .._challenge.tables import DESIGNS
from .folder import ClassFolder

COLUMNS = [
    *("student", "table", "passed", "model", "claim", "true_score", "claimed_score"),
    *("constant_guess", "sound_analysis", "possible_traps", "file", "problem"),
]
# Workbooks and archives cannot be graded, but the teacher must hear of them.
_SUFFIXES = {".csv", ".tsv", ".txt", "", ".xlsx", ".xls", ".ods", ".zip"}
_TABLE_CODE = re.compile(rf"(?:{'|'.join(DESIGNS)})-[0-9a-f]{{8}}")
_HEAD_BYTES = 100_000
_NO_FILE = "No file has this table's IDs. Look at the rows with no student, at the end."
_NO_IDS = (
    "It is not a CSV file with IDs. Save a workbook as CSV, and unpack a zip file."
)
_OTHER_IDS = "Its IDs are not from this class. They may be those of a practice table."


def grade(folder: ClassFolder) -> pd.DataFrame:
    """A row for each table of each student, and then one for each file with no owner."""
    if not (keys := list(folder.keys())):
        raise ValueError(
            f"{folder.root} holds no class. Give the folder that make wrote."
        )
    files: dict[str, dict[str, Path]] = defaultdict(dict)
    for name, path in _handed_in(folder.answers).items():
        files[_table_code(path)][name] = path
    rows = [
        {"student": student, "table": key.challenge}
        | _row(key, files.pop(key.code, {}))
        for student, key in keys
    ]
    for code, strays in files.items():
        problem = _OTHER_IDS if code else _NO_IDS
        rows += [{"file": name, "problem": problem} for name in strays]
    return pd.DataFrame(rows, columns=COLUMNS, dtype=object).fillna("")


def save(grades: pd.DataFrame, path: Path) -> None:
    """Write a CSV file that a spreadsheet opens with every name as text."""
    names = grades[["student", "file"]].map(_as_text)
    # Excel needs the byte-order mark. A file's name may be in any encoding.
    grades.assign(**names).to_csv(
        path, index=False, encoding="utf-8-sig", errors="backslashreplace"
    )


def _as_text(name: str) -> str:
    """A spreadsheet would run =1+1, shorten 007, and take 3-4 for a date."""
    return name if not name or name[0].isalpha() else f"'{name}"


def _handed_in(answers: Path) -> dict[str, Path]:
    """The files at any depth, by their names. Hidden files, code and reports are left out."""
    return {
        path.relative_to(answers).as_posix(): path
        for path in sorted(answers.rglob("*"))
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(answers).parts)
        and path.suffix.lower() in _SUFFIXES
    }


def _table_code(path: Path) -> str:
    """The start of the file's first ID. It is found even if the file cannot be judged."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode("ascii", errors="ignore")
    except OSError:
        return ""
    found = _TABLE_CODE.search(head.replace("\0", ""))
    return found[0] if found else ""


def _row(key: Key, files: dict[str, Path]) -> dict[str, str]:
    verdicts, problems = {}, {}
    for name, path in files.items():
        try:
            verdicts[name] = judge(key, *read_answer(path, key))
        except (ValueError, OSError) as error:
            problems[name] = str(error)
    # To pick one of several would let a student hand in many claims.
    if len({verdict.scores for verdict in verdicts.values()}) > 1:
        several = "These files are different answers. Keep one, and grade again."
        return {"file": "; ".join(verdicts), "problem": several}
    if not verdicts:
        why = " ".join(problems.values()) or _NO_FILE
        return {"file": "; ".join(problems), "problem": why}
    verdict, *_ = verdicts.values()
    others = " ".join(f"Not used: {name}. {why}" for name, why in problems.items())
    return _cells(key, verdict) | {"file": "; ".join(verdicts), "problem": others}


def _cells(key: Key, verdict: Verdict) -> dict[str, str]:
    shown, traps = key.metric.shown, DESIGNS[key.challenge].traps
    return {
        "passed": "yes" if verdict.passed else "no",
        "model": verdict.model,
        "claim": verdict.claim,
        "true_score": shown(verdict.scores.true),
        "claimed_score": shown(verdict.scores.claimed),
        "constant_guess": shown(key.baseline),
        "sound_analysis": shown(key.sound.true),
        "possible_traps": "; ".join(traps[name].name for name in verdict.traps),
    }
