"""What a shortcut must do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ..._data.arrays import Features, Vector
from ..._metrics.metric import Metric
from ..._splitting.given_folds import Folds
from ..family import Family


@dataclass
class FoldRows:
    """The two sides of one fold. A shortcut must not change them."""

    X_train: Features
    y_train: Vector
    X_validation: Features
    y_validation: Vector


class Shortcut(ABC):
    """Scores a family's settings together, with ``GridSearchCV``'s results.

    Where it cannot match them it gives NaN, and the search fits that setting in the
    ordinary way. So an invalid setting fails with scikit-learn's own reason.
    """

    estimators: tuple[type, ...] = ()
    swept: tuple[str, ...]  # the parameters of the last step that share one fit

    def serves(self, kind: type) -> bool:
        """Whether it is made for this class of last step. A subclass may differ."""
        return kind in self.estimators

    def accepts(self, family: Family, metrics: list[Metric]) -> bool:
        """Whether it can serve the last step's other parameters, and these metrics."""
        return True

    @abstractmethod
    def score_fold(
        self, family: Family, rows: FoldRows, metrics: list[Metric]
    ) -> np.ndarray | None:
        """Scores by (setting, metric), on rows that have passed the leading steps."""

    def score_all_folds(
        self,
        family: Family,
        X: Features,
        y: Vector,
        folds: Folds,
        metrics: list[Metric],
    ) -> np.ndarray | None:
        """Scores by (fold, setting, metric), if the folds can share work too."""
        return None
