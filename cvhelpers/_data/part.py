"""Check the user's rows once, and hold them together."""

import os

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .._advice import Fix, Refusal, in_python
from .arrays import Features, Vector, as_rows, for_estimators, spelt_alike
from .times import as_time


class TooFewRowsError(Refusal):
    """The rows cannot fill a split, or give a metric its meaning."""


class Part:
    """Some rows of a data set: the training, validation or test set.

    `holdout` makes these. Make one yourself to `evaluate` a model on a test set
    that was set aside elsewhere.

    Parameters
    ----------
    X : array, DataFrame, sparse matrix or sequence of texts
        The features, one row per observation.
    y : one value per row
        The target.
    groups : one value per row, optional
        The subject that each row belongs to.
    time : one value per row, optional
        When each row was recorded: numbers, dates, or dates as text.

    Attributes
    ----------
    rows : ndarray
        Positions of these rows in the data that was split.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
    ) -> None:
        index = _shared_index(X=X, y=y, groups=groups, time=time)
        self.X = _as_features(X)
        self.rows = np.arange(self.X.shape[0])

        def checked(name: str, given: ArrayLike | None) -> Vector:
            values = _CONVERTERS[name](_one_per_row(name, given, len(self.rows)))
            is_new_series = isinstance(values, pd.Series) and not hasattr(given, "iloc")
            if is_new_series and index is not None:
                # A made-up index could later be mistaken for a reordered one.
                return pd.Series(values).set_axis(index)
            return values

        self.y = checked("y", y)
        self.groups = None if groups is None else checked("groups", groups)
        self.time = None if time is None else checked("time", time)

    @property
    def are_rows_independent(self) -> bool:
        """Whether the user has said so, with ``groups=range(len(X))``."""
        return self.groups is not None and np.array_equal(self.groups, self.rows)

    @property
    def features(self) -> Features:
        """``X`` as it is passed to estimators."""
        return for_estimators(self.X)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"Part({len(self):,} rows)"


def _as_features(X: ArrayLike) -> Features:
    if isinstance(X, str | os.PathLike):
        raise ValueError("X is a file name. Read the file with read_table first.")
    features = as_rows(X)
    if features.ndim == 0 or features.shape[0] == 0:
        raise ValueError("X has no rows. Pass a table with a row per observation.")
    return features


def _one_per_row(name: str, given: ArrayLike | None, n_rows: int) -> Vector:
    if given is None or isinstance(given, str):
        raise ValueError(
            f"{name} should be one value per row, but got {given!r}. "
            "Pass the column itself, for example table.pop('column name')."
        )
    values = as_rows(given)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values.iloc[:, 0] if hasattr(values, "iloc") else values[:, 0]
    if values.shape != (n_rows,):
        raise ValueError(
            f"X has {n_rows:,} rows but {name} has shape {values.shape}. "
            f"Pass one value of {name} per row."
        )
    _refuse_rows(name, "missing", pd.isna(values))
    if values.dtype == object:
        inferred = pd.Series(values).infer_objects()
        if inferred.dtype.kind in "biufM":
            values = inferred if hasattr(values, "iloc") else inferred.to_numpy()
    if values.dtype.kind == "f":
        _refuse_rows(name, "infinite", np.isinf(values))
    return values


def _refuse_rows(name: str, fault: str, is_faulty: Vector) -> None:
    if is_faulty.any():
        rows = np.flatnonzero(is_faulty)
        raise ValueError(
            f"{name} is {fault} in {len(rows):,} of {len(is_faulty):,} rows, first at "
            f"position {rows[0]}. Drop those rows or fill them in."
        )


def _as_target(y: Vector) -> Vector:
    if y.dtype.kind != "O":
        return y
    held = pd.api.types.infer_dtype(np.asarray(y))
    if held.startswith("mixed"):
        raise ValueError("y mixes text with other values. Use y.astype(str).")
    if held == "interval":  # from pd.cut; scikit-learn takes them only as text
        return pd.Series(y).astype("category").cat.rename_categories(str)
    if held == "decimal":  # from a database
        return y.astype(float)
    return y


def _as_groups(groups: Vector) -> Vector:
    if groups.dtype.kind == "O" and (alike := spelt_alike(pd.unique(groups))):
        one, other, *_ = alike
        merged = "pass pd.Series(groups).astype(str).str.strip().str.lower()"
        raise Refusal(
            f"The groups hold both {one!r} and {other!r}.",
            Fix("spelling", when="If they are one subject", python=merged),
            in_python("pass pd.Series(groups).factorize()[0]", "If they are two"),
        )
    return groups


_CONVERTERS = {"y": _as_target, "groups": _as_groups, "time": as_time}


def _shared_index(**inputs: object) -> pd.Index | None:
    """The first pandas index among the inputs, if none is another one reordered."""
    indexes = [
        (name, values.index)
        for name, values in inputs.items()
        if isinstance(values, pd.DataFrame | pd.Series)
    ]
    for position, (name, index) in enumerate(indexes):
        for other_name, other in indexes[:position]:
            if len(index) != len(other) or index.equals(other):
                continue
            if index.isin(other).all() and other.isin(index).all():
                raise ValueError(
                    f"{other_name} and {name} have the same index labels in different "
                    "orders, and rows are matched by position. Align them first: "
                    f"{name} = {name}.loc[{other_name}.index]."
                )
    return indexes[0][1] if indexes else None
