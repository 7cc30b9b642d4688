"""Functions that read a column in any spelling as in training, or else raise an error.

A saved model must load without this package, so they hold no code of ours. They are
chains of pandas methods, some of which take another chain as an argument.
"""

import warnings
from collections.abc import Callable
from functools import partial, reduce
from operator import methodcaller as method

import numpy as np
import pandas as pd

from .._advice import Refusal
from .._data.columns import Column
from .._data.date_forms import (
    CLOCK,
    CLOCK_AS_DATE,
    DAY_AND_MONTH,
    MONTH_AND_DAY,
    ZONES_AND_MIDNIGHT,
    respellings,
)
from .._data.dates import CONVERT_DATES, UnclearDateError, is_day_first, parse_dates

Reader = Callable[[pd.DataFrame], pd.DataFrame]

MISSING = "(missing)"
# What read_csv takes for a missing value.
MISSING_MARK = r"(?i)^(?:#?n/?a|<na>|-?nan|null|none|)$"
NEW_CATEGORY = "The model ignores a category that was not in its training rows"
# A word, a bound such as <0.1, or a spreadsheet's error. Other texts may hold a value.
NO_VALUE = r"^\D*$|^\s*[<>≤≥#]"
_ZONE = r".*\d:\d\d.*(?:Z|UTC|GMT|[-+][\d:]+)$"
# Training dates of another kind cannot tell how these are meant.
_KINDS_OF_DATE = (f"^(?={_ZONE})", f"^(?!{_ZONE})", r"^(?=\d\d?[-/.]\d\d?[-/.])")
# No parser takes a text with this in front, and its error shows the text.
_UNLIKE = "(unlike the training dates) "


def chain(*functions: Callable) -> Reader:
    """One function that applies these to a table in turn."""
    return partial(reduce, pd.DataFrame.pipe, functions)


TO_FINITE = chain(method("astype", float), method("replace", [np.inf, -np.inf], np.nan))
TO_TEXT = chain(
    method("astype", "string"), method("fillna", MISSING), method("astype", object)
)
_TO_NUMBER = chain(
    method("apply", pd.to_numeric, errors="coerce"), method("astype", float)
)
# One spelling for Red and red, for 01, 1 and 1.0, and for NA and an empty cell.
_TO_PLAIN_SPELLING = chain(
    method("map", str.strip, na_action="ignore"),
    method("map", str.casefold, na_action="ignore"),
    method("astype", object),
    method("mask", chain(_TO_NUMBER, method("notna")), chain(_TO_NUMBER, TO_TEXT)),
    method("replace", MISSING_MARK, MISSING, regex=True),
)


def label_reader(columns: list[Column]) -> Reader:
    """Give each category its training spelling, and warn of one that has none."""
    names = [f"{column.name!r}: " for column in columns]
    known: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for name, column in zip(names, columns, strict=True):
        labels = TO_TEXT(column.values.drop_duplicates().to_frame(name))
        plain = name + _TO_PLAIN_SPELLING(labels)[name]
        known[name] = labels[name].tolist()
        # Where training tells AA from Aa, only the exact spelling will do.
        is_clear = ~plain.duplicated(keep=False).to_numpy()
        spellings.update(zip(plain[is_clear], labels[name][is_clear], strict=True))
    is_known = method("isin", known)
    warn = chain(
        method("mask", is_known),
        method("bfill"),
        method("head", 1),  # the first in each column
        method("map", f"{NEW_CATEGORY}, in column {{}}".format, na_action="ignore"),
        method("map", warnings.warn, na_action="ignore"),
        len,
    )
    respell = chain(
        method("mask", is_known),
        # Most often no row is left, and the rest is quick.
        method("dropna", how="all"),
        _TO_PLAIN_SPELLING,
        method("radd", names),
        method(
            "mask", method("map", spellings.__contains__), method("map", spellings.get)
        ),
        method("assign", unused=warn),
    )
    return chain(
        method("set_axis", names, axis=1),
        method("reset_index", drop=True),
        TO_TEXT,
        method("where", is_known, respell),
    )


def number_reader(columns: list[Column]) -> Reader:
    """Plain numbers, beside marks. A text such as 1,200 raises an error."""
    marks = [mark for column in columns for mark in column.marks]
    return chain(_without(marks), method("apply", pd.to_numeric), TO_FINITE)


def date_reader(column: Column) -> Reader:
    """Dates in the training rows' time zone. Those that show none count as UTC."""
    dtype = column.values.dtype
    if dtype.kind != "M":
        return _text_date_reader(column)
    # Having seen no text, the model cannot tell day from month: it takes ISO text only.
    parse = partial(method, "apply", pd.to_datetime, format="ISO8601")
    if getattr(dtype, "tz", None) is None:
        # astype raises an error for a time with a zone.
        return chain(parse(), method("astype", "datetime64[us]"), parse(utc=True))
    is_missing = chain(parse(utc=True), method("isna"))
    zoned = pd.DatetimeTZDtype("us", dtype.tz)
    return chain(method("mask", is_missing), method("astype", zoned))


def shows_utc(column: Column) -> bool:
    """Whether a column's times have offsets, such as -05:00, and no one named zone."""
    is_written = column.kind == "date" and column.values.dtype.kind != "M"
    return is_written and column.levels.astype(str).str.match(_ZONE).any()


def _text_date_reader(column: Column) -> Reader:
    written = pd.Series(column.levels).astype(str)
    texts = written.str.strip()
    if column.kind == "clock":
        is_mark = ~texts.str.fullmatch(CLOCK)
        changes = {r"^(?=\d+[-/]|\d{4})": _UNLIKE} | CLOCK_AS_DATE
    else:
        try:
            is_mark = parse_dates(texts).isna() & column.is_text
        except UnclearDateError as error:
            where = f"In column {column.name!r},"
            raise Refusal(where, *error.args, CONVERT_DATES) from None
        changes = _date_changes(texts[~is_mark].astype(object))
    return chain(
        method("astype", "str"),
        _without(written[is_mark].tolist()),
        method("replace", r"^\s+|\s+$", "", regex=True),
        *(method("replace", old, new, regex=True) for old, new in changes.items()),
        method("apply", pd.to_datetime, utc=True, format="mixed"),
    )


def _date_changes(dates: pd.Series) -> dict[str, str]:
    changes = {k: _UNLIKE for k in _KINDS_OF_DATE if not dates.str.match(k).any()}
    changes |= respellings(dates.tolist()) | ZONES_AND_MIDNIGHT
    # pandas' own dayfirst would also turn 2023-08-01 into the 8th of January.
    return changes | ({DAY_AND_MONTH: MONTH_AND_DAY} if is_day_first(dates) else {})


def _without(marks: list[str]) -> Reader:
    return chain(
        method("astype", object),
        method("mask", method("isin", marks)),
        method("replace", NO_VALUE, np.nan, regex=True),
    )
