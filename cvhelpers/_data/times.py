"""Turn what was passed as ``time`` into values that sort in the order of time."""

import re

import numpy as np
import pandas as pd

from .._advice import Fix, Refusal, in_python
from .arrays import Vector, name_of
from .dates import CONVERT_DATES, UnclearDateError, parse_dates

# As numbers, 1.2020 and 12020 sort before 2.2019, and 2019.10 before 2019.2.
_YEAR_LAST = re.compile(r"\d{1,4}(19|20)\d\d\.0000|\d\d?\.(19|20)\d\d")
_UNPADDED_MONTH = re.compile(r"(19|20)\d\d\.([1-9]0|1[12])00")


def as_time(time: Vector) -> Vector:
    """Texts become dates. Whatever could be sorted wrongly is refused."""
    if getattr(time.dtype, "ordered", False):
        return time
    series = pd.Series(time)
    if series.dtype == "category":
        series = series.astype(series.cat.categories.dtype)
    if series.dtype.kind in "iuf":
        _refuse_dates_as_numbers(series)
    if pd.api.types.infer_dtype(series) not in ("string", "mixed", "mixed-integer"):
        return series if hasattr(time, "iloc") else time
    try:
        dates = parse_dates(series.astype(str))
    except UnclearDateError as error:
        raise Refusal("In the time,", *error.args, CONVERT_DATES) from None
    if dates.isna().any():
        row = int(np.argmax(dates.isna()))
        raise Refusal(
            f"The time holds {series.iloc[row]!r} at position {row}, which cannot be read "
            "as a date.",
            CONVERT_DATES,
            in_python("use pd.to_numeric(time)", "If it holds numbers"),
        )
    return dates


def _refuse_dates_as_numbers(time: pd.Series) -> None:
    first = f"{time.iloc[0]:.4f}"
    if not (_YEAR_LAST.fullmatch(first) or _UNPADDED_MONTH.fullmatch(first)):
        return
    texts = [f"{value:.4f}" for value in np.unique(time)]
    if all(map(_UNPADDED_MONTH.fullmatch, texts)):
        months = {text[5:7] for text in texts}
        is_missorted = bool(months & {"11", "12"}) and max(months) > "12"
    elif all(map(_YEAR_LAST.fullmatch, texts)):
        years = [text.removesuffix(".0000")[-4:] for text in texts]
        is_missorted = years != sorted(years)
    else:
        return
    if is_missorted:
        name = name_of(time) or "time"
        raise Refusal(
            f"The time holds dates as numbers, such as {time.iloc[0]}, which sort in the "
            "wrong order.",
            Fix("dtype", {name: "str"}, python=f"read it with dtype={{{name!r}: str}}")
            if time.dtype.kind == "f"
            else CONVERT_DATES,
        )
