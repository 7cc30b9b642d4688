"""Turn text into dates, without guessing the order of the fields or the century."""

import re
import warnings
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_CLOCK = r"(?:,?[ T]+\d{1,2}:\d\d.*)?"
_YEAR_FIRST = rf"\d{{4}}(?:[-/.]\d\d?[-/.]\d\d?|-(?:0[1-9]|1[0-2])){_CLOCK}"
_YEAR_LAST = rf"(?:[0-2]?\d|3[01])[-/.](?:0?[1-9]|[12]\d|3[01])[-/.]{_YEAR}{_CLOCK}"
_NAMED = (
    rf"{_WEEKDAY}?(?:{_DAY}[-/. ]+{_MONTH}|{_MONTH}[-/ ]{_DAY}),?[-/ ]{_YEAR}{_CLOCK}"
    rf"|{_MONTH}[- ]\d{{4}}"
)
DATE = re.compile(f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}", re.IGNORECASE)
DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.]"
MONTH_AND_DAY = r"\2/\1/"
# pandas takes GMT+2 as two hours behind, where people mean ahead. +2 alone is right.
ZONE_BEFORE_OFFSET = r"(?i)(?:GMT|UTC) ?(?=[-+]\d)"
_ISO_SHAPE = re.compile(rb"0000-00-00(?:[ T]00:00(?::00(?:\.0+)?)?Z?)?")
_TO_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_THREE_SHORT_FIELDS = r"^(\d\d)[-/.](\d\d?|[A-Za-z]+)[-/.](\d\d)(?!\d)"
# A two-digit year that is read as later than this is as likely to be a century earlier.
_MOST_YEARS_AHEAD = 10


class UnclearDateError(ValueError):
    """A date that can be read in two ways."""

    def __init__(self, text: str, doubt: str) -> None:
        super().__init__(text, doubt)
        self.text, self.doubt = text, doubt

    def __str__(self) -> str:
        return f"{self.text!r} {self.doubt}"


def is_day_first(texts: pd.Series, fix: str) -> bool:
    """Whether dates such as 10/03/2004 start with the day; ``fix`` ends the error."""
    first, second = _leading_numbers(texts)
    dayfirst = bool((first > 12).any())
    swappable = first.notna() & (first != second)
    if dayfirst == (second > 12).any() and swappable.any():
        raise UnclearDateError(
            texts[swappable].iloc[0],
            "could have the day or the month first, "
            f"and the other dates do not settle it. {fix}",
        )
    _refuse_year_first(texts, fix)
    return dayfirst


def are_dates(texts: np.ndarray) -> np.ndarray:
    """Whether each text has the form of a date."""
    return np.array([bool(DATE.fullmatch(text)) for text in texts], dtype=bool)


def parse_iso_dates(texts: np.ndarray) -> np.ndarray | None:
    """The common case at speed: every text is spelt like 2024-01-13 10:00. Else None."""
    shapes = "\0".join(texts.tolist()).encode().translate(_TO_ZEROS).split(b"\0")
    if not all(map(_ISO_SHAPE.fullmatch, set(shapes))):
        return None
    dates = pd.to_datetime(
        texts, format="ISO8601", errors="coerce", utc=True, cache=False
    )
    return dates.tz_localize(None).to_numpy()


def parse_dates(texts: pd.Series, dayfirst: bool | None, fix: str) -> pd.Series:
    """Read each text as a date, or as NaT where it is none. Zones become UTC."""
    codes, distinct = pd.factorize(texts, use_na_sentinel=False)
    written = pd.Series(distinct, dtype="str").str.strip().to_numpy(object, na_value="")
    dates = parse_iso_dates(written)
    if dates is None:
        dates = _parse_any_dates(written, dayfirst, fix)
    return pd.Series(dates[codes], texts.index)


def _parse_any_dates(texts: np.ndarray, dayfirst: bool | None, fix: str) -> np.ndarray:
    month_first = written = pd.Series(texts, dtype="str").where(are_dates(texts))
    if written.str.match(r"\d\d?[-/.]", na=False).any():
        if dayfirst is None:
            dayfirst = is_day_first(written, fix)
        if dayfirst:
            month_first = written.str.replace(DAY_AND_MONTH, MONTH_AND_DAY, regex=True)
        # pandas would quietly swap a month above 12 with its day.
        month_first = month_first.mask(_leading_numbers(month_first)[0] > 12)
    dates = _to_dates(month_first.str.replace(ZONE_BEFORE_OFFSET, " ", regex=True))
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


def _refuse_year_first(texts: pd.Series, fix: str) -> None:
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
        raise UnclearDateError(
            texts[fields.index[0]],
            "could have the year first or last, and the other "
            f"dates do not settle it. {fix}",
        )


def _refuse_unknown_century(texts: pd.Series, dates: pd.Series) -> None:
    years = dates.dt.year
    for row in dates.index[years > date.today().year + _MOST_YEARS_AHEAD]:
        year = int(years[row])
        if str(year) not in texts[row]:
            raise UnclearDateError(
                texts[row],
                f"could be in {year - 100} or in {year}. Write the years "
                "with four digits.",
            )
