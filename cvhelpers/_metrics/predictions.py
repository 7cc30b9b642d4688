"""Stand-ins for a fitted model, to give to scorers."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from .._data.arrays import Features, Vector, take
from .._formatting import listed

_METHODS = ("predict", "predict_proba", "decision_function")


class Predictions:
    """A fitted model with one X. It predicts once, for all metrics and intervals."""

    def __init__(self, model: BaseEstimator, X: Features) -> None:
        self.model, self.X = model, X
        self.outputs: dict[str, np.ndarray] = {}

    def of(self, method: str) -> np.ndarray:
        """What the model's method returns for X."""
        if method not in self.outputs:
            # A copy, since a step may change its input in place.
            output = getattr(self.model, method)(deepcopy(self.X))
            self.outputs[method] = np.asarray(output)
        return self.outputs[method]

    @property
    def predicted(self) -> np.ndarray:
        """The predicted number or class of each row."""
        return self.of("predict").ravel()

    def take(self, rows: np.ndarray) -> "Predictions":
        """The predictions for some of the rows."""
        some = Predictions(self.model, take(self.X, rows))
        some.outputs = {method: output[rows] for method, output in self.outputs.items()}
        return some

    def __getattr__(self, name: str) -> Callable[[Features], np.ndarray]:
        """Pass for the model, so that scikit-learn's scorers read the stored outputs."""
        attribute = getattr(self.model, name)
        if name not in _METHODS:
            return attribute

        def stored(X: Features) -> np.ndarray:
            return self.of(name)

        stored.__name__ = name  # Scorers tell the methods apart by name.
        return stored


def require_known_labels(model: BaseEstimator, y: Vector) -> None:
    """Refuse labels that a classifier never saw, which would all count as mistakes."""
    classes = np.asarray(getattr(model, "classes_", [])).tolist()
    if classes and (
        unseen := [label for label in pd.unique(y) if label not in classes]
    ):
        raise ValueError(
            f"y holds {listed(unseen)}, which the model never saw: it knows "
            f"{listed(classes)}. Spell the labels as in the training rows, or leave out "
            "the rows of a new class."
        )


def given_predictions(predicted: np.ndarray, classes: np.ndarray) -> Predictions:
    """Predictions that no model made. ``classes`` is empty for regression."""
    return Predictions(_ClassEcho(classes) if len(classes) else _Echo(), predicted)


class _Echo(BaseEstimator):
    """Predicts whatever it is given as X."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X


class _ClassEcho(ClassifierMixin, _Echo):
    def __init__(self, classes: np.ndarray) -> None:
        self.classes = self.classes_ = classes

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return (X[:, None] == self.classes_).astype(float)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        values = 2 * self.predict_proba(X) - 1
        return values[:, 1] if len(self.classes_) == 2 else values
