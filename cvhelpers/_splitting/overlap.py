"""Count the rows of a test set, made elsewhere, that are also training rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from .._data.arrays import Features, encode, take
from .._data.part import Part
from .copies import find_copies
from .dataset import Dataset
from .identical import number_features, number_rows

# A few shared rows may be true repeats, which barely move the score.
FEW_SHARED = 0.1
_TOO_UNLIKELY = 1e-6


class Overlap(NamedTuple):
    """Test rows that are also training rows."""

    n_rows: int = 0
    is_certain: bool = False  # Otherwise they only look like copies.


def find_overlap(train: Dataset, test: Part) -> Overlap:
    """By the copy rule, so that repeats which chance explains do not count."""
    if (
        test.are_rows_independent
        or (X := _stacked(train.features, test.features)) is None
    ):
        return Overlap()
    y = encode(
        np.concatenate([np.asarray(part.y, dtype=object) for part in (train, test)])
    )
    rows = number_rows([number_features(Part(X, y)), y])
    ours, theirs = rows[: len(train)], rows[len(train) :]
    is_shared = np.isin(theirs, ours)
    if not (n_shared := int(is_shared.sum())):
        return Overlap()
    # A new row would repeat a training row about as often as these repeat each other.
    chance = max(FEW_SHARED, np.mean(np.bincount(ours)[ours] > 1))
    if special.bdtrc(n_shared - 1, len(test), chance) < _TOO_UNLIKELY:
        return Overlap(n_shared, is_certain=True)

    is_kept = np.ones(len(rows), dtype=bool)
    # Oversampled training rows are no overlap.
    if train.units.kind == "sets of copies":
        is_kept[: len(train)] = ~pd.Index(ours).duplicated()
    kept = np.flatnonzero(is_kept)
    copies = find_copies(Part(take(X, kept), y[kept]), train.task, must_be_sure=True)
    if copies is None:
        return Overlap()
    is_copy = np.isin(copies[-len(test) :], copies[: -len(test)])
    return Overlap(int(np.sum(is_shared & is_copy)))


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
