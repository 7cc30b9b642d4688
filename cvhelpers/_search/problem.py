"""Decide the task and the metrics. Every later step is given the answers."""

from dataclasses import replace

import numpy as np

from .._advice import Fix
from .._data.part import Part
from .._data.task import Task
from .._metrics.metric import Metric
from .._metrics.scoring import default_metric, for_target
from .._splitting.dataset import Dataset, Role
from .._splitting.given_folds import Folds


def with_task(
    part: Part,
    models_task: Task | None,
    requested: list[Metric],
    task: Task | None = None,
    role: Role = "all",
    gap: int = 0,
) -> Dataset:
    """Take the task from ``task`` or the models, else the metric, else the target."""
    if task and models_task and task != models_task:
        raise ValueError(f"task={task!r}, but the candidates are for {models_task}.")
    metrics_task = next((metric.task for metric in requested if metric.task), None)
    return Dataset(part, task or models_task or metrics_task, role, gap)


def choose_metrics(
    requested: list[Metric], train: Dataset, folds: Folds, pos_label: object
) -> list[Metric]:
    """The requested metrics or else the default one, ready for this training set."""
    metrics = requested or [default_metric(train.class_sizes, _obstacle(train, folds))]
    if not requested and train.time is not None and len(train.classes):
        # Any period may lack a rare class. As in scikit-learn, balanced accuracy is then
        # the mean over the classes that it has.
        metrics = [replace(metrics[0], needs=None)]
    return [
        for_target(m, train.y, train.classes, train.class_sizes, pos_label)
        for m in metrics
    ]


def check_folds(metrics: list[Metric], train: Dataset, folds: Folds) -> None:
    """Refuse folds on which a metric has no meaning."""
    fix: Fix | str = "Use fewer folds."
    if len(train.classes) and 1 < train.class_sizes.min() < len(folds):
        fix = Fix("cv", int(train.class_sizes.min()))
    y = np.asarray(train.y)
    metrics = [metric for metric in metrics if metric.needs]
    for number, (_, rows) in enumerate(folds, start=1):
        for metric in metrics:
            metric.check_rows(
                y[rows], len(train.classes), f"validation fold {number}", fix
            )


def _obstacle(train: Dataset, folds: Folds) -> str:
    """A kind of fold that rules the usual default metric out, if there is one."""
    if any(len(validation) == 1 for _, validation in folds):
        return "a fold of one row"
    if folds and train.time is not None and len(train.classes):
        latest = train.class_codes[folds[-1][1]]
        if np.ptp(latest) == 0:
            return "the latest period, with one class,"
    return ""
