"""A score with its interval."""

from dataclasses import dataclass

import numpy as np
from sklearn.dummy import DummyClassifier

from .._data.arrays import Vector
from .._formatting import format_alike
from .._metrics.metric import Metric
from .._metrics.predictions import Predictions
from .._splitting.dataset import Dataset
from .intervals import interval
from .intervals.sample import NoInterval

CONFIDENCE = 0.95
CANNOT_VARY = "no interval: a constant guess gets this score on any rows"
_CONSTANT = ("prior", "most_frequent", "constant")


@dataclass(frozen=True, repr=False)
class Estimate:
    """A score in natural units, with its confidence interval.

    Attributes
    ----------
    metric : str
        The name of the metric, such as ``"RMSE"``.
    value : float
        The score. Errors are positive.
    low, high : float
        The ends of the interval, or NaN where no honest one can be given.
    confidence : float
        The level of the interval.
    note : str
        How the interval was made, or why there is none.
    is_nested : bool
        Whether the score is from nested cross-validation, and not from a test set.
    """

    metric: str
    value: float
    low: float
    high: float
    confidence: float
    note: str
    is_nested: bool = False

    def __repr__(self) -> str:
        value, low, high = format_alike(self.value, self.low, self.high)
        score = f"{self.metric} {value}"
        if self.is_nested:
            score += " by nested cross-validation"
        if np.isnan(self.low):
            return f"{score} ({self.note})"
        return f"{score} ({100 * self.confidence:g}% interval {low} to {high})"


def estimate(
    predictions: Predictions,
    part: Dataset,
    metric: Metric,
    confidence: float = CONFIDENCE,
    random_state: int | None = 0,
    inflation: float = 1.0,
) -> Estimate:
    """The score of some predictions, with its interval or the reason for none."""
    value = finite_score(metric, predictions, part.y)
    if cannot_vary(metric, [predictions]):
        return without_interval(metric, value, CANNOT_VARY, confidence)
    try:
        low, high, method = interval(
            metric, predictions, part, confidence, random_state, inflation
        )
    except NoInterval as reason:
        return without_interval(metric, value, f"no interval: {reason}", confidence)
    low, high = min(low, value), max(high, value)
    return Estimate(metric.label, value, low, high, confidence, f"interval by {method}")


def cannot_vary(metric: Metric, parts: list[Predictions]) -> bool:
    """Whether all parts make one constant guess, whose score no test set could change."""
    if not metric.is_by_class or not all(
        isinstance(part.model, DummyClassifier) and part.model.strategy in _CONSTANT
        for part in parts
    ):
        return False
    return len({part.predicted[0] for part in parts}) == 1


def without_interval(
    metric: Metric, value: float, note: str, confidence: float = CONFIDENCE
) -> Estimate:
    """A bare score, or NaN for none at all, with a note that says why."""
    return Estimate(metric.label, value, np.nan, np.nan, confidence, note)


def finite_score(metric: Metric, predictions: Predictions, y: Vector) -> float:
    """The score in natural units."""
    value = metric.sign * metric.score(predictions, y)
    if not np.isfinite(value):
        raise ValueError(
            f"The {metric.label} is {value}. Check the model's predictions."
        )
    return value
