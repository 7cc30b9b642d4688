"""Give each column of texts its type: numbers, dates, booleans or text."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from .._advice import Fix, Refusal
from .._data.date_forms import DATE, are_dates
from .._data.dates import (
    UnclearDateError,
    UnclearOrderError,
    parse_dates,
    parse_iso_dates,
)
from .._data.numbers import MARKS, NumberTexts, is_number
from .cells import DASHES, MISSING, TRUTHS, Cells, is_datum
from .options import Options
from .raw import RawTable
from .strays import Strays

_NEARLY_ALL = 0.95
_SIGNS = re.compile(r"^[-/]*\+[-+/]*$", re.MULTILINE)
# One odd cell must not decide how another column is read.
_FEWEST_CELLS_OF_EVIDENCE = 2
# Nor must ranks and months: 1. and 1.2024 and 2024.01.
_DATE_LABEL = re.compile(r"\d+\.|\d\d?\.(19|20)\d\d|(19|20)\d\d\.\d\d?")
# Nor sections, days and lists such as 1.2, 13.01 and 2,3, against the separator's custom.
_ANY_LABEL = re.compile(rf"{_DATE_LABEL.pattern}|[1-9]\d?[.,]\d\d?")
_UNUSUAL = {(";", "."), (",", ",")}
_ORDERS = (
    Fix("dayfirst", True, "If the day is first"),
    Fix("dayfirst", False, "If the month is first"),
)


@dataclass
class ColumnReader:
    """Reads the columns of one file, which share a decimal mark."""

    raw: RawTable
    options: Options
    strays: dict[str, Strays] = field(default_factory=dict)

    def read(self, position: int, name: str) -> np.ndarray:
        """The column as numbers, dates, booleans, or texts with NaN where one is missing."""
        written = self.raw.columns[position]
        if written.dtype != object:
            return written
        own = set(map(str, self.options.missing_in(name)))
        if self.options.is_text(name):
            return Cells(written, own | {""}).values
        missing = MISSING | own if own else MISSING
        cells = Cells(self.raw.unambiguous.get(position, written), missing)
        cells.written = written
        if not len(cells.filled):
            return np.full(len(written), np.nan)
        if any(map(is_datum, cells.sample)):
            values = self._typed(name, cells)
            if values is not None:
                return values
        if cells.has_missing and _has_plus_sign(cells):
            # Beside a plus, a dash is the other sign.
            return Cells(written, MISSING - DASHES | own).values
        if position in self.raw.unambiguous:
            return Cells(written, missing).values
        return cells.values

    def _typed(self, name: str, cells: Cells) -> np.ndarray | None:
        if all(text.lower() in TRUTHS for text in cells.sample):
            return _truths(cells)
        if any(map(is_number, cells.sample)):
            numbers = NumberTexts(cells.texts)
            if (
                cells.share(numbers.is_number) >= _NEARLY_ALL
                and not numbers.are_codes()
            ):
                if self._has_strays(name, cells, numbers.is_number, "numbers"):
                    return None
                return cells.by_row(numbers.values(self._mark(name, cells, numbers)))
        if any(map(DATE.fullmatch, cells.sample)):
            return self._dates(name, cells)
        return None

    def _dates(self, name: str, cells: Cells) -> np.ndarray | None:
        dates = parse_iso_dates(cells.texts)
        if dates is None:
            if cells.share(are_dates(cells.texts)) < _NEARLY_ALL:
                return None
            dates = self._any_dates(name, cells)
        # Codes such as 18.00.00 have the form of dates. But dayfirst= must not fail unseen.
        if (
            cells.share(~np.isnat(dates)) < _NEARLY_ALL
            and self.options.dayfirst is None
        ):
            return None
        if self._has_strays(name, cells, ~np.isnat(dates), "dates"):
            return None
        return cells.by_row(dates.astype("datetime64[us]"), "NaT")

    def _any_dates(self, name: str, cells: Cells) -> np.ndarray:
        try:
            return parse_dates(pd.Series(cells.texts), self.options.dayfirst).to_numpy()
        except UnclearDateError as error:
            line = self.raw.first_line(cells.values == error.text)
            raise Refusal(
                f"In column {name!r} on line {line}, {error}",
                *(_ORDERS if isinstance(error, UnclearOrderError) else ()),
                self.options.keeping(name),
            ) from None

    def _place(self, cells: Cells, code: int | np.integer) -> str:
        is_there = cells.codes == code
        text = str(cells.written[is_there.argmax()]).strip()
        return f"{text!r} on line {self.raw.first_line(is_there)}"

    def _has_strays(self, name: str, cells: Cells, fits: np.ndarray, kind: str) -> bool:
        if not fits.all():
            codes, rows = np.unique(cells.codes, return_index=True)
            lines = [self.raw.lines[row] for row in rows[codes >= 0][~fits]]
            self.strays[name] = Strays(kind, cells.texts[~fits].tolist(), lines)
        return name in self.strays

    def _mark(self, name: str, cells: Cells, numbers: NumberTexts) -> str:
        """The column's decimal mark."""
        self._refuse_mixed_units(name, cells, numbers)
        decimal = self.options.decimal
        marks = [mark for mark in MARKS if numbers.fits[mark].all()]
        # A workbook's texts may have been typed in any language.
        if decimal and (self.raw.sep is not None or len(marks) == 2):
            marks = [mark for mark in marks if mark == decimal]
        if not marks:
            usual = decimal or max(
                MARKS, key=lambda mark: cells.share(numbers.fits[mark])
            )
            odd = self._place(cells, numbers.fits[usual].argmin())
            raise Refusal(
                f"Column {name!r} mixes decimal marks: {odd} is no number with the mark "
                f"{usual!r}. Correct it in the file.",
                self.options.keeping(name),
            )
        if len(marks) == 1 or not (is_unclear := numbers.depends_on_mark()).any():
            return marks[0]
        if mark := self._mark_of_file(cells.texts, is_unclear, any(numbers.units)):
            return mark
        raise Refusal(
            f"In column {name!r}, {self._place(cells, is_unclear.argmax())} could have a "
            "decimal mark or a thousands mark.",
            Fix("decimal", ".", "If the file's decimal mark is a point"),
            Fix("decimal", ",", "If it is a comma"),
        )

    def _refuse_mixed_units(
        self, name: str, cells: Cells, numbers: NumberTexts
    ) -> None:
        units = numbers.units
        found = set(units)
        # A currency is often written on some rows only, but 5 beside 5% is in doubt.
        if len(found if "%" in found else found - {""}) > 1:
            first = next(unit for unit in units if unit)
            other = np.argmax((units != first) & ((units != "") | (first == "%")))
            raise Refusal(
                f"Column {name!r} mixes units: {self._place(cells, np.argmax(units == first))}, "
                f"and {self._place(cells, other)}. Correct it in the file.",
                self.options.keeping(name),
            )

    def _mark_of_file(
        self, texts: np.ndarray, is_unclear: np.ndarray, has_unit: bool
    ) -> str:
        """Settle whether 1.234 is about one or about a thousand; empty if nothing does."""
        unclear = " ".join(texts[is_unclear])
        marks = self._marks_in_use
        # Between commas, a point is a decimal point. But money seldom has three decimals.
        is_between_commas = self.raw.sep == "," and len(self.raw.columns) > 1
        if not marks and is_between_commas and "," not in unclear and not has_unit:
            marks = {"."}
        if len(marks) != 1:
            return ""
        (mark,) = marks
        # Whatever writes the zeros of 12.500 as decimals would also write 950.000.
        is_padded = re.search(rf"[{mark}]\d\d0", unclear)
        has_bare = any(re.search("[1-9]", text) for text in texts[~is_unclear])
        return "" if is_padded and has_bare else mark

    @cached_property
    def _marks_in_use(self) -> set[str]:
        """The decimal marks that the file's columns of numbers need."""
        raw, marks = self.raw, set()
        written = (raw.unambiguous.get(i, cells) for i, cells in enumerate(raw.columns))
        for column in [*(c for c in written if c.dtype == object), *raw.first_texts()]:
            cells = Cells(column, MISSING)
            if not any(map(is_number, cells.sample)):
                continue
            numbers = NumberTexts(cells.texts)
            if cells.share(numbers.is_number) > 0.5 and not numbers.are_codes():
                marks |= {
                    mark for mark in MARKS if self._is_evidence(cells, numbers, mark)
                }
        return marks

    def _is_evidence(self, cells: Cells, numbers: NumberTexts, mark: str) -> bool:
        needs_mark = numbers.needs(mark)
        label = _ANY_LABEL if (self.raw.sep, mark) in _UNUSUAL else _DATE_LABEL
        are_labels = all(map(label.fullmatch, cells.texts[needs_mark]))
        return cells.count(needs_mark) >= _FEWEST_CELLS_OF_EVIDENCE and not are_labels


def _has_plus_sign(cells: Cells) -> bool:
    text = "\n".join(cells.filled.tolist())
    return "+" in text and bool(_SIGNS.search(text))


def _truths(cells: Cells) -> np.ndarray | None:
    truths = [TRUTHS.get(text.lower()) for text in cells.texts]
    if None in truths:
        return None
    if cells.has_missing:
        return pd.array(cells.by_row(np.array(truths, dtype=object), None), "boolean")
    return cells.by_row(np.array(truths))
