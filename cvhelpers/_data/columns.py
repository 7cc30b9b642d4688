"""Work out what kind of thing each column of a table holds."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from .arrays import Vector, encode, fractions
from .numbers import NumberTexts
from .part import Part
from .texts import readable_kind, resemblance

Kind = Literal["number", "category", "date", "clock", "id", "text", "constant"]

# Most questions about a column are settled by its first rows, at no cost.
FIRST_ROWS = 100
_LEVELS_TO_SAMPLE = 1000
_FEWEST_ROWS_TO_JUDGE = 20
# The share of distinct values from which a column is an ID, or free text.
_ID_SHARE, _TEXT_SHARE = 0.9, 0.5

_ID_WORDS = {"id", "uuid", "guid"}
_ID_NAMES = {"index", "idx", "row", "rownames", "unnamed", "key", "serial"}
_DATE_WORDS = {"year", "date", "datetime", "timestamp"}
_NOT_A_DATE_WORDS = {"birth", "per", "last"}
_MOST_YEARS_OF_SCHOOL = 12
_PERIOD_WORDS = {"time", "day", "week", "month", "quarter", "period"}
_NUMERIC_TYPES = {"integer", "floating", "mixed-integer-float", "boolean", "decimal"}
_DATE_TYPES = {"datetime64", "datetime", "date", "period"}


@dataclass(eq=False)
class Column:
    """One feature, with what the checks and the default candidates need to know."""

    name: Hashable
    position: int
    values: pd.Series
    rows: np.ndarray  # where each value stood in the table before it was split
    time: Vector | None
    is_the_only_one: bool

    @cached_property
    def _factorized(self) -> tuple[np.ndarray, pd.Index]:
        codes, levels = pd.factorize(self.values)
        if isinstance(levels, pd.CategoricalIndex):
            levels = levels.astype(levels.categories.dtype)
        return codes, levels

    @property
    def codes(self) -> np.ndarray:
        """A number for each distinct value, and -1 where it is missing."""
        return self._factorized[0]

    @property
    def levels(self) -> pd.Index:
        """The distinct values."""
        return self._factorized[1]

    @property
    def numbers(self) -> np.ndarray:
        """The values of a column of numbers, with NaN where there is none."""
        values = self._parsed_text if self.is_text else self.values
        return values.to_numpy(dtype=float, na_value=np.nan)

    @cached_property
    def _parsed_text(self) -> pd.Series:
        texts = [str(level).strip() for level in self.levels]
        # The code of a missing value, -1, takes the NaN at the end.
        return pd.Series(np.append(NumberTexts(texts).values("."), np.nan)[self.codes])

    @cached_property
    def marks(self) -> list[str]:
        """The values in a column of numbers that are not plain numbers, such as "?"."""
        if self.kind != "number" or not self.is_text:
            return []
        is_mark = pd.to_numeric(self.levels, errors="coerce").isna()
        return sorted(map(str, self.levels[is_mark]))

    @cached_property
    def words(self) -> list[str]:
        """The words of the name: ``patientID`` has "patient" and "id"."""
        words = re.findall("[A-Z]?[a-z]+|[A-Z]+", str(self.name))
        return [word.lower() for word in words] or [""]

    @cached_property
    def has_fractions(self) -> bool:
        """Whether the first rows hold varied fractions, as only a measurement does."""
        if self.values.dtype.kind != "f":
            return False
        first = self.values.iloc[:FIRST_ROWS].to_numpy(dtype=float, na_value=np.nan)
        return len(np.unique(fractions(first))) > 1

    @property
    def is_text(self) -> bool:
        """Whether the values are stored as text, whatever they stand for."""
        if self.values.dtype.kind != "O":
            return False
        return self.levels.inferred_type in ("string", "mixed", "mixed-integer")

    @property
    def looks_like(self) -> str:
        """For texts that stay categories: "numbers" or "dates", if they look like those."""
        return self._resemblance if self.kind == "category" and self.is_text else ""

    @cached_property
    def is_time(self) -> bool:
        """Whether the column holds dates, or is named as a time and could be one."""
        if self.kind in ("date", "clock", "constant"):
            return self.kind == "date"
        return self.looks_like == "dates" or self._is_named_as_time()

    @cached_property
    def kind(self) -> Kind:
        """What the column holds."""
        if self.has_fractions:
            return "number"
        if len(self.levels) + (self.codes < 0).any() < 2:
            return "constant"
        held = self.levels.inferred_type
        if held in _DATE_TYPES:
            return "date"
        if held == "timedelta64":
            return "number"
        if held in _NUMERIC_TYPES:
            return self._kind_of_numbers()
        return self._kind_of_texts()

    @cached_property
    def is_in_blocks(self) -> bool:
        """Whether the rows of each value stand together in the table, or nearly."""
        n_blocks = 1 + np.count_nonzero(np.diff(self.codes[np.argsort(self.rows)]))
        return bool(n_blocks <= 2 * len(self.levels))

    def is_relabelling_of(self, values: Vector) -> bool:
        """Whether the column is ``values`` under other labels."""
        values = np.asarray(values)
        first = self.values.iloc[:FIRST_ROWS]
        if not np.array_equal(encode(first), encode(values[:FIRST_ROWS])):
            return False
        return np.array_equal(self.codes, encode(values))

    def _kind_of_numbers(self) -> Kind:
        if not len(fractions(self.levels.to_numpy(dtype=float))):
            if self._is_row_number():
                return "id"
            if self.words[-1] in _ID_WORDS and not self._is_the_time():
                return "category"
        return "category" if self.values.dtype == "category" else "number"

    def _kind_of_texts(self) -> Kind:
        if kind := readable_kind(self._texts, self._are_labels()):
            return "id" if kind == "number" and self._is_row_number() else kind
        if self._resemblance:
            return "category"
        n_words = np.mean([len(text.split()) for text in self._texts])
        if self._distinct_share() > _TEXT_SHARE and n_words >= 2:
            return "text"
        return "id" if self._distinct_share() > _ID_SHARE else "category"

    @cached_property
    def _texts(self) -> list[str]:
        return [str(level).strip() for level in self.levels[:_LEVELS_TO_SAMPLE]]

    @cached_property
    def _resemblance(self) -> str:
        return "" if self._are_labels() else resemblance(self._texts)

    def _are_labels(self) -> bool:
        return self.values.dtype == "category" or self._is_named_as_id()

    def _is_row_number(self) -> bool:
        if self._distinct_share() <= _ID_SHARE or self._is_named_as_time():
            return False
        # A table may have one row for each age, or for each value of its one feature.
        may_count = self.words[-1] == "age" or self.is_the_only_one
        looks_like_one = self._is_named_as_id() or (self._counts_up() and not may_count)
        return looks_like_one and not self._is_the_time()

    def _is_the_time(self) -> bool:
        """Whether the column puts the rows in the very order of ``time``."""
        if self.time is None:
            return False
        ours, theirs = (
            pd.factorize(v, sort=True)[0] for v in (self.numbers, self.time)
        )
        return np.array_equal(ours, theirs)

    def _is_named_as_id(self) -> bool:
        return self.words[-1] in _ID_WORDS or " ".join(self.words) in _ID_NAMES

    def _is_named_as_time(self) -> bool:
        # Durations and seasons have such names too, but do not count up with the rows.
        if set(self.words) & (_DATE_WORDS | _PERIOD_WORDS) and self._counts_up():
            return True
        if self.words[-1] not in _DATE_WORDS or _NOT_A_DATE_WORDS & set(self.words):
            return False
        is_number = self.values.dtype.kind in "iuf"
        return not is_number or self.values.max() > _MOST_YEARS_OF_SCHOOL

    def _distinct_share(self) -> float:
        n_filled = np.count_nonzero(self.codes >= 0)
        return len(self.levels) / n_filled if n_filled >= _FEWEST_ROWS_TO_JUDGE else 0

    def _counts_up(self) -> bool:
        """Whether the numbers always rise, and mostly by one from row to row."""
        is_numeric = self.is_text or self.levels.inferred_type in _NUMERIC_TYPES
        if self._distinct_share() < 1 or not is_numeric:
            return False
        order = np.argsort(self.rows)
        steps = np.diff(self.numbers[order])
        return bool(
            (steps > 0).all() and np.mean(steps == np.diff(self.rows[order])) > 0.5
        )


def columns_of(data: Part) -> Iterator[Column]:
    """Describe each column. Sparse matrices and stacks of images have none to check."""
    if sparse.issparse(data.X) or data.X.ndim > 2:
        return
    table = pd.DataFrame(data.X, copy=False)
    is_alone = table.shape[1] == 1
    for position, (name, values) in enumerate(table.items()):
        yield Column(name, position, _hashable(values), data.rows, data.time, is_alone)


def _hashable(values: pd.Series) -> pd.Series:
    if values.dtype != object:
        return values
    if pd.api.types.infer_dtype(values) == "mixed":  # Cells may be lists or dicts.
        return values.map(str, na_action="ignore")
    return values.infer_objects()
