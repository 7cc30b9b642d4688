"""Read an answer file. challenge.js gets the same limits, patterns and messages."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..._advice import Refusal
from ..._io.tables import read_table
from .key import Key

COLUMNS = ["id", "prediction", "claim"]
MOST_BYTES = 5_000_000
LARGEST = 1_000_000
# No right value reaches 1,000, so a comma is always a decimal mark.
NUMBER = r"^([-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?) ?(%?)$"
WORDS = {"true": 1, "false": 0}
LONGEST_QUOTE = 40
PROBLEMS = {
    "size": f"The file is over {MOST_BYTES // 10**6} MB. It needs only three columns: "
    "id, prediction and claim.",
    "not text": "The file is a workbook, or is not UTF-8 text. Save it as a CSV file, "
    "in UTF-8.",
    "unreadable": "{} An answer is a CSV file with the columns id, prediction and claim.",
    "column": "The file needs exactly one column named “{}”. An answer has the columns "
    "id, prediction and claim.",
    "unknown id": "“{}” is not an ID of this table, whose IDs start with {}. Is it from "
    "another table?",
    "repeated id": "The ID {} is in the file more than once.",
    "missing id": "The file has {} of the {} new rows. The first missing ID is {}.",
    "blank": "The prediction for {} is missing.",
    "number": "The prediction for {} is “{}”. It must be a number, below a million.",
    "class": "The prediction for {} is “{}”. It must be a class, 0 or 1, and not a "
    "probability or a word.",
    "claims": "The claim column must hold one number, and it holds {} different values.",
    "claim": "The claim is “{}”. It must be an MAE: a number, with no minus sign.",
    "class claim": "The claim is “{}”. It must be a balanced accuracy, from 0 to 1.",
}
# What pandas, R and spreadsheets write for a missing value.
BLANKS = ["", "nan", "na", "n/a", "#n/a", "null", "none", "?"]


class BadAnswer(ValueError):
    """A file that cannot be judged. The message says why."""

    def __init__(self, problem: str, *facts: object) -> None:
        super().__init__(PROBLEMS[problem].format(*facts))

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. The fault is in the file, so our code is no help."""
        return [f"Not judged. {self}"]


def read_answer(path: Path, key: Key) -> tuple[np.ndarray, float]:
    """The predictions, in the order of the key's IDs, and the claim."""
    table, is_for_classes = _columns(path), key.metric.is_for_classes
    cells = _by_id(table, key)
    predictions = [_prediction(id_, cells[id_], is_for_classes) for id_ in key.ids]
    return np.array(predictions), _claim(table["claim"], is_for_classes)


def _columns(path: Path) -> pd.DataFrame:
    """The three columns, as text."""
    if path.stat().st_size > MOST_BYTES:
        raise BadAnswer("size")
    # The three columns are plain ASCII, so other characters can be lost.
    text = path.read_text("utf-8-sig", errors="replace")
    if "\0" in text:
        raise BadAnswer("not text")
    try:
        table = read_table(io.BytesIO(text.encode()), dtype=str)
    except ValueError as error:
        # A refusal's fixes are arguments of read_table, which a learner cannot pass.
        parts = error.args if isinstance(error, Refusal) else [str(error)]
        found = " ".join(part for part in parts if isinstance(part, str))
        raise BadAnswer("unreadable", found) from error
    table = table.rename(columns=str.lower)
    for name in COLUMNS:
        if list(table).count(name) != 1:
            raise BadAnswer("column", name)
    return table[COLUMNS].fillna("")


def _by_id(table: pd.DataFrame, key: Key) -> dict[str, str]:
    ids = key.ids
    known, cells = set(ids), {}
    for id_, text in zip(table["id"], table["prediction"], strict=True):
        if id_ not in known:
            raise BadAnswer("unknown id", id_[:LONGEST_QUOTE], key.code)
        if id_ in cells:
            raise BadAnswer("repeated id", id_)
        cells[id_] = text
    if missing := [id_ for id_ in ids if id_ not in cells]:
        raise BadAnswer("missing id", len(cells), len(ids), missing[0])
    return cells


def _prediction(id_: str, text: str, is_for_classes: bool) -> float:
    if text.lower() in BLANKS:
        raise BadAnswer("blank", id_)
    if is_for_classes:
        value = WORDS.get(text.lower(), _number(text))
        if value not in (0, 1):
            raise BadAnswer("class", id_, text[:LONGEST_QUOTE])
    elif not abs(value := _number(text)) < LARGEST:
        raise BadAnswer("number", id_, text[:LONGEST_QUOTE])
    return value


def _claim(cells: pd.Series, is_for_classes: bool) -> float:
    texts = {text for text in cells if text.lower() not in BLANKS}
    if len(texts) != 1:
        raise BadAnswer("claims", len(texts))
    value = _number(text := texts.pop())
    if not 0 <= value <= (1 if is_for_classes else LARGEST):
        problem = "class claim" if is_for_classes else "claim"
        raise BadAnswer(problem, text[:LONGEST_QUOTE])
    return value


def _number(text: str) -> float:
    if not (match := re.match(NUMBER, text.lower())):
        return np.nan
    return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
