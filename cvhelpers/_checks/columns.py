"""What the columns show by themselves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._data.columns import Column
from .._data.part import Part
from .finding import Finding, column_finding

_MISSING_CODES = (-9999, -999, -200, -99, 999, 9999)
# A code stands over half its own size, and this many usual steps, from the other values.
_FEWEST_STEPS_AWAY = 10
_MOSTLY = 0.5
_FEWEST_TIMES_TO_SEARCH, _FEWEST_TIMES_FOR_FIVE_FOLDS = 3, 8


def time_column(data: Part, columns: list[Column]) -> Iterator[Finding]:
    """Dates among the features or in the index, with no ``time``."""
    if data.time is not None:
        return
    risk = (
        "A shuffled split trains on the future and makes a forecast look too good. If the model is "
        "for later rows,"
    )
    times = [column for column in columns if column.is_time]
    n_times = max((len(column.levels) for column in times), default=0)
    fix = "pass the column as time=."
    if n_times < _FEWEST_TIMES_TO_SEARCH:
        fix = "train on its first value and test on its second, or find a finer time."
    elif n_times < _FEWEST_TIMES_FOR_FIVE_FOLDS:
        fix += " With so few times, pass cv=1 as well."
    yield from column_finding("time-column", times, f"looks like a time. {risk} {fix}")
    if isinstance(getattr(data.X, "index", None), pd.DatetimeIndex | pd.PeriodIndex):
        yield Finding(
            "time-column", (), f"The index holds dates. {risk} pass time=X.index."
        )


def id_column(columns: list[Column], is_left_out: bool) -> Iterator[Finding]:
    """A row number or an ID, which is serious only where a model may read it."""
    fix = "Drop it; the default candidates leave it out."
    if is_left_out:
        fix = "It was left out. If it is a real feature, pass your own candidates."
    yield from column_finding(
        "id-column",
        [column for column in columns if column.kind == "id"],
        "looks like a row number or ID. It says nothing about new rows, and can leak "
        f"the order of the file. {fix}",
        "columns" if is_left_out else "score",
    )


def free_text(columns: list[Column]) -> Iterator[Finding]:
    """Phrases beside other columns. A lone column of texts is meant for a text model."""
    yield from column_finding(
        "free-text",
        [column for column in columns if column.kind == "text" and len(columns) > 1],
        "looks like free text, which as a category would only be memorized. The "
        "default candidates leave it out. To use it, pass a text pipeline.",
        "columns",
    )


def missing_code_in_target(data: Part) -> Iterator[Finding]:
    """A value such as -999, far from the rest of the target."""
    y = np.asarray(data.y)
    if y.dtype.kind in "iuf" and (code := _missing_code_in(y.astype(float))):
        yield Finding(
            "missing-code",
            (),
            f"y is {code} in {np.count_nonzero(y == code):,} of {len(y):,} rows, far "
            "from its other values. If that means 'missing', those rows distort the model "
            "and its score: drop them.",
        )


def missing_code(columns: list[Column]) -> Iterator[Finding]:
    """A value such as -999, far from the rest of its column."""
    codes = {c: _missing_code_in(c.numbers) for c in columns if c.kind == "number"}
    for code in _MISSING_CODES:
        yield from column_finding(
            "missing-code",
            [column for column in codes if codes[column] == code],
            f"{code} stands far from the other values. If it means 'missing', models "
            "will take it for a measurement: name it in na_values= when reading the file.",
        )


def infinite_values(columns: list[Column]) -> Iterator[Finding]:
    """Infinities, which few models accept."""
    yield from column_finding(
        "infinite-values",
        [c for c in columns if c.kind == "number" and np.isinf(c.numbers).any()],
        "holds infinite values, often from a division by zero. The default candidates "
        "treat them as missing. Check how the column was computed.",
        "columns",
    )


def mostly_missing(columns: list[Column]) -> Iterator[Finding]:
    """Columns with few values."""
    yield from column_finding(
        "mostly-missing",
        [column for column in columns if column.values.isna().mean() > _MOSTLY],
        "over half of the values are missing, so models mostly see a filled-in guess. "
        "Find out why they are missing, and consider dropping the column.",
        "columns",
    )


def _missing_code_in(numbers: np.ndarray) -> int | None:
    for end in np.fmin.reduce(numbers), np.fmax.reduce(numbers):
        if end not in _MISSING_CODES:
            continue
        others = np.unique(numbers[np.isfinite(numbers) & (numbers != end)])
        if len(others) < 2:
            continue
        usual_step = np.median(np.diff(others))
        if np.abs(others - end).min() > max(
            abs(end) / 2, _FEWEST_STEPS_AWAY * usual_step
        ):
            return int(end)
    return None
