"""Find columns that hold the target of a time whose answer is not yet known."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.stats import rankdata

from .._data.arrays import encode
from .._data.columns import FIRST_ROWS, Column
from .._data.roles import is_linear
from .._data.task import Task
from .._formatting import counted
from .dataset import Dataset

_FEWEST_PAIRS = 20
_NEARLY_ALL, _HALF, _OFTEN = 0.9, 0.5, 0.1


def too_recent_targets(data: Dataset, columns: list[Column]) -> dict[Column, str]:
    """Each column that is the next target, or one within the gap, and what to do."""
    if data.time is None:
        return {}
    lags = dict(_lags_within_groups(data, columns))
    if data.groups is None and data.task == "regression" and data.units.n_shared_rows:
        lags.update(_lags_of_any_row(data, columns))
    return {
        column: (
            f"holds the target from {counted(abs(lag), 'time')} "
            f"{'earlier' if lag > 0 else 'later'}, which is not known when you predict. "
            f"Use the target from {counted(data.gap + 1, 'time')} earlier, or more."
        )
        for column, lag in lags.items()
    }


def _lags_within_groups(
    data: Dataset, columns: list[Column]
) -> Iterator[tuple[Column, int]]:
    """Compare each row with its own group's rows, in any units or under any labels."""
    if data.task == "regression":
        target = np.asarray(data.y, dtype=float)
        values = {c: c.numbers for c in columns if c.kind == "number"}
    else:
        target = data.class_codes
        values = {c: np.where(c.codes < 0, np.nan, c.codes) for c in columns}
    for lag, rows, sources in _pairs(data):
        lagged = target[sources]
        if _is_copy(target[rows], lagged, data.task):
            continue  # The target moves so steadily that all its lags are alike.
        # Where it both rises and falls, only the lag itself has the lag's very order.
        rises, falls = np.sum(target[rows] > lagged), np.sum(target[rows] < lagged)
        by_order = min(rises, falls) > _OFTEN * len(rows)
        agrees = partial(_is_copy, task=data.task, by_order=by_order)
        for column, numbers in values.items():
            first = agrees(numbers[rows[:FIRST_ROWS]], lagged[:FIRST_ROWS])
            if first is not False and agrees(numbers[rows], lagged):
                yield column, lag


def _pairs(data: Dataset) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """For each lag: some rows, and their own groups' rows from that many times earlier."""
    groups = np.zeros(len(data)) if data.groups is None else encode(data.groups)
    order = np.lexsort([data.units.codes, groups])
    times, groups = data.units.codes[order], groups[order]
    for lag in range(1, max(1, data.gap) + 1):
        is_pair = (groups[lag:] == groups[:-lag]) & (times[lag:] - times[:-lag] == lag)
        earlier, later = order[:-lag][is_pair], order[lag:][is_pair]
        if lag == 1:
            yield -1, earlier, later
        if lag <= data.gap:
            yield lag, later, earlier


def _is_copy(
    numbers: np.ndarray, target: np.ndarray, task: Task, by_order: bool = False
) -> bool | None:
    """Whether they agree wherever there is a number; None if too few vary to tell."""
    is_filled = ~np.isnan(numbers)
    numbers, target = numbers[is_filled], target[is_filled]
    if len(target) < _FEWEST_PAIRS or not np.ptp(target):
        return None
    if task == "regression":
        return is_linear(numbers, target) or (
            by_order and is_linear(rankdata(numbers), rankdata(target))
        )
    return np.array_equal(encode(numbers), encode(target))


def _lags_of_any_row(
    data: Dataset, columns: list[Column]
) -> Iterator[tuple[Column, int]]:
    """With several series and no groups, look each value up among a time's targets."""
    times, y = data.units.codes, np.asarray(data.y, dtype=float)
    rows = np.argsort(times)[len(data) // 2 :][:FIRST_ROWS]
    is_near = (times >= times[rows[0]] - data.gap - 1) & (times <= times[rows[-1]] + 1)
    known = set(zip(times[is_near].tolist(), y[is_near].tolist(), strict=True))
    for column in (column for column in columns if column.kind == "number"):
        cells = list(
            zip(times[rows].tolist(), column.numbers[rows].tolist(), strict=True)
        )
        lags = [-1, *range(1, data.gap + 2)]
        *shares, allowed = (
            np.mean([(time - lag, value) in known for time, value in cells])
            for lag in lags
        )
        # Values that recur by chance are found at a lag beyond the gap as well.
        if len(rows) >= _FEWEST_PAIRS and max(shares) > _NEARLY_ALL and allowed < _HALF:
            yield column, lags[np.argmax(shares)]
