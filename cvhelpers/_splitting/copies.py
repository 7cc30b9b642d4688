"""Find the rows that must stay together because they may be copies.

If any row occurs twice, target included, then identical rows stay on one side, unless
chance explains the repeats. The defaults page says how the limits were set.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._advice import Fix
from .._data.arrays import encode
from .._data.part import Part
from .._data.task import Task
from .identical import encoded_features, number_features, number_rows

NOT_COPIES = Fix(
    "independent",
    when="If identical rows are separate observations",
    python="pass groups=range(len(X))",
)
# A set that is larger than both of these is a common pattern, such as all zeros.
_LARGEST_SET, _LARGEST_SHARE = 30, 0.1
_FEWEST_ROWS_TO_SHOW_A_MULTIPLE = 10
_FEWEST_SETS_OF_A_LONE_COLUMN = 50
# A column with fewer rows for each value is fine: rows seldom agree in it by chance.
_FEWEST_ROWS_PER_VALUE = 5
_FEW, _MOST = 0.1, 0.5  # of the rows, in sets that hold several targets
_SHUFFLES = 3
_LEAST_SHARE_OF_DISTINCT_ROWS = 0.8


def find_copies(
    data: Part, task: Task, must_be_sure: bool = False
) -> np.ndarray | None:
    """Number the rows so that each set shares a number; None if there is no set.

    Where a column has many values, keeping its repeats together costs nothing, so they
    count even in doubt. A refusal or a stated fact must be sure.
    """
    sets = number_features(data)
    if sets.max() + 1 == len(data):
        return None
    target = encode(data.y)
    rows = number_rows([sets, target])
    # Classes agree by chance, so grouping by them would leave only the opposite answers
    # to learn from. A quantity seldom does, and another value of it is a new observation.
    copies = rows if task == "regression" else sets
    is_common = np.bincount(copies)[copies] > max(
        _LARGEST_SET, _LARGEST_SHARE * len(data)
    )
    counts = np.unique(rows[~is_common], return_counts=True)[1]
    if not (counts > 1).any():
        return None

    # If every row's count is a multiple of k, the whole table was repeated k times.
    k = np.gcd.reduce(counts) if len(counts) >= _FEWEST_ROWS_TO_SHOW_A_MULTIPLE else 1
    turn = pd.Series(rows).groupby(rows).cumcount().to_numpy()
    once = np.flatnonzero(turn % k == 0)
    columns = (codes[once] for codes in encoded_features(data))
    if _chance_explains(columns, sets[once], target[once], task, must_be_sure):
        if k == 1:
            return None
        copies = number_rows([rows, turn // k])
    return encode(np.where(is_common, -1 - np.arange(len(data)), copies))


def _chance_explains(
    features: Iterator[np.ndarray],
    sets: np.ndarray,
    target: np.ndarray,
    task: Task,
    must_be_sure: bool,
) -> bool:
    """Whether independent rows would repeat about as often as these do."""
    n_targets = pd.Series(target).groupby(sets).nunique()
    # The replicates of an experiment have the same features, and seldom one quantity.
    n_repeats, n_replicates = len(target) - n_targets.sum(), (n_targets - 1).sum()
    if task == "regression" and 2 * n_repeats < n_replicates:
        return True
    columns, is_fine = [], False
    for codes in features:
        columns.append(codes)
        is_fine |= (codes.max() + 1) * _FEWEST_ROWS_PER_VALUE > len(target)
        if is_fine and not must_be_sure:
            return False
    compared = [*columns, target] if task == "regression" else columns
    if is_fine and not _repeats_by_chance(compared):
        return False

    columns, varied_share = _join_one_hot(columns), np.mean(n_targets[sets] > 1)
    # In a copied table a set has one target, and all columns follow from the finest.
    if varied_share > _FEW:
        columns = _without_derived(columns)
    if task == "regression":
        return _shuffles_repeat_alike([*columns, target])
    if len(columns) == 1:  # Shuffling one column, such as a text, would change nothing.
        return varied_share > _FEW or len(n_targets) < _FEWEST_SETS_OF_A_LONE_COLUMN
    # Columns that together nearly decide the class cannot be independent within it.
    if varied_share < _MOST and _shuffles_repeat_alike(columns):
        return True
    by_class = pd.Series(target).groupby(target).indices.values()
    return all(_shuffles_repeat_alike([c[rows] for c in columns]) for rows in by_class)


def _repeats_by_chance(columns: list[np.ndarray]) -> float:
    """The mean number of repeats that are left when each column is shuffled alone."""
    rng = np.random.default_rng(0)
    shuffles = (number_rows(map(rng.permutation, columns)) for _ in range(_SHUFFLES))
    return float(np.mean([len(rows) - rows.max() - 1 for rows in shuffles]))


def _shuffles_repeat_alike(columns: list[np.ndarray]) -> bool:
    n_rows, by_chance = len(columns[0]), _repeats_by_chance(columns)
    n_distinct = number_rows(columns).max() + 1
    # Twice as many are allowed, since the columns of real tables are correlated.
    most_repeats = 2 * by_chance + 2 * np.sqrt(by_chance) + 0.01 * n_rows
    fewest_distinct = _LEAST_SHARE_OF_DISTINCT_ROWS * (n_rows - by_chance) - 1
    return bool(n_rows - n_distinct <= most_repeats and n_distinct >= fewest_distinct)


def _join_one_hot(columns: list[np.ndarray]) -> list[np.ndarray]:
    """Turn each run of yes/no columns that exclude each other back into one column."""
    joined: list[np.ndarray] = []
    follows_a_flag = False
    for codes in (column for column in columns if column.any()):
        is_flag = codes.max() == 1
        if is_flag and follows_a_flag:
            both = number_rows([joined[-1], codes])
            if both.max() <= joined[-1].max() + 1:
                joined[-1] = both
                continue
        joined.append(codes)
        follows_a_flag = is_flag
    return joined or columns


def _without_derived(columns: list[np.ndarray]) -> list[np.ndarray]:
    """Leave out each column that a finer one determines, as a town does its region."""
    kept: list[np.ndarray] = []
    for codes in sorted(columns, key=np.max, reverse=True):
        if all(number_rows([finer, codes]).max() > finer.max() for finer in kept):
            kept.append(codes)
    return kept
