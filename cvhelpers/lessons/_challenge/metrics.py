"""The two metrics of the challenge, each as a weighted mean of absolute errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Metric:
    """A score is ``perfect + sign * error``."""

    name: str
    scoring: str
    perfect: int
    sign: int
    decimals: int
    is_for_classes: bool

    def weights(self, truth: ArrayLike) -> np.ndarray:
        """Each row's share of the error. Classes count equally, however rare."""
        truth = np.asarray(truth)
        if not self.is_for_classes:
            return np.full(len(truth), 1 / len(truth))
        return 0.5 / np.bincount(truth)[truth]

    def error(self, truth: ArrayLike, predictions: ArrayLike) -> float:
        """How far the predictions are from the truth. 0 is perfect."""
        return float(self.weights(truth) @ abs(np.subtract(predictions, truth)))

    def error_of(self, score: float) -> float:
        """The error that a score stands for."""
        return self.sign * (score - self.perfect)

    def score_of(self, error: float) -> float:
        """The score that an error stands for."""
        return self.perfect + self.sign * error

    def shown(self, error: float) -> str:
        """An error's score, as text."""
        return f"{self.score_of(error):.{self.decimals}f}"


MAE = Metric("MAE", "neg_mean_absolute_error", 0, 1, 2, False)
BALANCED_ACCURACY = Metric("balanced accuracy", "balanced_accuracy", 1, -1, 3, True)
