"""What a cell holds, and the cells of one column."""

from collections.abc import Set
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from .._data.date_forms import DATE
from .._data.numbers import is_number

DASHES = {"-", "–", "—"}
# What a spreadsheet shows for a formula that failed.
_ERRORS = {
    *("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"),
    *("#NV", "#WERT!", "#BEZUG!", "#VALEUR!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "#ССЫЛКА!"),
}
TRUTHS = {"true": True, "false": False}
# A column of numbers or dates is all but sure to show one among this many random cells.
_PLACES_TO_SAMPLE = np.random.default_rng(0).random(12)


def is_missing(cell: str) -> bool:
    """Whether a stripped cell is empty, or a usual mark for "missing"."""
    return cell in MISSING


def is_datum(cell: str) -> bool:
    """Whether a stripped cell holds a number, a date, true or false."""
    return is_number(cell) or bool(DATE.fullmatch(cell)) or cell.lower() in TRUTHS


def is_word(cell: str) -> bool:
    """Whether a stripped cell holds other text, as a name or a unit would."""
    return not (is_missing(cell) or is_datum(cell))


def _in_any_case(marks: set[str]) -> frozenset[str]:
    """Every spelling of the marks, so that a column need not be put in lower case."""
    return frozenset(
        "".join(letters)
        for mark in marks
        for letters in product(*({letter, letter.upper()} for letter in mark))
    )


MISSING = (
    _in_any_case({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", *DASHES})
    | _ERRORS
)


class Cells:
    """A column's cells, stripped, with NaN for the missing ones."""

    def __init__(self, written: np.ndarray, missing: Set[str]) -> None:
        self.written = written  # for messages
        texts = written.tolist()
        stripped = list(map(str.strip, texts))
        self.values = written if stripped == texts else np.array(stripped, dtype=object)
        self.has_missing = not missing.isdisjoint(stripped)
        self.filled = self.values
        if self.has_missing:
            is_absent = np.fromiter(
                map(missing.__contains__, stripped), bool, len(texts)
            )
            self.filled = self.values[~is_absent]
            self.values = np.where(is_absent, np.nan, self.values)

    @cached_property
    def sample(self) -> list[str]:
        """The distinct texts of a few random filled rows."""
        if not len(self.filled):
            return []
        rows = (_PLACES_TO_SAMPLE * len(self.filled)).astype(int)
        return list(set(self.filled[rows].tolist()))

    @cached_property
    def _factorized(self) -> tuple[np.ndarray, np.ndarray]:
        return pd.factorize(self.values)

    @property
    def texts(self) -> np.ndarray:
        """The distinct filled texts, in order of appearance."""
        return self._factorized[1]

    @property
    def codes(self) -> np.ndarray:
        """Each row's position in ``texts``, or -1."""
        return self._factorized[0]

    def count(self, is_chosen: np.ndarray) -> int:
        """How many rows hold the chosen ones of ``texts``."""
        return int(np.count_nonzero(self.by_row(is_chosen, False)))

    def share(self, is_chosen: np.ndarray) -> float:
        """The same, as a share of the filled rows."""
        return self.count(is_chosen) / len(self.filled)

    def by_row(self, values: np.ndarray, missing: object = np.nan) -> np.ndarray:
        """One value for each of ``texts``, spread over the rows."""
        if self.has_missing:
            values = np.append(values, np.array([missing], dtype=values.dtype))
        return values[self.codes]
