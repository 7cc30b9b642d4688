"""The interval for the AUC."""

import numpy as np
from scipy import optimize, special, stats

from .sample import ZERO, Bounds, Sample

# With fewer wrongly ranked rows than this, the sample's variance cannot be trusted.
_FEWEST_HARD_CASES = 2


def auc(sample: Sample) -> Bounds:
    sample.require_each_class()
    positive = sample.predictions.model.classes_[1]
    scores, is_positive = sample.scores_for(positive), sample.y == positive
    n_positive, n_negative = is_positive.sum(), (~is_positive).sum()

    # For each row, the share of the other class that it is ranked above.
    ranks = stats.rankdata(scores)
    positives = (ranks[is_positive] - stats.rankdata(scores[is_positive])) / n_negative
    negatives = (
        ranks[~is_positive] - stats.rankdata(scores[~is_positive])
    ) / n_positive
    area = positives.mean()
    influence = np.empty(len(scores))
    influence[is_positive] = (positives - area) / n_positive
    influence[~is_positive] = (1 - negatives - area) / n_negative
    effect, z = sample.design_effect(influence, sample.units)
    variance = effect * (
        positives.var(ddof=1) / n_positive + negatives.var(ddof=1) / n_negative
    )

    newcombe = _newcombe(area, n_positive / effect, n_negative / effect, z)
    if variance < ZERO:
        return newcombe
    half = z * np.sqrt(variance) / (area * (1 - area))
    low, high = special.expit(special.logit(area) + np.array([-half, half]))
    if n_positive * n_negative / len(scores) * min(area, 1 - area) < _FEWEST_HARD_CASES:
        return min(low, newcombe[0]), max(high, newcombe[1])
    return low, high


def _newcombe(area: float, m: float, n: float, z: float) -> Bounds:
    """The AUCs whose Hanley-McNeil variance reaches this one, for classes of m and n."""

    def excess(true: float) -> float:
        pairs = ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return (area - true) ** 2 - z * z * true * (1 - true) * (1 + pairs) / (m * n)

    inside = np.clip(area, 1e-12, 1 - 1e-12)
    low = optimize.brentq(excess, 0, inside) if area > 0 else 0
    high = optimize.brentq(excess, inside, 1) if area < 1 else 1
    return low, high
