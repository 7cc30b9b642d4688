"""A metric, which knows its name, its direction and which rows it can score."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from enum import Enum
from typing import Literal

import numpy as np
from sklearn.base import BaseEstimator

from .._advice import Fix, Refusal
from .._data.arrays import Features, Vector
from .._data.part import TooFewRowsError
from .._data.task import Task
from .._formatting import plain
from .predictions import Predictions

Scorer = Callable[[BaseEstimator, Features, Vector], float]
Constant = Literal[
    "prior",
    "positive",  # the rarest class, for a metric that names no positive one
    "negative",
    "mean",
    "median",
    "midrange",
    "densest half",
    "log mean",
    "relative median",
]


class Domain(Enum):
    """The targets that a metric is defined for, in the words of its refusal."""

    NONZERO = "other than 0"
    ABOVE_MINUS_ONE = "above -1"
    NOT_NEGATIVE = "of 0 or more"
    POSITIVE = "above 0"

    def holds(self, y: np.ndarray) -> np.ndarray:
        """Whether each value is in the domain."""
        match self:
            case Domain.NONZERO:
                return y != 0
            case Domain.ABOVE_MINUS_ONE:
                return y > -1
            case Domain.NOT_NEGATIVE:
                return y >= 0
            case Domain.POSITIVE:
                return y > 0


@dataclass(frozen=True)
class Metric:
    """A way to score. `table.METRICS` describes those that have a name."""

    name: str  # scikit-learn's, without "neg_"
    abbreviation: str = ""
    aliases: tuple[str, ...] = ()
    meaning: str = ""  # for a reader who has not met the metric
    task: Task | None = None  # None for the user's own scorer
    sign: int = 1  # -1 where lower is better
    # The constant guesses among which is the best one for this metric.
    constants: tuple[Constant, ...] = ()
    needs: Literal["two rows", "two values", "every class"] | None = None
    # Whether different models' predictions can be scored together without bias.
    pools_well: bool = True
    # Whether it is made of scores within each class, which the class sizes do not move.
    is_by_class: bool = False
    domain: Domain | None = None
    formula: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    # For where no formula serves. The default is scikit-learn's scorer of that name.
    scorer: Scorer | None = None
    make_scorer: Callable[..., Scorer] | None = None  # one that takes ``pos_label``

    # Settled for each call.
    key: str = "score"  # as the user spelt it, for cv_results_
    own_name: str = ""  # its key in a dict of metrics
    pos_label: object = None
    reason: str = "as requested"

    @property
    def is_custom(self) -> bool:
        """Whether this is the user's own scorer, of which nothing can be assumed."""
        return self.task is None

    @property
    def needs_model(self) -> bool:
        """Whether this scorer of the user's reads more than predictions and probabilities.

        A function may read the model and X. Decision values have each model's own scale.
        """
        text = repr(self.scorer)
        is_plain = text.startswith("make_scorer(") and "decision_function" not in text
        return self.is_custom and not is_plain

    @property
    def label(self) -> str:
        """The name that people read."""
        label = self.abbreviation or self.name.replace("_", " ")
        return label if self.pos_label is None else f"{label} of {self.pos_label!r}"

    @property
    def report_key(self) -> str:
        """Its key in ``report.scores``, which holds natural units: never "neg_"."""
        return self.own_name or self.name

    @property
    def heading(self) -> str:
        """The label with its direction."""
        return f"{self.label}, {'higher' if self.sign > 0 else 'lower'} is better"

    def score(self, predictions: Predictions, y: Vector) -> float:
        """The score with scikit-learn's sign: higher is always better."""
        if self.formula is not None and not self._is_in_float32(predictions):
            y = np.asarray(y, dtype=float if self.task == "regression" else None)
            predicted = predictions.predicted.reshape(y.shape)
            return self.sign * float(self.formula(y, predicted))
        assert self.scorer is not None
        if self.is_custom:
            return float(self.scorer(predictions.model, deepcopy(predictions.X), y))
        return float(self.scorer(predictions, predictions.X, y))

    def _is_in_float32(self, predictions: Predictions) -> bool:
        """Whether scikit-learn may round the errors, in a way that varies by version."""
        return self.task == "regression" and predictions.predicted.dtype == np.float32

    def check_target(self, y: Vector) -> None:
        """Refuse a target for which this metric is not defined."""
        if self.domain is None:
            return
        y = np.asarray(y, dtype=float)
        if len(outside := y[~self.domain.holds(y)]):
            raise Refusal(
                f"{self.label} needs targets {self.domain.value}, but one is {outside[0]:g}.",
                Fix("scoring", "mean_absolute_error"),
            )

    def check_rows(self, y: Vector, n_classes: int, where: str, fix: Fix | str) -> None:
        """Refuse scored rows on which this metric has no meaning."""
        if fault := self.fault(np.asarray(y), n_classes):
            other = "mean_squared_error" if self.task == "regression" else "accuracy"
            raise TooFewRowsError(
                f"Cannot score {self.label}: {where} {fault}.",
                fix,
                Fix("scoring", other, "If that will not do"),
            )

    def fault(self, y: np.ndarray, n_classes: int) -> str:
        """Why this metric has no meaning on these rows, or else an empty text."""
        if self.needs == "two rows" and len(y) == 1:
            return "is one row, where it is just the absolute error"
        if self.needs == "two values" and (y == y[0]).all():
            kind = "value" if self.task == "regression" else "class"
            return f"holds one {kind}, {plain(y[0])!r}"
        if self.needs == "every class" and (n_held := len(np.unique(y))) < n_classes:
            return f"holds only {n_held} of the {n_classes} classes"
        return ""
