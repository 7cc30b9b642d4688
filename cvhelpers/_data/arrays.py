"""Operations that work alike on every kind of X and y."""

from collections.abc import Hashable
from typing import TypeAlias

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

Vector: TypeAlias = np.ndarray | pd.Series
Features: TypeAlias = Vector | pd.DataFrame | sparse.csr_array | sparse.csr_matrix


def as_rows(values: ArrayLike) -> Features:
    """The values in a form whose rows can be taken by position."""
    if sparse.issparse(values):
        return values.tocsr()  # type: ignore[union-attr]
    if isinstance(values, pd.DataFrame | pd.Series):
        return values
    if isinstance(values, pd.MultiIndex):
        values = values.to_flat_index()
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(values)
    if not isinstance(values, np.ndarray) and nw.dependencies.is_into_dataframe(values):
        # Column by column, since converting a whole polars table needs pyarrow.
        columns = nw.from_native(values, eager_only=True).iter_columns()
        return pd.DataFrame({column.name: _from_narwhals(column) for column in columns})
    array = np.asarray(values)
    # NumPy would turn the numbers in a list of mixed rows into text.
    return np.asarray(values, dtype=object) if array.dtype.kind == "U" else array


def _from_narwhals(column: nw.Series) -> np.ndarray | pd.Categorical:
    is_category = column.dtype in (nw.Categorical, nw.Enum)
    return pd.Categorical(column.to_numpy()) if is_category else column.to_numpy()


def name_of(values: object) -> Hashable | None:
    """The name of a Series or of a table's one column, if it has one."""
    names = list(getattr(values, "columns", [getattr(values, "name", None)]))
    return names[0] if names and names[0] != "" else None


def take(values: Features, rows: np.ndarray) -> Features:
    """A copy of the rows at the given positions."""
    return values.take(rows) if hasattr(values, "iloc") else values[rows]


def encode(values: Vector) -> np.ndarray:
    """Number the distinct values 0, 1, 2, … in order of appearance."""
    return pd.factorize(values, use_na_sentinel=False)[0]


def fractions(values: np.ndarray) -> np.ndarray:
    """The values that are not whole numbers, leaving out missing and infinite ones."""
    if values.dtype.kind != "f":
        return values[:0]
    return values[np.floor(values) < values]


def spelt_alike(labels: Vector) -> list[object]:
    """The first of the distinct labels that differ only in case or spaces, if any do."""
    spelling = (
        pd.Index([str(label) for label in labels], dtype=str).str.strip().str.lower()
    )
    first = spelling[spelling.duplicated()][:1]
    return np.asarray(labels, dtype=object)[spelling.isin(first)].tolist()


def has_mixed_names(X: Features) -> bool:
    """Whether only some column names are text, which scikit-learn refuses."""
    names = getattr(X, "columns", ())
    return len({isinstance(name, str) for name in names}) > 1


def for_estimators(X: Features) -> Features:
    """X with column names that scikit-learn accepts."""
    return pd.DataFrame(X).rename(columns=str) if has_mixed_names(X) else X
