"""Say whether the target holds classes or a quantity."""

from typing import Literal

import numpy as np
import pandas as pd

from .._advice import Fix, Refusal, in_python
from .._formatting import plain
from .arrays import Vector, fractions

Task = Literal["classification", "regression"]
MOST_INTEGER_CLASSES = 10
CONVERT_TARGET = Fix(
    "numbers", when="If it is a quantity", python="convert y to numbers"
)


def infer_task(y: Vector) -> Task:
    """Labels and a few whole numbers are classes; other numbers are a quantity."""
    values = np.asarray(y)
    if values.dtype.kind not in "iuf":
        return "classification"
    if len(fractions(values)):
        return "regression"
    if y.dtype == "category" or len(pd.unique(values)) <= MOST_INTEGER_CLASSES:
        return "classification"
    return "regression"


def check_task(y: Vector, task: Task) -> None:
    """Refuse a target that does not suit the task."""
    values = np.asarray(y)
    if task not in ("classification", "regression"):
        raise ValueError(f"task={task!r}: use 'classification' or 'regression'.")
    if values.dtype.kind in "mM":
        raise Refusal("The target holds dates or durations.", CONVERT_TARGET)
    if task == "regression" and values.dtype.kind not in "biuf":
        raise Refusal(
            f"Regression needs numbers, but the target holds {plain(values[0])!r}.",
            CONVERT_TARGET,
            Fix(
                "kind",
                "classification",
                "If not",
                "use classifiers and a metric for classes",
            ),
        )
    if task == "classification" and len(continuous := fractions(values)):
        raise Refusal(
            f"Classification needs classes, but the target is continuous ({continuous[0]:g}).",
            Fix("kind", "regression", python="use regressors and a metric for numbers"),
            in_python("or turn y into labels with y.astype(str)"),
        )
