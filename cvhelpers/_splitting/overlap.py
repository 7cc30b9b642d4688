"""Count the rows of a test set, made elsewhere, that are also training rows."""

import numpy as np
import pandas as pd
from scipy import sparse

from .._data.arrays import Features, encode, take
from .._data.part import Part
from .copies import find_copies
from .dataset import Dataset
from .identical import number_features, number_rows

_TOO_UNLIKELY = 1e-6


def count_training_rows(train: Dataset, test: Part) -> int:
    """By the copy rule, so that repeats which chance explains do not count."""
    if (X := _stacked(train.features, test.features)) is None:
        return 0
    y = encode(
        np.concatenate([np.asarray(part.y, dtype=object) for part in (train, test)])
    )
    rows = number_rows([number_features(Part(X, y)), y])
    ours, theirs = rows[: len(train)], rows[len(train) :]
    is_shared = np.isin(theirs, ours)
    if not is_shared.any():
        return 0
    # A new row would repeat a training row about as often as these repeat each other.
    chance = np.mean(np.bincount(ours)[ours] > 1)
    if is_shared.all() and chance ** len(test) < _TOO_UNLIKELY:
        return len(test)

    is_kept = np.ones(len(rows), dtype=bool)
    if (
        train.units.kind == "sets of copies"
    ):  # Oversampled training rows are no overlap.
        is_kept[: len(train)] = ~pd.Index(ours).duplicated()
    kept = np.flatnonzero(is_kept)
    copies = find_copies(Part(take(X, kept), y[kept]), train.task)
    if copies is None:
        return 0
    return int(np.sum(is_shared & np.isin(copies[-len(test) :], copies[: -len(test)])))


def _stacked(one: Features, other: Features) -> Features | None:
    """Both tables as one, in the columns that they share, if there are any."""
    if isinstance(one, pd.DataFrame) and isinstance(other, pd.DataFrame):
        one, other = (X.loc[:, ~X.columns.duplicated()] for X in (one, other))
        both = pd.concat([one, other], join="inner", ignore_index=True)
        return None if both.empty else both
    if one.shape[1:] != other.shape[1:]:
        return None
    if sparse.issparse(one) or sparse.issparse(other):
        return sparse.vstack([*map(sparse.csr_array, (one, other))], format="csr")
    return np.concatenate([one, other])
