"""Grade a folder of answers into one table."""

from pathlib import Path

import pandas as pd

from .._challenge.answers import read_answer
from .._challenge.key import Key
from .._challenge.rule import Verdict, judge
from .._challenge.tables import DESIGNS
from .folder import ClassFolder
from .handed_in import HandedIn, handed_in

COLUMNS = [
    *("student", "table", "passed", "model", "claim", "true_score", "claimed_score"),
    *("constant_guess", "sound_analysis", "possible_traps", "file", "problem"),
]
_NO_FILE = "No file has this table's IDs: it was not handed in, or its IDs were lost."
_NO_IDS = (
    "No table's IDs can be read in it. If it is an answer, it must be a CSV file with "
    "the id column of its new rows. Save a workbook as CSV, and unpack an archive."
)
_OTHER_IDS = "Its IDs are not from this class. They may be those of a practice table."
_SEVERAL = "These files are different answers. Keep one, and grade again."
_COPIES = "Several files hold this answer. Check that they are all this student's."


def grade(folder: ClassFolder) -> pd.DataFrame:
    """A row for each table of each student, and then one for each file with no owner."""
    if not (keys := list(folder.keys())):
        raise ValueError(
            f"{folder.private} holds no class. Give the folder that make wrote, "
            "with its private folder in it."
        )
    files = handed_in(folder)
    rows = [
        {"student": student, "table": key.challenge}
        | _row(key, [file for file in files if key.code in file.codes])
        for student, key in keys
    ]
    codes = {key.code for _, key in keys}
    rows += [
        {"file": file.name, "problem": _OTHER_IDS if file.codes else _NO_IDS}
        for file in files
        if not file.codes & codes
    ]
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


def _row(key: Key, files: list[HandedIn]) -> dict[str, str]:
    if not files:
        return {"problem": _NO_FILE}
    answers = [file for file in files if not file.is_handout] or files
    row, *others = results = [_result(key, file) for file in answers]
    # To pick one of several would let a student hand in many claims.
    if any(other != row for other in others):
        faults = [
            f"{file.name}: {result['problem']}"
            for file, result in zip(answers, results, strict=True)
            if "problem" in result
        ]
        row = {"problem": " ".join([_SEVERAL, *faults])}
    notes = [row.get("problem", _COPIES if others else "")]
    notes += [f"Not used: {file.name}." for file in files if file not in answers]
    names = "; ".join(file.name for file in answers)
    return row | {"file": names, "problem": " ".join(notes).strip()}


def _result(key: Key, file: HandedIn) -> dict[str, str]:
    try:
        return _cells(key, judge(key, *read_answer(file.path, key)))
    except (ValueError, OSError) as error:
        return {"problem": str(error)}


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
