"""Measure how much of the target a column's levels explain."""

import numpy as np
import pandas as pd
from scipy import stats

from .._data.arrays import encode
from .._data.columns import Column
from .._splitting.dataset import Dataset

_MOST_P_VALUE, _NOTABLE_SHARE = 1e-4, 0.02
_MOST_LEVELS, _MOST_ROWS, _MOST_CLASSES, _MOST_COVARIATES = 1000, 20_000, 10, 50


def share_explained(column: Column, data: Dataset, columns: list[Column]) -> float:
    """The share of the target's variance that is each level's own; 0 if it may be chance."""
    is_used = (column.codes >= 0) & (column.codes < _MOST_LEVELS)
    # Copies would make any column seem to explain the target.
    if data.units.kind == "sets of copies":
        is_used &= ~pd.Index(data.units.codes).duplicated()
    rows = np.flatnonzero(is_used)[:_MOST_ROWS]
    is_number = column.kind == "number"
    values = column.numbers[rows] if is_number else column.codes[rows]
    levels = np.unique(values, return_inverse=True)[1]
    sizes = np.bincount(levels)
    if len(sizes) < 3 or len(sizes) == len(rows):
        return 0.0
    target = _target(data, rows)
    if data.task == "regression":
        target -= _best_linear_effect(target, levels, columns, rows)

    means = _level_means(target, levels)
    within = ((target - means[levels]) ** 2).sum() / (len(rows) - len(sizes))
    # Each contrast has this variance, in units of that within and between the levels.
    contrasts, of_within, of_between = means - target.mean(axis=0), 1 / sizes, 1
    degrees = len(sizes) - 1
    if is_number:
        # A measurement's effect is smooth in its value, and second differences remove it.
        contrasts = np.diff(means, n=2, axis=0)
        of_within, of_between = np.convolve(1 / sizes, [1, 4, 1], "valid"), 6
        degrees //= 2  # Neighbouring differences overlap.
    mean_square = np.mean((contrasts**2).sum(axis=1) / of_within)
    if mean_square <= within * stats.f.isf(
        _MOST_P_VALUE, degrees, len(rows) - len(sizes)
    ):
        return 0.0
    between = (mean_square - within) / np.mean(of_between / of_within)
    return float(between / target.var(axis=0).sum())


def moves_target(column: Column, data: Dataset) -> bool:
    """Whether a few levels explain a notable share of the target, beyond chance."""
    target, levels = _target(data, np.arange(len(data))), encode(column.codes)
    between = _level_means(target, levels)[levels].var(axis=0).sum()
    by_chance = stats.chi2.isf(_MOST_P_VALUE, levels.max()) / len(data)
    return bool(between > max(_NOTABLE_SHARE, by_chance) * target.var(axis=0).sum())


def _target(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """A quantity as its ranks, or a yes/no column for each of the commonest classes."""
    if data.task == "regression":
        return stats.rankdata(np.asarray(data.y)[rows])[:, None]
    commonest = np.argsort(-data.class_sizes)[:_MOST_CLASSES]
    return (data.class_codes[rows, None] == commonest).astype(float)


def _level_means(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    return pd.DataFrame(values).groupby(levels).mean().to_numpy()


def _best_linear_effect(
    target: np.ndarray, levels: np.ndarray, columns: list[Column], rows: np.ndarray
) -> np.ndarray:
    """The effect of the feature that explains most within levels, such as an animal's age.

    Left in, it would hide the differences between the levels.
    """
    numeric = [column for column in columns if column.kind == "number"][
        :_MOST_COVARIATES
    ]
    features = [f for column in numeric if np.isfinite(f := column.numbers[rows]).all()]
    if not features:
        return np.zeros_like(target)
    ranks = stats.rankdata(np.column_stack(features), axis=0)
    within = ranks - _level_means(ranks, levels)[levels]
    products = (within * target).sum(axis=0)
    slopes = products / np.maximum(1, (within**2).sum(axis=0))
    best = np.argmax(slopes * products)
    return slopes[best] * ranks[:, [best]]
