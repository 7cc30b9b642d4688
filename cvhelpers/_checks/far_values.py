"""Values that stand far from all others: codes for "missing", and slips in typing."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._advice import Fix
from .._data.columns import Column
from .._formatting import counted, plain
from .._splitting.dataset import Dataset
from .finding import Finding, column_finding, finding

_MISSING_CODES = (-9999, -999, -200, -99, 999, 9999)
_IF_MISSING = "If it means 'missing'"
# A code stands over half its own size, and this many usual steps, from the other values.
_FEWEST_STEPS_AWAY = 10
# A few targets are extreme if they lie this many times the others' range from them.
_MOST_EXTREME_ROWS, _FEWEST_RANGES_AWAY, _FEWEST_OTHER_VALUES = 5, 5, 10


def far_target(data: Dataset) -> Iterator[Finding]:
    """A value such as -999 or a mistyped one, far from the rest of the target."""
    y = np.asarray(data.y)
    if y.dtype.kind not in "iuf":
        return
    if code := _missing_code_in(y.astype(float)):
        yield finding(
            "missing-code",
            f"The target is {code} in {np.count_nonzero(y == code):,} of {len(y):,} rows, "
            "far from its other values. Those rows distort the model and its score.",
            Fix("missing", str(code), _IF_MISSING, "drop them"),
        )
    elif data.task == "regression" and (is_far := _are_extreme(y.astype(float))).any():
        row = int(np.argmax(is_far))
        label, others = plain(pd.Series(data.y).index[row]), y[~is_far]
        n_more = int(is_far.sum()) - 1
        more = f", and as far out in {counted(n_more, 'other row')}" if n_more else ""
        place = f"y.loc[{label!r}]" if isinstance(data.y, pd.Series) else f"y[{row}]"
        yield finding(
            "extreme-target",
            f"The target is {y[row]:.12g} in one row{more}. The rest lie between "
            f"{others.min():g} and {others.max():g}. Such a value can decide both the "
            "model and its score.",
            Fix("row", label, "If it is a slip", f"correct {place}"),
        )


def missing_code(columns: list[Column]) -> Iterator[Finding]:
    """A value such as -999, far from the rest of its column."""
    codes = {c: _missing_code_in(c.numbers) for c in columns if c.kind == "number"}
    for code in _MISSING_CODES:
        yield from column_finding(
            "missing-code",
            [column for column in codes if codes[column] == code],
            f"{code} stands far from the other values, and models will take it for a "
            "measurement.",
            Fix(
                "missing", str(code), _IF_MISSING, "name it in read_table's na_values="
            ),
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


def _are_extreme(y: np.ndarray) -> np.ndarray:
    """Compare the rows that lie furthest from the median with the range of the others."""
    distance = np.abs(y - np.median(y))
    n_far = min(_MOST_EXTREME_ROWS, len(y))
    for limit in np.sort(np.partition(distance, -n_far)[-n_far:]):
        others = y[distance < limit]
        is_apart = len(others) and limit > (1 + _FEWEST_RANGES_AWAY) * np.ptp(others)
        if is_apart and len(np.unique(others)) >= _FEWEST_OTHER_VALUES:
            return distance >= limit
    return np.zeros(len(y), dtype=bool)
