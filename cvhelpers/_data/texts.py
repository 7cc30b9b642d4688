"""What a column of texts stands for, judged by the forms of its distinct values."""

import re
from collections.abc import Callable
from statistics import median
from typing import Literal

from .date_forms import CLOCK, DATE, DATE_OR_PERIOD
from .numbers import NumberTexts, is_number

# Texts are numbers or dates when all but a few distinct marks, such as "?", are.
_MOST_MARKS, _MOST_MARK_SHARE, _MOST_SLIP_SHARE = 5, 0.1, 0.01
_MOST_NUMBERS_AS_CATEGORIES = 10
# Among numbers of several widths, a larger share of leading zeros means codes.
_MOST_CODE_SHARE = 0.05
# One frame for each month, short and long; or for each unit and sign.
_MOST_FRAMES_OF_DATES, _MOST_FRAMES_OF_NUMBERS = 24, 8
_NUMBER = re.compile(r"(?:^[-+])?\d[\d.,]*")
# A year among short fields, or three fields that each end in a letter, as in 令和3年1月5日.
_DATE_FIELDS = re.compile(
    r"(\D*\d\d?\D+)*\D*(19|20)\d\d(\D+\d\d?)*\D*|\D*(\d\d?[^\W\da-zA-Z]){3}\D*"
)
_WORD_AND_FIELD = re.compile(r"[^\W\d]{3,}\W+\d\d?|\d\d?\W+[^\W\d]{3,}\.?")


def readable_kind(
    texts: list[str], are_labels: bool
) -> Literal["date", "clock", "number"] | None:
    """What these can be read as. Labels are only read as full dates."""
    form = DATE if are_labels else DATE_OR_PERIOD
    # 2011-12 has the form of a month, until 2012-13 shows that it is a school year.
    are_short = median(map(len, texts)) < len("01/02/24")
    if _nearly_all(texts, form.fullmatch, fewest=2, is_strict=are_short):
        return "date"
    if are_labels:
        return None
    if _nearly_all(texts, CLOCK.fullmatch, fewest=2, is_strict=True):
        return "clock"
    if not _nearly_all(texts, is_number, fewest=_MOST_NUMBERS_AS_CATEGORIES + 1):
        return None
    return None if NumberTexts(texts).are_codes(_MOST_CODE_SHARE) else "number"


def resemblance(texts: list[str]) -> Literal["dates", "numbers", ""]:
    """What unreadable texts look like, by the few frames that stand round their digits."""
    if not _nearly_all(texts, _has_digit, fewest=_MOST_NUMBERS_AS_CATEGORIES + 1):
        return ""
    texts = list(filter(_has_digit, texts))
    frames = {_NUMBER.sub("0", text) for text in texts}
    # Digits and dashes alone are a code, such as a telephone number.
    if len(frames) > _MOST_FRAMES_OF_DATES or not re.search(
        r"[^-0_/ ()]", "".join(frames)
    ):
        return ""
    # So are varied letters right before digits, as in 1988F1 and 1988P2.
    if len(frames) > 1 and any(re.search(r"(?<![A-Za-z])[A-Za-z]0", f) for f in frames):
        return ""
    # Twelve words beside short numbers, as in fev/15, are the months of some language.
    are_months = len(frames) == 12 and all(map(_WORD_AND_FIELD.fullmatch, texts))
    if are_months or all(map(_DATE_FIELDS.fullmatch, texts)):
        return "dates"
    # A word before a whole number makes a label, such as "Room 12".
    has_decimals = re.search(r"\d[.,]\d", " ".join(texts))
    start = r"[^\w#№]*0|\w{1,3}\.? 0" if has_decimals else r"[^\w#№]*0"
    are_amounts = all(re.match(start, frame) for frame in frames)
    return "numbers" if are_amounts and len(frames) <= _MOST_FRAMES_OF_NUMBERS else ""


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _nearly_all(
    texts: list[str],
    fits: Callable[[str], object],
    fewest: int,
    is_strict: bool = False,
) -> bool:
    """For a form that other values can take by chance, marks must be words, not digits."""
    marks = [text for text in texts if not fits(text)]
    n_fitting = len(texts) - len(marks)
    most_marks = min(n_fitting, max(_MOST_MARKS, _MOST_MARK_SHARE * n_fitting))
    if n_fitting < fewest or len(marks) > most_marks:
        return False
    return not is_strict or sum(map(_has_digit, marks)) <= _MOST_SLIP_SHARE * n_fitting
