"""Confidence intervals for a test score, from one set of predictions.

Rows that share a unit (a group, a block of time, a set of copies) count together.
"""

from collections.abc import Callable

import numpy as np

from ..._metrics.metric import Metric
from ..._metrics.predictions import Predictions
from ..._splitting.dataset import Dataset
from ..._splitting.periods import cut_in_time
from . import bootstrap, delong, delta, wilson
from .sample import FEWEST_UNITS, Bounds, NoInterval, Sample, require

_FEWEST_ROWS = 10
_DELTA = "Wilson's method with a delta-method variance"
_BOOTSTRAP = "a studentized bootstrap"

# By `Metric.interval`: the function, and its name in a sentence.
METHODS: dict[str, tuple[Callable[[Sample], Bounds], str]] = {
    "wilson": (wilson.accuracy, "Wilson's method"),
    "wilson on predicted positives": (wilson.precision, "Wilson's method"),
    "wilson on positives": (wilson.recall, "Wilson's method"),
    "wilson on negatives": (wilson.specificity, "Wilson's method"),
    "wilson on jaccard": (wilson.f1, "Wilson's method on the Jaccard index"),
    "wilson per class": (wilson.balanced_accuracy, "Wilson's method for each class"),
    "delong": (delong.auc, "DeLong's method on the logit scale"),
    "delta average precision": (delta.average_precision, _DELTA),
    "delta macro f1": (delta.macro_f1, _DELTA),
    "bootstrap mse": (bootstrap.mse, _BOOTSTRAP),
    "bootstrap rmse": (bootstrap.rmse, _BOOTSTRAP),
    "bootstrap mae": (bootstrap.mae, _BOOTSTRAP),
    "bootstrap mape": (bootstrap.mape, _BOOTSTRAP),
    "bootstrap r2": (bootstrap.r2, _BOOTSTRAP),
    "bootstrap log loss": (bootstrap.log_loss, _BOOTSTRAP),
    "bootstrap brier": (bootstrap.brier_score, _BOOTSTRAP),
}


def interval(
    metric: Metric,
    predictions: Predictions,
    data: Dataset,
    confidence: float,
    random_state: int | None,
    inflation: float = 1.0,
) -> tuple[float, float, str]:
    """The low and high ends, and the name of the method."""
    if metric.interval is None:
        what = "your own scorer" if metric.is_custom else metric.label
        raise NoInterval(f"there is no tested method for {what}")
    kind = data.units.kind
    require(len(data), _FEWEST_ROWS, "rows")
    require(len(data.units), FEWEST_UNITS, kind)
    method, name = METHODS[metric.interval]
    if kind == "times":
        name += " over blocks of time"
    elif kind != "rows":
        name += f" over {kind}"
    y, units = np.asarray(data.y), independent_units(data)
    low, high = method(
        Sample(
            predictions, y, units, metric.pos_label, confidence, random_state, inflation
        )
    )
    return float(low), float(high), name


def independent_units(data: Dataset) -> np.ndarray:
    """Number each row's unit. Neighbouring times are alike, so they form a few long blocks."""
    if data.units.kind != "times":
        return data.units.codes
    n_blocks = min(max(FEWEST_UNITS, round(len(data) ** (1 / 3))), len(data.units))
    return cut_in_time(data.units.codes, len(data) * np.arange(1, n_blocks) / n_blocks)
