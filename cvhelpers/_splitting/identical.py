"""Number rows by their values, so that identical rows share a number."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from scipy import sparse

from .._data.arrays import Features, encode
from .._data.columns import Column, columns_of
from .._data.part import Part

_MOST_SPARSE_COLUMNS = 200  # to be taken one at a time


def number_features(data: Part) -> np.ndarray:
    """Equal numbers for rows with identical features, IDs aside."""
    if sparse.issparse(data.X):
        return encode(_random_sums(data.X))
    columns = encoded_features(data)
    first = next(columns, np.arange(len(data)))
    return (
        first if first.max() + 1 == len(data) else number_rows(chain([first], columns))
    )


def number_rows(columns: Iterable[np.ndarray]) -> np.ndarray:
    """Equal numbers for rows that have equal codes in every column."""
    sets = next(columns := iter(columns))
    for codes in columns:
        sets = encode(sets * (codes.max() + 1) + codes)
        if sets.max() + 1 == len(sets):
            break
    return sets


def encoded_features(data: Part) -> Iterator[np.ndarray]:
    """The codes of each column. A wide sparse matrix counts as one column."""
    if sparse.issparse(data.X) and data.X.shape[1] > _MOST_SPARSE_COLUMNS:
        yield encode(_random_sums(data.X))
    elif sparse.issparse(data.X):
        for column in sparse.csr_matrix(data.X.T):
            yield encode(column.toarray().ravel())
    elif data.X.ndim > 2:
        yield from map(encode, np.reshape(data.X, (len(data), -1)).T)
    else:
        for column in columns_of(data):
            if not _is_row_label(column, data):
                yield np.where(column.codes < 0, len(column.levels), column.codes)


def _is_row_label(column: Column, data: Part) -> bool:
    """Whether the column tells even copies apart, as a row number does."""
    if column.has_fractions or len(column.levels) < len(column.values):
        return False
    if column.kind == "id":
        return True
    # A shuffled row number looks like a rank, and a name like a comment. Rows that agree
    # in all else are copies only if a measurement rules chance out.
    could_be_one = column.kind == "text" or (
        column.kind == "number" and np.ptp(column.numbers) < 2 * len(column.values)
    )
    return could_be_one and any(other.has_fractions for other in columns_of(data))


def _random_sums(X: Features) -> np.ndarray:
    """Each sparse row as one number, which only identical rows share."""
    X = sparse.csr_array(X, dtype=float).sorted_indices()
    X.data = np.nan_to_num(X.data, nan=np.pi)
    return X @ np.random.default_rng(0).random(X.shape[1])
