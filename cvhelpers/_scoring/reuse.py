"""Remember which models each test set has scored, for as long as Python runs.

A test set is known by its values and a model by its predictions, so that both are
recognized when a notebook's cell is run again.
"""

import warnings
from collections import deque
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.dummy import DummyClassifier, DummyRegressor

from .._data.arrays import Features, take
from .._data.part import Part
from .._metrics.predictions import Predictions

_ROWS_COMPARED, _COLUMNS_COMPARED = 30, 50
_MOST_REMEMBERED = 1000


@dataclass
class _TestSet:
    target: int
    columns: set[int]
    # For each model, a digest of what each of its methods returned.
    models: list[dict[str, int]] = field(default_factory=list)


TEST_SETS: deque[_TestSet] = deque(maxlen=_MOST_REMEMBERED)


def record_use(test: Part, predictions: Predictions, stacklevel: int) -> int:
    """Warn if the test set has scored another model; return how many it has scored."""
    models = _look_up(test).models
    if isinstance(predictions.model, DummyClassifier | DummyRegressor):
        return max(1, len(models))
    predictions.of("predict")  # Every model then has one output to be compared by.
    outputs = {
        method: _digest(output) for method, output in predictions.outputs.items()
    }
    for known in models:
        if all(
            known.get(method, digest) == digest for method, digest in outputs.items()
        ):
            known.update(outputs)
            return len(models)
    if models:
        warnings.warn(
            "This test set has already scored a different model. Choosing between "
            "models by their test scores makes the winner's score too good. Compare "
            "them by cross-validation on the training set.",
            stacklevel=stacklevel + 1,
        )
    models.append(outputs)
    return len(models)


def _look_up(test: Part) -> _TestSet:
    """The same targets with one same column are the same rows, with other features."""
    this = _TestSet(_digest(np.asarray(test.y)), _column_digests(test.X))
    for known in TEST_SETS:
        if known.target == this.target and known.columns & this.columns:
            return known
    TEST_SETS.append(this)
    return this


def _column_digests(X: Features) -> set[int]:
    first = take(X, np.arange(min(X.shape[0], _ROWS_COMPARED)))
    if sparse.issparse(first):
        return {_digest(np.asarray(first.data))}
    if not isinstance(first, pd.DataFrame):
        first = pd.DataFrame(np.reshape(np.asarray(first), (len(first), -1)))
    columns = first.iloc[:, :_COLUMNS_COMPARED].to_numpy(dtype=object).T
    texts = [list(map(repr, column)) for column in columns]
    # A constant column could be the same in two different tables.
    varied = [text for text in texts if len(set(text)) > 1] or texts
    return {hash(tuple(text)) for text in varied}


def _digest(values: np.ndarray) -> int:
    if values.dtype.kind in "biuf":
        # A parallel forest sums its trees in any order, which moves the last digits.
        values = values.astype(np.float32)
    return hash(pd.util.hash_array(values.ravel()).tobytes())
