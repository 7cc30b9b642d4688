"""Score the same held-out predictions by several metrics."""

import numpy as np

from .._metrics.metric import Metric
from .._metrics.scoring import for_target
from .._metrics.table import METRICS
from .._splitting.dataset import Dataset
from .estimate import Estimate, without_interval
from .held_out import HeldOut

_FOR_NUMBERS = ["root_mean_squared_error", "mean_absolute_error", "r2"]
_FOR_CLASSES = ["accuracy", "balanced_accuracy"]
_FOR_TWO_CLASSES = ["precision", "recall", "specificity", "f1"]
_FOR_RANKINGS = ["roc_auc", "average_precision"]
_FOR_PROBABILITIES = ["log_loss", "brier_score"]

Scored = tuple[Metric, Estimate]


def score_all(
    held_out: HeldOut,
    train: Dataset,
    metrics: list[Metric],
    pos_label: object,
    random_state: int | None,
) -> dict[str, Scored]:
    """The search's metrics, the deciding one first, then the usual ones for the task."""
    deciding, *others = metrics
    scores = {
        deciding.report_key: (deciding, held_out.estimate(deciding, random_state))
    }
    for metric in others:
        scores[metric.report_key] = metric, _score(held_out, metric, random_state)
    for name in _usual_names(held_out):
        if name not in scores:
            metric = for_target(
                METRICS[name], train.y, train.classes, train.class_sizes, pos_label
            )
            score = _score(held_out, metric, random_state)
            if not np.isnan(score.value):
                scores[name] = metric, score
    return scores


def _score(held_out: HeldOut, metric: Metric, random_state: int | None) -> Estimate:
    """A further metric that has no meaning on these rows must not lose the whole run."""
    y = np.asarray(held_out.rows.y)
    if fault := metric.fault(y, len(held_out.data.classes)):
        return without_interval(metric, np.nan, f"no score: the scored set {fault}")
    try:
        metric.check_target(y)
        return held_out.estimate(metric, random_state)
    except ValueError as error:
        return without_interval(metric, np.nan, f"no score: {error}")


def _usual_names(held_out: HeldOut) -> list[str]:
    data, model = held_out.data, held_out.predictions.model
    if data.task == "regression":
        # An error has a share of the true value only where that is above zero.
        is_positive = np.min(np.asarray(data.y)) > 0
        return [
            *_FOR_NUMBERS,
            *(["mean_absolute_percentage_error"] if is_positive else []),
        ]
    names = list(_FOR_CLASSES)
    has_probabilities = hasattr(model, "predict_proba")
    if len(data.classes) > 2:
        names.append("f1_macro")
    else:
        names += _FOR_TWO_CLASSES
        if has_probabilities or hasattr(model, "decision_function"):
            names += _FOR_RANKINGS
    if has_probabilities:
        names += _FOR_PROBABILITIES
    return names
