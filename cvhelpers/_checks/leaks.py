"""Find columns that give the target away."""

from collections.abc import Container, Hashable, Iterator

import numpy as np
import pandas as pd
from scipy import stats

from .._advice import Fix
from .._data.arrays import encode
from .._data.columns import Column
from .._data.roles import is_the_groups, is_the_target
from .._splitting.dataset import Dataset
from .._splitting.lags import too_recent_targets
from .finding import Finding, column_finding

_FEWEST_ROWS, _MOST_ROWS = 20, 5000
_FEWEST_MISTAKES = 5
_FEWEST_ROWS_PER_LEVEL, _FEWEST_ROWS_PER_BAND = 10, 5
# The share of a majority guess's mistakes that a leaking column puts right: by its
# order, by its levels, or by about as many levels as there are classes.
_GAIN_BY_ORDER, _GAIN_BY_LEVELS, _GAIN_BY_RECODING = 0.97, 0.98, 0.88
_RANK_CORRELATION = 0.99
_EXPLAINED_BY_BANDS = 0.5


def target_leak(
    data: Dataset, columns: list[Column], subjects: Container[Hashable]
) -> Iterator[Finding]:
    """Columns that, each on its own, predict the target almost perfectly.

    So do ``subjects`` with one answer each, for which the groups are the one fix.
    """
    rows = np.random.default_rng(0).permutation(len(data))[:_MOST_ROWS]
    is_regression = data.task == "regression"
    target = (
        np.asarray(data.y, dtype=float)[rows]
        if is_regression
        else encode(data.class_codes[rows])
    )
    predicts = _predicts_number if is_regression else _predicts_class

    def leaks(column: Column) -> bool:
        if is_the_groups(column, data):
            return False
        if column.name in subjects:
            n_answers = pd.Series(target).groupby(column.codes[rows]).nunique()
            if not is_regression or n_answers.max() == 1:
                return False
        if is_the_target(column, data.y, data.task):
            return True
        # A steady trend follows the time closely, and is no leak.
        if column.kind not in ("number", "category") or column.is_time:
            return False
        levels = pd.factorize(column.values.take(rows))[0]
        if np.count_nonzero(levels >= 0) < _FEWEST_ROWS:
            return False
        numbers = column.numbers[rows] if column.kind == "number" else None
        return predicts(levels, numbers, target)

    yield from column_finding(
        "target-leak",
        list(filter(leaks, columns)),
        "predicts the target almost perfectly on its own. If it is derived from the "
        "target or recorded after it, the score will not hold on new rows.",
        Fix("drop", when="In that case", python="drop it"),
    )


def too_recent_target(data: Dataset, columns: list[Column]) -> Iterator[Finding]:
    """Lags of the target that are shorter than the gap allows."""
    for column, fact in too_recent_targets(data, columns).items():
        yield from column_finding("target-leak", [column], fact)


def _predicts_class(
    levels: np.ndarray, numbers: np.ndarray | None, classes: np.ndarray
) -> bool:
    # Missing values count as a level, since they can give a class away too.
    if _levels_predict_class(encode(levels), classes):
        return True
    if numbers is None:
        return False
    is_filled = ~np.isnan(numbers)
    return _order_predicts_class(numbers[is_filled], classes[is_filled])


def _levels_predict_class(levels: np.ndarray, classes: np.ndarray) -> bool:
    n_levels, n_classes = levels.max() + 1, classes.max() + 1
    is_like_a_recoding = n_levels <= n_classes + 1
    if not is_like_a_recoding and n_levels * _FEWEST_ROWS_PER_LEVEL > len(levels):
        return False
    table = np.bincount(levels * n_classes + classes, minlength=n_levels * n_classes)
    gain = _gain(table.reshape(n_levels, -1).max(axis=1).sum(), classes)
    return gain >= (_GAIN_BY_RECODING if is_like_a_recoding else _GAIN_BY_LEVELS)


def _order_predicts_class(numbers: np.ndarray, classes: np.ndarray) -> bool:
    """Whether sorting by the column puts each class into one stretch of rows."""
    # The rows come shuffled, so ties give nothing away.
    sorted_classes = classes[np.argsort(numbers, kind="stable")]
    sizes = np.bincount(classes)
    mean_rank = np.bincount(sorted_classes, np.arange(len(classes))) / np.maximum(
        sizes, 1
    )
    order = np.argsort(mean_rank)
    n_right = (sorted_classes == np.repeat(order, sizes[order])).sum()
    return _gain(n_right, classes) >= _GAIN_BY_ORDER


def _gain(n_right: int, classes: np.ndarray) -> float:
    """The share of a majority guess's mistakes that is put right."""
    n_majority = np.bincount(classes, minlength=1).max()
    n_mistakes = len(classes) - n_majority
    return (
        float((n_right - n_majority) / n_mistakes)
        if n_mistakes >= _FEWEST_MISTAKES
        else 0.0
    )


def _predicts_number(
    levels: np.ndarray, numbers: np.ndarray | None, y: np.ndarray
) -> bool:
    is_filled = levels >= 0 if numbers is None else ~np.isnan(numbers)
    levels, y = levels[is_filled], y[is_filled]
    if len(y) < _FEWEST_ROWS or np.ptp(levels) == 0 or np.ptp(y) == 0:
        return False
    if (levels.max() + 1) * _FEWEST_ROWS_PER_BAND <= len(y) and _are_bands(levels, y):
        return True
    if numbers is None:
        return False
    ranks = stats.rankdata([numbers[is_filled], y], axis=1)
    return bool(
        np.ptp(ranks[0]) > 0 and abs(np.corrcoef(ranks)[0, 1]) > _RANK_CORRELATION
    )


def _are_bands(levels: np.ndarray, y: np.ndarray) -> bool:
    """Whether the levels are ranges of the target that say much about it."""
    by_level = pd.Series(y).groupby(levels)
    lows, highs = np.sort(by_level.min()), np.sort(by_level.max())
    if not (highs[:-1] < lows[1:]).all():
        return False
    # Several bands count by rank, as the target may be skewed. One flag is judged in the
    # target's units: it may only mark the zeros.
    values = pd.Series(y if len(lows) == 2 else stats.rankdata(y))
    explained = values.groupby(levels).transform("mean").var() / values.var()
    return bool(explained >= _EXPLAINED_BY_BANDS)
