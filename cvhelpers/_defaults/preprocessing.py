"""The steps that turn a raw table into numbers, inside each default pipeline.

They use scikit-learn, pandas and the standard library alone, so that a saved model
loads without this package.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import attrgetter, methodcaller

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, TargetEncoder

from .._data.arrays import has_mixed_names
from .._data.columns import Column
from .._formatting import listed
from .._splitting.dataset import Dataset
from .._splitting.identical import number_rows
from .readers import (
    MISSING_MARK,
    TO_FINITE,
    TO_TEXT,
    chain,
    date_reader,
    label_reader,
    number_reader,
)

Steps = list[tuple[str, BaseEstimator]]

_MOST_LEVELS_FOR_ONE_HOT = 30
# Target encoding would hand a row its own group's answers, if that group has more than
# this share of the other rows in its category. One-hot columns then take its place.
_MOST_OWN_SHARE, _MOST_ONE_HOT_COLUMNS = 0.1, 200
_SHARED_ENCODERS = (
    "numbers",
    "numbers_in_text",
    "durations",
    "categories",
    "many_levels",
)
_ONE_DAY = pd.Timedelta(days=1)


def preprocessing(train: Dataset, columns: list[Column]) -> Steps:
    """Named pipeline steps that select, encode and impute these columns."""
    names = getattr(train.features, "columns", [None])
    by_name = all(isinstance(name, str) for name in names)
    stored_as = pd.DataFrame(train.X, copy=False).dtypes.tolist()
    keys = {c: str(c.name) if by_name else c.position for c in columns}
    shared: dict[str, list[Column]] = defaultdict(list)
    single = []
    for column, key in keys.items():
        if column.kind in ("date", "clock"):
            single.append((f"date{column.position}", _date_features(column), [key]))
            continue
        shared[_shared_encoder_of(column, stored_as[column.position], train)].append(
            column
        )
        if marks := flagged_marks(column):
            # Whether "<0.1" means small or missing is for the model to learn.
            flags = make_pipeline(_on_table(TO_TEXT), _one_hot(categories=[marks]))
            single.append((f"marks{column.position}", flags, [key]))

    encoders = [
        (
            name,
            _shared_encoder(name, shared[name], train),
            [keys[c] for c in shared[name]],
        )
        for name in _SHARED_ENCODERS
        if shared[name]
    ]
    impute = SimpleImputer(
        strategy="median", add_indicator=True, keep_empty_features=True
    )
    steps = [("encode", ColumnTransformer(single + encoders)), ("impute", impute)]
    if train.X.ndim == 1:
        return [("table", FunctionTransformer(pd.DataFrame)), *steps]
    if has_mixed_names(train.X):
        return [
            ("table", FunctionTransformer(methodcaller("rename", columns=str))),
            *steps,
        ]
    return steps


def flagged_marks(column: Column) -> list[str]:
    """The marks among a column's numbers, but for those that just mean "missing"."""
    return [mark for mark in column.marks if not re.match(MISSING_MARK, mark)]


def describe_preprocessing(train: Dataset, columns: list[Column]) -> Iterator[str]:
    """A sentence for each step that has one of these columns to work on."""
    categories = [column for column in columns if column.kind == "category"]
    by_target = [c.name for c in categories if _is_target_encoded(c, train)]
    if one_hot := [c for c in categories if c.name not in by_target]:
        yield f"Categories ({listed(c.name for c in one_hot)}) were one-hot encoded."
    if any(len(column.levels) >= _MOST_ONE_HOT_COLUMNS for column in one_hot):
        yield f"The rarest values shared a column, to make at most {_MOST_ONE_HOT_COLUMNS}."
    if by_target:
        yield (
            f"Categories with over {_MOST_LEVELS_FOR_ONE_HOT} values ({listed(by_target)}) "
            "were target encoded, on 5 shuffled folds with seed 0."
        )
    if dates := [c.name for c in columns if c.kind == "date"]:
        yield f"Dates ({listed(dates)}) became days since 1970, month, weekday and hour."
    if any(c.values.dtype.kind == "m" for c in columns):
        yield "Durations became days."
    if len(categories) < len(columns):
        yield "Any missing number was replaced by the median, and marked in a yes/no column."


def _is_target_encoded(column: Column, train: Dataset) -> bool:
    if len(column.levels) <= _MOST_LEVELS_FOR_ONE_HOT:
        return False
    if train.units.kind in ("rows", "times"):
        return True
    levels = column.codes + 1
    in_unit = number_rows([levels, train.units.codes])
    n_own, n_all = (np.bincount(codes)[codes] - 1 for codes in (in_unit, levels))
    return bool(np.mean(n_own / np.maximum(n_all, 1)) <= _MOST_OWN_SHARE)


def _shared_encoder_of(column: Column, stored_as: np.dtype, train: Dataset) -> str:
    if column.kind == "category":
        return "many_levels" if _is_target_encoded(column, train) else "categories"
    if column.values.dtype.kind == "m":
        return "durations"
    # Where any object may be stored, other rows can hold a mark though these hold none.
    may_hold_text = column.is_text or stored_as == np.dtype(object)
    return "numbers_in_text" if may_hold_text else "numbers"


def _shared_encoder(name: str, columns: list[Column], train: Dataset) -> Pipeline:
    """An encoder that serves any number of columns."""
    match name:
        case "numbers":
            return _on_table(TO_FINITE)
        case "numbers_in_text":
            return _on_table(number_reader(columns))
        case "durations":
            return _on_table(methodcaller("div", _ONE_DAY))
        case "categories":
            encoder = _one_hot(max_categories=_MOST_ONE_HOT_COLUMNS)
        case _:
            encoder = TargetEncoder(
                target_type="continuous" if train.task == "regression" else "auto",
                cv=KFold(shuffle=True, random_state=0),
            )
    return make_pipeline(_on_table(label_reader(columns), np.asarray), encoder)


def _one_hot(**options: object) -> OneHotEncoder:
    return OneHotEncoder(handle_unknown="ignore", sparse_output=False, **options)


def _on_table(*functions: Callable) -> Pipeline:
    """Apply functions in turn to the columns as a DataFrame, keeping their names."""
    steps = pd.DataFrame, chain(*functions)
    return make_pipeline(
        *(FunctionTransformer(step, feature_names_out="one-to-one") for step in steps)
    )


def _date_features(column: Column) -> Pipeline:
    """Days since 1970 for the trend, and the month, weekday and hour for cycles."""
    days = _on_table(
        methodcaller("sub", pd.Timestamp(0, tz="UTC")), methodcaller("div", _ONE_DAY)
    )
    cycles = [
        (unit, _on_table(methodcaller("apply", attrgetter(f"dt.{unit}"))))
        for unit in ("month", "day_of_week", "hour")
    ]
    features = FeatureUnion(
        [("days", days), *(cycles if column.kind == "date" else [])]
    )
    return make_pipeline(_on_table(date_reader(column)), features)
