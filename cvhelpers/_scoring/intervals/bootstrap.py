"""Intervals for the metrics that are a mean loss, by a studentized bootstrap."""

from collections.abc import Callable

import numpy as np
from scipy import special
from sklearn.utils import gen_batches

from .sample import Bounds, NoInterval, Sample
from .wilson import wilson

_RESAMPLES = 1000
_MOST_UNITS_TO_RESAMPLE = 1000
_DRAWS_AT_ONCE = 15_000  # Larger arrays take longer to allocate than to fill.
_NO_SPREAD = 1e-12  # a standard error below this share of the loss is rounding error


def mse(sample: Sample) -> Bounds:
    return _mean_loss(sample, np.square)


def rmse(sample: Sample) -> Bounds:
    low, high = mse(sample)
    return np.sqrt(low), np.sqrt(high)


def mae(sample: Sample) -> Bounds:
    return _mean_loss(sample, np.abs)


def mape(sample: Sample) -> Bounds:
    return _mean_loss(sample, lambda errors: np.abs(errors / sample.y.astype(float)))


def r2(sample: Sample) -> Bounds:
    y = sample.y.astype(float)
    spread = (y - y.mean()) ** 2
    low, high = _ratio(sample, (sample.predicted - y) ** 2, spread, spread)
    if sample.inflation > 1:
        # The error and the spread of y move together within one model's rows, but the
        # part of the error that differs from model to model does not cancel.
        lowest, highest = np.array(mse(sample)) / spread.mean()
        low, high = min(low, lowest), max(high, highest)
    return 1 - high, 1 - low


def log_loss(sample: Sample) -> Bounds:
    proba = sample.predictions.of("predict_proba")
    of_truth = proba[sample.y[:, None] == sample.predictions.model.classes_]
    eps = np.finfo(proba.dtype).eps
    losses = -np.log(np.clip(of_truth, eps, 1 - eps).astype(float))
    ones = np.ones(len(losses))
    low, high = _ratio(sample, losses, ones, ones)
    # The mean rests on rare confident mistakes, which a sample may lack.
    return low, max(high, losses.mean() + _unseen_share(sample))


def brier_score(sample: Sample) -> Bounds:
    proba = sample.predictions.of("predict_proba").astype(float)
    is_truth = sample.y[:, None] == sample.predictions.model.classes_
    # For two classes, scikit-learn counts the error of one probability, not of both.
    worst = 1 if proba.shape[1] == 2 else 2
    losses = ((proba - is_truth) ** 2).sum(axis=1) * worst / 2
    ones = np.ones(len(losses))
    low, high = _ratio(sample, losses, ones, ones)
    # Where no row was wrong, none shows what a mistake costs.
    if losses.max() < worst / 4:
        high = max(high, losses.mean() + worst * _unseen_share(sample))
    return low, min(high, worst)


def _mean_loss(sample: Sample, loss: Callable[[np.ndarray], np.ndarray]) -> Bounds:
    y = sample.y.astype(float)
    return _ratio(
        sample, loss(sample.predicted - y), np.ones(len(y)), loss(y - y.mean())
    )


def _unseen_share(sample: Sample) -> float:
    """The largest share of units that could hold a fault which none here shows."""
    n_units = (sample.units.max() + 1) / sample.inflation
    return 1 - wilson(1.0, n_units, special.ndtri(sample.quantile))[0]


def _ratio(
    sample: Sample, losses: np.ndarray, weights: np.ndarray, baseline_losses: np.ndarray
) -> Bounds:
    """An interval for sum(losses) / sum(weights), from resampling whole units."""
    if not losses.any():
        # Let the errors that may have gone unseen be those of a constant guess.
        return 0.0, _unseen_share(sample) * baseline_losses.sum() / weights.sum()
    rng = np.random.default_rng(sample.random_state)
    # Pooling units at random keeps them independent, and bounds the work.
    pools = rng.permutation(sample.units.max() + 1) % _MOST_UNITS_TO_RESAMPLE
    numerators = np.bincount(pools[sample.units], losses)
    denominators = np.bincount(pools[sample.units], weights)
    with np.errstate(all="ignore"):
        ratio, error = map(float, _ratio_and_error(numerators, denominators))
        if error <= _NO_SPREAD * ratio:
            return ratio, ratio
        ratios, errors = _resampled(numerators, denominators, rng)
        pivots = np.nan_to_num((ratios - ratio) / errors, posinf=np.inf, neginf=-np.inf)
        error *= np.sqrt(sample.inflation)
        tails = sample.quantile, (1 - sample.confidence) / 2
        low, high = ratio - error * np.quantile(pivots, tails, method="weibull")
    if not np.isfinite(high):
        raise NoInterval("nearly all of the error comes from a few rows")
    if not low > 0:  # A loss is positive, so use the interval on the log scale.
        t = special.stdtrit(len(numerators) - 1, sample.quantile)
        low = ratio * np.exp(-t * error / ratio)
    # Samples from a heavy tail usually lack its worst rows, which no resampling can
    # reveal. So leave room for one more row as bad as the worst one seen.
    return low, high + losses.max() / weights.sum()


def _resampled(
    numerators: np.ndarray, denominators: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The ratio and its standard error in each resample, as two rows."""
    n_units, batches = len(numerators), []
    for batch in gen_batches(_RESAMPLES, _DRAWS_AT_ONCE // n_units):
        draws = rng.integers(n_units, size=(batch.stop - batch.start, n_units))
        batches.append(_ratio_and_error(numerators[draws], denominators[draws]))
    return np.hstack(batches)


def _ratio_and_error(
    numerators: np.ndarray, denominators: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The ratio of the sums along the last axis, and its standard error."""
    total = denominators.sum(axis=-1)
    ratio = numerators.sum(axis=-1) / total
    residuals = numerators - ratio[..., None] * denominators
    return ratio, np.sqrt(np.einsum("...i,...i", residuals, residuals)) / total
