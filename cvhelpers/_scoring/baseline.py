"""The guesses that a useful model must beat."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor

from .._data.arrays import encode, take
from .._metrics.metric import Constant, Metric
from .._metrics.predictions import Predictions, given_predictions
from .._splitting.dataset import Dataset
from .._splitting.given_folds import Fold, Folds
from .estimate import Estimate, without_interval
from .held_out import HeldOut

# Predicts the second side of a fold from its first side.
Guess = Callable[[Dataset, Fold, Metric], Predictions]


@dataclass(frozen=True)
class Baseline:
    """The best simple guess, scored on the search's folds and on the test set."""

    name: str
    test: Estimate
    fold_scores: np.ndarray  # with scikit-learn's sign
    predictions: Predictions | None = None  # for the held-out rows


def score_baseline(
    held_out: HeldOut,
    train: Dataset,
    folds: Folds,
    metric: Metric,
    random_state: int | None,
) -> Baseline:
    """The best constant or, with ``time``, the last training value if that is better."""
    data, held_out_folds = held_out.data, held_out.folds
    guesses: dict[str, Guess] = {"constant guess": _best_constant}
    if data.time is not None:
        guesses["last training value"] = _last_training_value
    else:
        # One constant for all outer folds. Each fold's own would lean away from its
        # held-out rows, and score below chance.
        held_out_folds = [(train.rows, held) for _, held in held_out_folds]
    # A constant has no likelihood ratio, and no insides for a user's scorer to read.
    undefined = Exception if metric.is_custom else ValueError
    baselines = []
    for name, guess in guesses.items():
        with contextlib.suppress(undefined), np.errstate(all="ignore"):
            parts = [guess(data, fold, metric) for fold in held_out_folds]
            guessed = replace(held_out, parts=parts)
            score = guessed.estimate(metric, random_state)
            scores = [
                metric.score(guess(train, (known, held), metric), take(train.y, held))
                for known, held in folds
            ]
            baselines.append(
                Baseline(name, score, np.array(scores), guessed.predictions)
            )
    if not baselines:
        missing = without_interval(metric, np.nan, "a constant guess has no such score")
        return Baseline("constant guess", missing, np.full(len(folds), np.nan))
    return max(baselines, key=lambda baseline: metric.sign * baseline.test.value)


def score_previous_value(
    held_out: HeldOut, metric: Metric, random_state: int | None
) -> Estimate | None:
    """The score of repeating each group's previous value, which may be a test row's."""
    data = held_out.data
    if data.time is None or metric.is_custom:
        return None
    parts = [_previous_known_value(data, fold, data.rows) for fold in held_out.folds]
    with contextlib.suppress(ValueError):  # A metric such as a deviance refuses a zero.
        return replace(held_out, parts=parts).estimate(metric, random_state)
    return None


def _best_constant(data: Dataset, fold: Fold, metric: Metric) -> Predictions:
    train, held = fold
    y = np.asarray(data.y)[train]
    models = [_dummy(kind, y, metric).fit(train, y) for kind in metric.constants]
    best = models[0]
    if len(models) > 1:
        X = take(data.features, train)
        best = max(models, key=lambda model: metric.score(Predictions(model, X), y))
    return Predictions(best, take(data.features, held))


def _dummy(
    kind: Constant, y: np.ndarray, metric: Metric
) -> DummyClassifier | DummyRegressor:
    match kind:
        case "prior":
            return DummyClassifier(strategy="prior")
        case "positive":
            classes, sizes = np.unique(y, return_counts=True)
            label = (
                classes[sizes.argmin()]
                if metric.pos_label is None
                else metric.pos_label
            )
            return DummyClassifier(
                strategy="constant", constant=np.array([label], y.dtype)
            )
        case "negative":
            return DummyClassifier(
                strategy="constant", constant=y[y != metric.pos_label][:1]
            )
        case "mean" | "median":
            return DummyRegressor(strategy=kind)
        case "midrange":
            value = (float(y.min()) + float(y.max())) / 2
        case "densest half":
            ordered, half = np.sort(y).astype(float), len(y) // 2
            start = np.argmin(ordered[half:] - ordered[: len(y) - half])
            value = (ordered[start] + ordered[start + half]) / 2
        case "log mean":
            value = np.expm1(np.log1p(y).mean())
        case "relative median":
            value = np.quantile(y, 0.5, weights=1 / np.abs(y), method="inverted_cdf")
    return DummyRegressor(strategy="constant", constant=float(value))


def _last_training_value(data: Dataset, fold: Fold, metric: Metric) -> Predictions:
    return _previous_known_value(data, fold, known=fold[0])


def _previous_known_value(data: Dataset, fold: Fold, known: np.ndarray) -> Predictions:
    """For each held-out row, its group's latest known value from before the gap."""
    train, held = fold
    is_regression = data.task == "regression"
    target = np.asarray(data.y, dtype=float) if is_regression else data.class_codes
    rows = pd.DataFrame({"time": data.units.codes, "value": target})
    rows["group"] = 0 if data.groups is None else encode(data.groups)
    by_time = rows.iloc[np.sort(known)].groupby(["time", "group"], as_index=False)[
        "value"
    ]
    values = by_time.mean() if is_regression else by_time.last()
    wanted = (
        rows[["time", "group"]].iloc[held].reset_index(drop=True).sort_values("time")
    )
    wanted["time"] -= data.gap + 1
    found = pd.merge_asof(wanted, values, on="time", by="group")
    guesses = found["value"].set_axis(wanted.index).sort_index()
    # A group with no past gets the mean, or the commonest class.
    if is_regression:
        return given_predictions(
            guesses.fillna(target[train].mean()).to_numpy(), data.classes
        )
    codes = guesses.fillna(np.bincount(target[train]).argmax()).to_numpy(dtype=int)
    return given_predictions(data.classes[codes], data.classes)
