"""Find columns that are the target itself, or the groups."""

import numpy as np
import pandas as pd

from .arrays import Vector, fractions, name_of
from .columns import FIRST_ROWS, Column
from .part import Part
from .task import Task

# As a share of the target's range. It allows for the rounding of float32.
_ROUNDING = 1e-5
_FEWEST_ROWS_PER_LABEL = 5


def is_the_target(column: Column, y: Vector, task: Task) -> bool:
    """Whether the column is a copy of y, y in other units, or y under other labels."""
    if column.kind not in ("number", "category"):
        return False
    if task == "classification":
        return column.is_relabelling_of(y)
    target = np.asarray(y, dtype=float)
    if column.kind == "category":
        # Names and subjects can each have their own measured value, and are no labels of it.
        recur = len(column.levels) * _FEWEST_ROWS_PER_LABEL <= len(target)
        return recur and column.is_relabelling_of(y) and not len(fractions(target))
    numbers, first = column.numbers, slice(FIRST_ROWS)
    if np.ptp(target[first]) and not is_linear(numbers[first], target[first]):
        return False
    return is_linear(numbers, target)


def is_the_groups(column: Column, data: Part) -> bool:
    """Whether the column labels the groups that the split keeps whole."""
    if data.groups is None or data.time is not None:
        return False
    if not column.is_relabelling_of(data.groups):
        return False
    groups = pd.Series(np.asarray(data.groups))
    # Any column of distinct values is a relabelling.
    if len(column.levels) == len(data):
        return bool((column.values.to_numpy() == groups.to_numpy()).all())
    if column.kind not in ("number", "date") or name_of(data.groups) == column.name:
        return True
    # A subject's age has one value for each group too. A label also has their order.
    written = groups.astype(str).str.extract(r"(\d+\.?\d*)")[0].astype(float)
    ranks = _ranks(column.numbers if column.kind == "number" else column.values)
    return any(np.array_equal(ranks, _ranks(labels)) for labels in (groups, written))


def _ranks(values: Vector) -> np.ndarray:
    return pd.factorize(values, sort=True)[0]


def is_linear(numbers: np.ndarray, target: np.ndarray) -> bool:
    """Whether the numbers are the target in other units."""
    if not np.isfinite(numbers).all() or np.ptp(numbers) == 0 or np.ptp(target) == 0:
        return False
    ours, theirs = ((v - v.min()) / np.ptp(v) for v in (numbers, target))
    distance = min(np.abs(ours - theirs).max(), np.abs(1 - ours - theirs).max())
    return bool(distance < _ROUNDING)
