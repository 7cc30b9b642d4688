"""Intervals for scores from 0 to 1 that are not plain proportions, by the delta method."""

import numpy as np

from ..._data.arrays import encode
from .sample import ZERO, Bounds, NoInterval, Sample
from .wilson import wilson

# On n rows the delta method understates the variance, by about this number over n.
_SMALL_SAMPLE_ROWS = 5


def average_precision(sample: Sample) -> Bounds:
    if sample.pos_label is None:
        raise NoInterval("there is no tested method for more than two classes")
    sample.require_each_class()
    is_positive = sample.y == sample.pos_label
    n_positive = is_positive.sum()

    # Each distinct score is a threshold. They are numbered from the highest.
    threshold = np.unique(-sample.scores_for(sample.pos_label), return_inverse=True)[1]
    positives = np.bincount(threshold, is_positive)
    n_flagged = np.bincount(threshold).cumsum()
    precisions = positives.cumsum() / n_flagged
    value = positives @ precisions / n_positive

    # A row moves the precision at its own threshold and at every lower one.
    weights = positives / n_flagged
    gain = _sum_from_here_down(weights)[threshold]
    loss = _sum_from_here_down(weights * precisions)[threshold]
    influence = (
        is_positive * (precisions[threshold] - value + gain) - loss
    ) / n_positive
    return _from_influence(sample, value, influence, n_positive)


def macro_f1(sample: Sample) -> Bounds:
    sample.require_each_class()
    codes = encode(np.concatenate([sample.y, sample.predicted]))
    actual, predicted = codes.reshape(2, -1)
    is_right, sizes = actual == predicted, np.bincount(codes)
    f1 = 2 * np.bincount(actual, is_right, minlength=len(sizes)) / sizes
    # A row moves the F1 of its own class, and that of the class predicted for it.
    influence = (is_right - f1[actual]) / sizes[actual]
    influence += (is_right - f1[predicted]) / sizes[predicted]
    # Small classes weigh as much as large.
    n_rows = len(sizes) ** 2 / np.sum(2 / sizes)
    return _from_influence(sample, f1.mean(), influence / len(sizes), n_rows)


def _from_influence(
    sample: Sample, value: float, influence: np.ndarray, n_counted: float
) -> Bounds:
    """Wilson's interval, on as many rows as would give a proportion this variance.

    ``n_counted`` is the number of rows that the score rests on.
    """
    effect, z = sample.design_effect(influence, sample.units)
    variance = (influence**2).sum() * (1 + _SMALL_SAMPLE_ROWS / n_counted)
    n_rows = value * (1 - value) / variance if variance > ZERO else n_counted
    return wilson(value, n_rows / effect, z)


def _sum_from_here_down(values: np.ndarray) -> np.ndarray:
    return values[::-1].cumsum()[::-1]
