"""Intervals for the metrics that are a proportion of right answers."""

import numpy as np

from ..._data.arrays import encode
from .sample import FEWEST_OF_A_CLASS, Bounds, Sample, require


def wilson(share: float, n: float, z: float) -> Bounds:
    """Wilson's interval. SciPy's takes no fractional, effective number of rows."""
    middle = (share + z * z / (2 * n)) / (1 + z * z / n)
    half = z * np.sqrt(share * (1 - share) / n + (z / (2 * n)) ** 2) / (1 + z * z / n)
    return np.clip(middle - half, 0, share), np.clip(middle + half, share, 1)


def accuracy(sample: Sample) -> Bounds:
    return _share_right(sample, np.ones(len(sample.y), dtype=bool), "rows")


def precision(sample: Sample) -> Bounds:
    return _share_right(
        sample, sample.predicted == sample.pos_label, "predicted positives"
    )


def recall(sample: Sample) -> Bounds:
    return _share_right(sample, sample.y == sample.pos_label, "positives")


def specificity(sample: Sample) -> Bounds:
    return _share_right(sample, sample.y != sample.pos_label, "negatives")


def f1(sample: Sample) -> Bounds:
    # F1 is a rising function of the Jaccard index, which is a plain proportion.
    is_positive = sample.y == sample.pos_label
    require(is_positive.sum(), FEWEST_OF_A_CLASS, "positives")
    is_counted = is_positive | (sample.predicted == sample.pos_label)
    low, high = _share_right(sample, is_counted, "positives")
    return 2 * low / (1 + low), 2 * high / (1 + high)


def balanced_accuracy(sample: Sample) -> Bounds:
    sample.require_each_class()
    classes, is_right = encode(sample.y), sample.y == sample.predicted
    sizes = np.bincount(classes)
    recalls = np.bincount(classes, is_right) / sizes
    influence = (is_right - recalls[classes]) / sizes[classes]
    effect, z = sample.design_effect(influence, sample.units)
    lows, highs = np.vectorize(wilson)(recalls, sizes / effect, z)
    # The classes are independent, so their distances to each end add in squares.
    below, above = np.linalg.norm(recalls - lows), np.linalg.norm(highs - recalls)
    return recalls.mean() - below / len(sizes), recalls.mean() + above / len(sizes)


def _share_right(sample: Sample, is_counted: np.ndarray, what: str) -> Bounds:
    require(is_counted.sum(), FEWEST_OF_A_CLASS, what)
    is_right = (sample.y == sample.predicted)[is_counted]
    effect, z = sample.design_effect(
        is_right - is_right.mean(), sample.units[is_counted]
    )
    return wilson(is_right.mean(), len(is_right) / effect, z)
