"""The scored rows that every interval method starts from."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..._data.arrays import encode
from ..._metrics.predictions import Predictions

Bounds = tuple[float, float]

FEWEST_UNITS = 5
FEWEST_OF_A_CLASS = 5
ZERO = 1e-15  # anything smaller is rounding error


class NoInterval(Exception):
    """No honest interval can be given, for the reason in the message."""


def require(count: int, fewest: int, what: str) -> None:
    """Give no interval when there are too few of something."""
    if count < fewest:
        raise NoInterval(f"too few {what}, {count} where {fewest} are needed")


@dataclass(frozen=True)
class Sample:
    """A model's predictions beside the truth, with each row's independent unit."""

    predictions: Predictions
    y: np.ndarray
    units: np.ndarray
    pos_label: object
    confidence: float
    random_state: int | None
    # The variance of the score, as a multiple of what independent units would give.
    inflation: float = 1.0

    @property
    def predicted(self) -> np.ndarray:
        """The predicted number or class of each row."""
        return self.predictions.predicted

    @property
    def quantile(self) -> float:
        """The quantile of the interval's high end: 0.975 for 95%."""
        return (1 + self.confidence) / 2

    def scores_for(self, label: object) -> np.ndarray:
        """What ranks the rows for one of two classes, as scikit-learn's scorers read it."""
        position = self.predictions.model.classes_.tolist().index(label)
        if hasattr(self.predictions.model, "decision_function"):
            scores = self.predictions.of("decision_function").ravel()
            return scores if position else -scores
        return self.predictions.of("predict_proba")[:, position]

    def design_effect(
        self, influence: np.ndarray, units: np.ndarray
    ) -> tuple[float, float]:
        """How many rows are worth one independent row, and the critical value.

        ``influence`` is how far each row pulls the score from its mean.
        """
        effect, critical = self._effect_of_units(influence, units)
        return self.inflation * effect, critical

    def _effect_of_units(
        self, influence: np.ndarray, units: np.ndarray
    ) -> tuple[float, float]:
        sizes = np.bincount(units)
        if sizes.max() == 1:
            return 1.0, special.ndtri(self.quantile)
        n_units = int(np.count_nonzero(sizes))
        require(n_units, FEWEST_UNITS, "groups or blocks with rows that count")
        if np.abs(influence).max() < ZERO:
            # With no errors to learn from, assume that a unit's rows move as one.
            return (sizes**2).sum() / sizes.sum(), special.ndtri(self.quantile)
        between = (np.bincount(units, influence) ** 2).sum() * n_units / (n_units - 1)
        effect = np.clip(between / (influence**2).sum(), 1, sizes.max())
        return effect, special.stdtrit(n_units - 1, self.quantile)

    def require_each_class(self) -> None:
        """Give no interval when a class has too few rows or units."""
        classes = encode(self.y)
        sizes = np.bincount(classes)
        require(sizes.min(), FEWEST_OF_A_CLASS, "rows of the rarest class")
        pairs = np.unique(self.units * len(sizes) + classes)
        n_units = np.bincount(pairs % len(sizes)).min()
        require(n_units, FEWEST_UNITS, "groups or blocks with the rarest class")
