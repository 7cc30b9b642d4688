"""The forms in which people write dates, periods and times of day."""

import re

import numpy as np

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"(?:\d{4}|\d\d)"
_FULL_YEAR, _MONTH_NUMBER = r"((?:19|20)\d\d)", "(0?[1-9]|1[0-2])"
_TIME = r"(?:,?[ T]+\d{1,2}:\d\d.*)?"
# In many scripts a letter ends each field, as in 2021年1月1日. A weekday may follow.
_LETTER = r"[^\W\da-zA-Z_]"
_LETTERED = (
    rf"(\d{{4}}){_LETTER} ?(\d\d?){_LETTER} ?(\d\d?){_LETTER}(?: ?[(（]\w+[)）])?"
)
_YEAR_FIRST = rf"\d{{4}}(?:[-/.]\d\d?[-/.]\d\d?|-(?:0[1-9]|1[0-2]))|{_LETTERED}"
_YEAR_LAST = rf"(?:[0-2]?\d|3[01])[-/.](?:0?[1-9]|[12]\d|3[01])[-/.]{_YEAR}"
_NAMED = rf"{_WEEKDAY}?(?:{_DAY}[-/. ]+{_MONTH}|{_MONTH}[-/ ]{_DAY}),?[-/ ]{_YEAR}"
MONTH_AND_NUMBER = rf"({_MONTH})\W(\d\d)"
# Each with the spelling that pandas reads as its first day.
_PERIODS = {
    rf"{_FULL_YEAR}(?:[-/.M]|{_LETTER} ?){_MONTH_NUMBER}{_LETTER}?": r"\1-\2-1",
    rf"{_MONTH_NUMBER}[-/.]{_FULL_YEAR}": r"\2-\1-1",
    **{rf"{_FULL_YEAR}\W?Q{q}": rf"\1-{3 * q - 2}-1" for q in (1, 2, 3, 4)},
    **{rf"Q{q}\W?{_FULL_YEAR}": rf"\1-{3 * q - 2}-1" for q in (1, 2, 3, 4)},
    MONTH_AND_NUMBER: r"1 \1 \2",
}

DATE = re.compile(
    rf"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}){_TIME}|{_MONTH}[- ]\d{{4}}",
    re.IGNORECASE,
)
# A period is as much a label as a date, so a file's reader leaves it as text.
DATE_OR_PERIOD = re.compile("|".join([DATE.pattern, *_PERIODS]), re.IGNORECASE)
CLOCK = re.compile(
    r"(?:[01]?\d|2[0-3])(?::[0-5]\d(?::[0-5]\d(?:\.\d+)?)?|(?:\.[0-5]\d){2})(?: ?[ap]m)?"
    r"|24:00(?::00)?",
    re.IGNORECASE,
)

DAY_AND_MONTH = r"^(\d\d?)[-/.](\d\d?)[-/.]"
MONTH_AND_DAY = r"\2/\1/"
# What pandas would fail on or misread, and what to give it instead.
ZONES_AND_MIDNIGHT = {
    r"(?i)(?:GMT|UTC) ?(?=[-+]\d)": " ",  # It takes GMT+2 as two hours behind.
    r"(?<=[ T])24:00(?::00)?$": "23:00-01:00",  # In UTC, that is the next midnight.
}
_RESPELLINGS = {
    **{f"(?i)^{form}$": spelling for form, spelling in _PERIODS.items()},
    f"^{_LETTERED}": r"\1-\2-\3",
    **ZONES_AND_MIDNIGHT,
}
CLOCK_AS_DATE = {
    r"^(\d+)\.(\d\d)\.": r"\1:\2:",
    r"^24(?=:)": "00",
    r"^(?=\d)": "1970-01-01 ",
}


def are_dates(texts: np.ndarray, form: re.Pattern[str] = DATE) -> np.ndarray:
    """Whether each text has the form of a date."""
    return np.array([bool(form.fullmatch(text)) for text in texts], dtype=bool)


def respellings(texts: list[str]) -> dict[str, str]:
    """The replacements that these texts need before pandas can read them."""
    lines = "\n".join(texts)
    return {
        old: new
        for old, new in _RESPELLINGS.items()
        if re.search(old, lines, re.MULTILINE)
    }
