"""Join several models' predictions, each for its own rows, as if one had made them."""

from collections.abc import Callable

import numpy as np
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from .formulas import for_all_classes
from .predictions import Predictions


def pooled(parts: list[Predictions], classes: np.ndarray) -> Predictions:
    """The predictions end to end. ``classes`` is empty for regression."""
    pool = _ClassPool(parts, classes) if len(classes) else _Pool(parts)
    return Predictions(pool, np.arange(sum(part.X.shape[0] for part in parts)))


def _all_have(*methods: str) -> Callable[["_Pool"], bool]:
    return lambda pool: all(
        any(hasattr(part.model, method) for method in methods) for part in pool.parts
    )


class _Pool(BaseEstimator):
    """Takes positions in the pooled rows as X."""

    def __init__(self, parts: list[Predictions]) -> None:
        self.parts = parts

    def predict(self, X: np.ndarray) -> np.ndarray:
        return np.concatenate([part.predicted for part in self.parts])[X]


class _ClassPool(ClassifierMixin, _Pool):
    def __init__(self, parts: list[Predictions], classes: np.ndarray) -> None:
        self.parts = parts
        self.classes = self.classes_ = classes

    @available_if(_all_have("predict_proba"))
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._scores()[X]

    @available_if(_all_have("predict_proba", "decision_function"))
    def decision_function(self, X: np.ndarray) -> np.ndarray:
        scores = self._scores()[X]
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def _scores(self) -> np.ndarray:
        return np.concatenate(
            [
                for_all_classes(_from_0_to_1(part), part.model.classes_, self.classes_)
                for part in self.parts
            ]
        )


def _from_0_to_1(part: Predictions) -> np.ndarray:
    """Probabilities, or else decision values on their scale, to rank rows across models."""
    if hasattr(part.model, "predict_proba"):
        return part.of("predict_proba")
    values = part.of("decision_function")
    if values.ndim == 1:
        values = np.column_stack([np.zeros(len(values)), values])
    return special.softmax(values, axis=1)
