"""One fit of the largest model that serves every size in a grid."""

import contextlib
from abc import abstractmethod
from collections.abc import Callable
from functools import cache

import numpy as np
from sklearn.base import BaseEstimator

from ..._data.arrays import Features
from ..._metrics.metric import Metric
from ..._metrics.predictions import Predictions
from ..family import Family, build
from .base import FoldRows, Shortcut

# From the name of a method to what it returns for the validation rows, at each size.
Outputs = Callable[[str], dict[int, np.ndarray]]


class SizeShortcut(Shortcut):
    """For models whose smaller sizes are the first trees of a larger one."""

    @abstractmethod
    def fit_largest(
        self, model: BaseEstimator, rows: FoldRows, sizes: set[int]
    ) -> Outputs:
        """Fit the model, which has the largest of these sizes."""

    def score_fold(
        self, family: Family, rows: FoldRows, metrics: list[Metric]
    ) -> np.ndarray | None:
        last = family.steps[-1]
        parameter = next(name for name in self.swept if hasattr(last, name))
        sizes = _valid_sizes(family, parameter)
        if len(sizes) < 2:
            return None
        scores = np.full((len(family.sweep), len(metrics)), np.nan)
        largest = build(last, {parameter: max(sizes.values())})
        # Whatever fails here fails again, with its reason, when it is fitted alone.
        with contextlib.suppress(Exception):
            outputs = cache(self.fit_largest(largest, rows, set(sizes.values())))
            for position, size in sizes.items():
                predictions = _AtSize(largest, rows.X_validation, size, outputs)
                scores[position] = [
                    m.score(predictions, rows.y_validation) for m in metrics
                ]
        return scores


class _AtSize(Predictions):
    """The predictions of a model's first trees."""

    def __init__(
        self, model: BaseEstimator, X: Features, size: int, by_size: Outputs
    ) -> None:
        super().__init__(model, X)
        self.size, self.by_size = size, by_size

    def of(self, method: str) -> np.ndarray:
        return self.by_size(method)[self.size]


def _valid_sizes(family: Family, parameter: str) -> dict[int, int]:
    """The size of each setting that has a valid one, by its position."""
    sizes = (params.get(parameter) for params in family.sweep.values())
    return {
        position: int(size)
        for position, size in enumerate(sizes)
        if (type(size) is int or isinstance(size, np.integer)) and size > 0
    }
