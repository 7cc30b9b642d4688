"""The steps that turn a raw table into numbers, inside each default pipeline.

They use scikit-learn, pandas and the standard library alone, so that a saved model
loads without this package.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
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
from .._data.dates import (
    DAY_AND_MONTH,
    MONTH_AND_DAY,
    ZONE_BEFORE_OFFSET,
    is_day_first,
    parse_dates,
)
from .._formatting import listed
from .._splitting.dataset import Dataset

Steps = list[tuple[str, BaseEstimator]]

_MOST_LEVELS_FOR_ONE_HOT = 30
_ONE_DAY = pd.Timedelta(days=1)


def preprocessing(train: Dataset, columns: list[Column]) -> Steps:
    """Named pipeline steps that select, encode and impute these columns."""
    names = getattr(train.features, "columns", [None])
    by_name = all(isinstance(name, str) for name in names)
    stored_as = pd.DataFrame(train.X, copy=False).dtypes.tolist()
    shared: dict[str, list[Hashable]] = defaultdict(list)
    single = []
    for column in columns:
        key = str(column.name) if by_name else column.position
        if column.kind == "date":
            single.append((f"date{column.position}", _date_features(column), [key]))
            continue
        shared[_shared_encoder_of(column, stored_as[column.position])].append(key)
        if column.marks:
            # Whether "<0.1" means small or missing is for the model to learn.
            flags = OneHotEncoder(
                categories=[column.marks], handle_unknown="ignore", sparse_output=False
            )
            single.append((f"marks{column.position}", _on_labels(flags), [key]))

    encoders = [
        (name, step, shared[name])
        for name, step in _shared_encoders(train).items()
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


def describe_preprocessing(columns: list[Column]) -> Iterator[str]:
    """A sentence for each step that has one of these columns to work on."""
    categories = [column for column in columns if column.kind == "category"]
    if one_hot := [c.name for c in categories if not _has_many_levels(c)]:
        yield f"Categories ({listed(one_hot)}) were one-hot encoded."
    if by_target := [c.name for c in categories if _has_many_levels(c)]:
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


def _has_many_levels(column: Column) -> bool:
    return len(column.levels) > _MOST_LEVELS_FOR_ONE_HOT


def _shared_encoder_of(column: Column, stored_as: np.dtype) -> str:
    if column.kind == "category":
        return "many_levels" if _has_many_levels(column) else "categories"
    if column.values.dtype.kind == "m":
        return "durations"
    # Where any object may be stored, other rows can hold a mark though these hold none.
    return (
        "numbers_in_text"
        if column.is_text or stored_as == np.dtype(object)
        else "numbers"
    )


def _shared_encoders(train: Dataset) -> dict[str, Pipeline]:
    """The encoders that serve any number of columns, by name."""
    to_finite = (
        methodcaller("astype", float),
        methodcaller("replace", [np.inf, -np.inf], np.nan),
    )
    target_type = "continuous" if train.task == "regression" else "auto"
    by_target = TargetEncoder(
        target_type=target_type, cv=KFold(shuffle=True, random_state=0)
    )
    return {
        "numbers": _on_table(*to_finite),
        "numbers_in_text": _on_table(
            methodcaller("apply", pd.to_numeric, errors="coerce"), *to_finite
        ),
        "durations": _on_table(methodcaller("div", _ONE_DAY)),
        "categories": _on_labels(
            OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        ),
        "many_levels": _on_labels(by_target),
    }


def _on_table(*functions: Callable) -> Pipeline:
    """Apply functions in turn to the columns as a DataFrame, keeping their names."""
    return make_pipeline(
        *(
            FunctionTransformer(f, feature_names_out="one-to-one")
            for f in (pd.DataFrame, *functions)
        )
    )


def _on_labels(encoder: BaseEstimator) -> Pipeline:
    to_labels = _on_table(
        # A column of codes turns from 7 into 7.0 as soon as one of its values is missing.
        methodcaller("convert_dtypes"),
        methodcaller("astype", "string"),
        methodcaller("to_numpy", dtype=object, na_value="(missing)"),
    )
    return make_pipeline(to_labels, encoder)


def _date_features(column: Column) -> Pipeline:
    """Days since 1970 for the trend, and the month, weekday and hour for cycles."""
    # Having seen no text, the model cannot tell day from month: it takes ISO text only.
    options = {"format": "ISO8601"}
    to_text = []
    if isinstance(column.values.dtype, pd.PeriodDtype | pd.CategoricalDtype):
        to_text.append(methodcaller("astype", "str"))
    if column.is_text:
        options = {"format": "mixed", "errors": "coerce"}
        texts = pd.Series(column.levels).astype(str).str.strip()
        fix = f"Convert column {column.name!r} with pd.to_datetime(..., format=...)."
        dayfirst = is_day_first(texts, fix)
        parse_dates(texts, dayfirst, fix)  # It refuses years whose century is unknown.
        to_text.append(methodcaller("replace", ZONE_BEFORE_OFFSET, " ", regex=True))
        if dayfirst:
            # pandas' own dayfirst would also turn 2023-08-01 into the 8th of January.
            to_text.append(
                methodcaller("replace", DAY_AND_MONTH, MONTH_AND_DAY, regex=True)
            )
    to_dates = _on_table(
        *to_text, methodcaller("apply", pd.to_datetime, utc=True, **options)
    )
    days = _on_table(
        methodcaller("sub", pd.Timestamp(0, tz="UTC")), methodcaller("div", _ONE_DAY)
    )
    cycles = [
        (unit, _on_table(methodcaller("apply", attrgetter(f"dt.{unit}"))))
        for unit in ("month", "day_of_week", "hour")
    ]
    return make_pipeline(to_dates, FeatureUnion([("days", days), *cycles]))
