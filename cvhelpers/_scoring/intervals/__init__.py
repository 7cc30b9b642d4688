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

# By the metric's name: the function, and its name in a sentence.
METHODS: dict[str, tuple[Callable[[Sample], Bounds], str]] = {
    "accuracy": (wilson.accuracy, "Wilson's method"),
    "precision": (wilson.precision, "Wilson's method"),
    "recall": (wilson.recall, "Wilson's method"),
    "specificity": (wilson.specificity, "Wilson's method"),
    "f1": (wilson.f1, "Wilson's method on the Jaccard index"),
    "balanced_accuracy": (wilson.balanced_accuracy, "Wilson's method for each class"),
    "roc_auc": (delong.auc, "DeLong's method on the logit scale"),
    "average_precision": (delta.average_precision, _DELTA),
    "f1_macro": (delta.macro_f1, _DELTA),
    "mean_squared_error": (bootstrap.mse, _BOOTSTRAP),
    "root_mean_squared_error": (bootstrap.rmse, _BOOTSTRAP),
    "mean_absolute_error": (bootstrap.mae, _BOOTSTRAP),
    "mean_absolute_percentage_error": (bootstrap.mape, _BOOTSTRAP),
    "r2": (bootstrap.r2, _BOOTSTRAP),
    "log_loss": (bootstrap.log_loss, _BOOTSTRAP),
    "brier_score": (bootstrap.brier_score, _BOOTSTRAP),
}


def has_method(metric: Metric) -> bool:
    """A scorer of the user's may share a known metric's name, but not its interval."""
    return not metric.is_custom and metric.name in METHODS


def interval(
    metric: Metric,
    predictions: Predictions,
    data: Dataset,
    confidence: float,
    random_state: int | None,
    inflation: float = 1.0,
) -> tuple[float, float, str]:
    """The low and high ends, and the name of the method."""
    if not has_method(metric):
        what = "your own scorer" if metric.is_custom else metric.label
        raise NoInterval(f"there is no tested method for {what}")
    kind = data.units.kind
    require(len(data), _FEWEST_ROWS, "rows")
    require(len(data.units), FEWEST_UNITS, kind)
    method, name = METHODS[metric.name]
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
