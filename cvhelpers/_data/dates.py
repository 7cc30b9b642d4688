"""Turn text into dates, without guessing the order of the fields or the century."""

import re
import warnings
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from .._advice import Fix, Refusal, in_python
from .date_forms import (
    DATE_OR_PERIOD,
    DAY_AND_MONTH,
    MONTH_AND_DAY,
    MONTH_AND_NUMBER,
    are_dates,
    respellings,
)

CONVERT_DATES = Fix("dates", python="convert it with pd.to_datetime(..., format=...)")
_ISO_SHAPE = re.compile(rb"0000-00-00(?:[ T]00:00(?::00(?:\.0+)?)?Z?)?")
_TO_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_THREE_SHORT_FIELDS = r"^(\d\d)[-/.](\d\d?|[A-Za-z]+)[-/.](\d\d)(?!\d)"
# A two-digit year that is read as later than this is as likely to be a century earlier.
_MOST_YEARS_AHEAD = 10
_UNSETTLED = "and the other dates do not settle it."


class UnclearDateError(Refusal):
    """A date that can be read in two ways."""

    def __init__(self, text: str, doubt: str, *fixes: Fix) -> None:
        super().__init__(repr(text), doubt, *fixes)
        self.text = text


class UnclearOrderError(UnclearDateError):
    """Saying whether the day is first would settle it."""


def is_day_first(texts: pd.Series) -> bool:
    """Whether dates such as 10/03/2004 start with the day."""
    first, second = _leading_numbers(texts)
    dayfirst = bool((first > 12).any())
    swappable = first.notna() & (first != second)
    if dayfirst == (second > 12).any() and swappable.any():
        doubt = f"could have the day or the month first, {_UNSETTLED}"
        raise UnclearOrderError(texts[swappable].iloc[0], doubt)
    _refuse_year_first(texts)
    return dayfirst


def parse_iso_dates(texts: np.ndarray) -> np.ndarray | None:
    """The common case at speed: every text is spelt like 2024-01-13 10:00. Else None."""
    shapes = "\0".join(texts.tolist()).encode().translate(_TO_ZEROS).split(b"\0")
    if not all(map(_ISO_SHAPE.fullmatch, set(shapes))):
        return None
    dates = pd.to_datetime(
        texts, format="ISO8601", errors="coerce", utc=True, cache=False
    )
    return None if dates.hasnans else dates.tz_localize(None).to_numpy()


def parse_dates(texts: pd.Series, dayfirst: bool | None = None) -> pd.Series:
    """Read each text as a date, or as NaT where it is none. Zones become UTC."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    written = pd.Series(distinct, dtype="str").str.strip().to_numpy(object, na_value="")
    dates = parse_iso_dates(written)
    if dates is None:
        dates = _parse_any_dates(written, dayfirst)
    return pd.Series(dates[codes], texts.index)


def _parse_any_dates(texts: np.ndarray, dayfirst: bool | None) -> np.ndarray:
    written = pd.Series(texts, dtype="str").where(are_dates(texts, DATE_OR_PERIOD))
    changes = respellings(written.dropna().tolist())
    plain = written.replace(changes, regex=True) if changes else written
    if plain.str.match(r"\d\d?[-/.]", na=False).any():
        _refuse_half_converted(written)
        if is_day_first(written) if dayfirst is None else dayfirst:
            plain = plain.str.replace(DAY_AND_MONTH, MONTH_AND_DAY, regex=True)
        # pandas would quietly swap a month above 12 with its day.
        plain = plain.mask(_leading_numbers(plain)[0] > 12)
    if any(MONTH_AND_NUMBER in form for form in changes):
        _refuse_day_or_year(written)
    dates = _to_dates(plain)
    _refuse_unknown_century(written, dates)
    return dates.dt.tz_localize(None).to_numpy()


def _to_dates(texts: pd.Series) -> pd.Series:
    """Try the first date's format on all, since guessing each one's is far slower."""
    convert = partial(pd.to_datetime, errors="coerce", utc=True)
    first = texts.dropna().head(1)
    with warnings.catch_warnings():
        # 13 Jan 2024 is not in doubt.
        warnings.filterwarnings("ignore", "Parsing dates in")
        form = guess_datetime_format(first.iloc[0]) if len(first) else None
    if not form or not re.fullmatch(r"(%m.%d.%Y|%Y.%m.%d)( %H:%M(:%S)?)?", form):
        return convert(texts, format="mixed")
    dates = convert(texts, format=form)
    return dates.combine_first(convert(texts[dates.isna()], format="mixed"))


def _leading_numbers(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    # The first six characters hold both, and take only a few hundred values.
    codes, starts = pd.factorize(texts.str[:6], use_na_sentinel=False)
    numbers = starts.str.extract(DAY_AND_MONTH).astype(float)
    numbers = numbers.take(codes).set_axis(texts.index)
    return numbers[0], numbers[1]


def _refuse_half_converted(texts: pd.Series) -> None:
    """A spreadsheet that expects the other order converts only the days up to 12."""
    is_converted = texts.str.match(r"\d{4}", na=False)
    if not is_converted.any():
        return
    fields = texts[is_converted].str.extract(r"^\d+\D(\d+)\D(\d+)").astype(float)
    first, second = _leading_numbers(texts[~is_converted])
    could_swap = fields[0] != fields[1]
    if (
        (fields[1] <= 12).all()
        and np.fmax(first, second).min() > 12
        and could_swap.any()
    ):
        raise UnclearDateError(
            texts[could_swap.idxmax()],
            "may have its day and month swapped. Only the days up to 12 are stored as "
            "dates, as when a spreadsheet opens a CSV file that has the other order. Use "
            "the original CSV file.",
        )


def _refuse_day_or_year(texts: pd.Series) -> None:
    numbers = texts.str.extract(f"(?i)^{MONTH_AND_NUMBER}$")[1].dropna().astype(int)
    if numbers.between(1, 31).all():
        raise UnclearDateError(
            texts[numbers.index[0]],
            f"could end in a day or in a year, {_UNSETTLED}",
            in_python("the format is like '%b-%y'", "If it is a year"),
        )


def _refuse_year_first(texts: pd.Series) -> None:
    """Refuse dates such as 24/01/13 that make as much sense with the year first."""
    fields = texts.str.extract(_THREE_SHORT_FIELDS).dropna()
    first, month, last = (pd.to_numeric(fields[i], errors="coerce") for i in range(3))
    if fields.empty or (month > 12).any() or not last.between(1, 31).all():
        return
    this_year = date.today().year % 100
    # 13-Jan-24 is a usual way to put the day first, so it needs evidence against that.
    fits_year_first = month.notna().all() and first.max() <= this_year
    last_looks_like_days = last.max() > this_year and last.nunique() > first.nunique()
    if fits_year_first or last_looks_like_days:
        doubt = f"could have the year first or last, {_UNSETTLED}"
        raise UnclearOrderError(texts[fields.index[0]], doubt)


def _refuse_unknown_century(texts: pd.Series, dates: pd.Series) -> None:
    years = dates.dt.year
    for row in dates.index[years > date.today().year + _MOST_YEARS_AHEAD]:
        year = int(years[row])
        if str(year) not in texts[row]:
            doubt = f"could be in {year - 100} or in {year}. Write all four digits."
            raise UnclearDateError(texts[row], doubt)
