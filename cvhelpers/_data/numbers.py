"""Read numbers that are written as text, in a file or in a DataFrame."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property

import numpy as np
import pandas as pd

MARKS = (".", ",")
_SPACES = " '’\u00a0\u202f\u2009"
_SPACE = "[ \u00a0\u202f]"
_SIGNS = "".join(c for c in map(chr, range(2**16)) if unicodedata.category(c) == "Sc")
# A sign with any letters of its country, as in R$, or a code such as EUR. Unicode counts
# the yen, the yuan and the rouble as words, and some code pages show ¥ as a backslash.
_CURRENCY = (
    rf"(?:[a-z]{{0,3}}[{_SIGNS}]|(?-i:(?<={_SPACE})[A-Z]{{3}}|[A-Z]{{3}}(?={_SPACE}))"
    r"|[\\円元]|руб\.?|р\.?)"
)
_UNIT = re.compile(f"{_CURRENCY}|%", re.IGNORECASE)
# As a number, 007 would merge with 7, and a very long ID with its neighbours. INV 12 is no sum.
_CODE = re.compile(r"0\d+(\s[A-Z]{3})?|\d{16,}|[A-Z]{3}\s\d+")
_LEADING_ZERO = re.compile(r"0\d+(?:[.,]\d+)?")
_MONTH_AND_YEAR = re.compile(r"(?:0[1-9]|1[0-2])\.(?:19|20)\d\d")
_NEGATIVE = re.compile(r"(?<![eE])[-−(]")
_TO_SHAPE = bytes.maketrans(b"23456789", b"1" * 8)
_FROM_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％", "0123456789.,-+%")
_BETWEEN = "\0"  # joins texts, to treat them all in one call


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    in_threes = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACES}]\d{{3}})+"
    indian = rf"[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}"
    whole = (
        rf"(?:\d+|{in_threes}|{indian})"
        if thousands == ","
        else rf"(?:\d+|{in_threes})"
    )
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d{{1,3}})?"
    before, after = f"(?:{_CURRENCY}{_SPACE}*)", f"(?:{_SPACE}*(?:{_CURRENCY}|%))"
    forms = [
        rf"[-+−]?{before}?{number}{after}?",
        rf"{before}[-−]{number}",
        rf"{before}?{number}-",
        rf"{before}?\({before}?{number}{after}?\){after}?",
        rf"{before}-|-{_SPACE}*{_CURRENCY}",  # the accountant's zero
        r"[-+]?inf(?:inity)?",
    ]
    return re.compile("|".join(forms), re.ASCII | re.IGNORECASE)


# By decimal mark.
_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark."""
    text = _narrow(text)
    return bool(_NUMBER["."].fullmatch(text) or _NUMBER[","].fullmatch(text))


def _narrow(text: str) -> str:
    """Japanese and Chinese keyboards can type digits at full width."""
    return text if text.isascii() else text.translate(_FROM_FULL_WIDTH)


class NumberTexts:
    """Texts that may be numbers.

    A million numbers have only a few shapes, such as "1,111.10", so each question is put
    to the distinct shapes.
    """

    def __init__(self, texts: np.ndarray | list[str]) -> None:
        self.texts = np.asarray(texts, dtype=object)
        shapes = _narrow(_BETWEEN.join(texts)).encode().translate(_TO_SHAPE).decode()
        each = np.array(shapes.split(_BETWEEN), dtype=object)[: len(texts)]
        self._shape_of, self._shapes = pd.factorize(each)
        # By decimal mark: whether each text is a number with that mark.
        self.fits = {mark: self._each(_NUMBER[mark].fullmatch) for mark in MARKS}
        self.is_number = self.fits["."] | self.fits[","]
        self._number_shapes = self._shapes[np.unique(self._shape_of[self.is_number])]

    def needs(self, mark: str) -> np.ndarray:
        """Whether each text is a number with this decimal mark, and not with the other."""
        return self.fits[mark] & ~(self.fits["."] & self.fits[","])

    def depends_on_mark(self) -> np.ndarray:
        """Whether each text is, like 1.234, one number with one mark and another with the other."""
        has_mark = self._each(lambda shape: re.search(r"\d[.,]\d", shape))
        return self.fits["."] & self.fits[","] & has_mark

    @cached_property
    def units(self) -> np.ndarray:
        """Each text's currency or percent sign, or an empty text."""
        found = [_UNIT.search(shape) for shape in self._shapes]
        units = np.array([unit[0] if unit else "" for unit in found], dtype=object)
        return units[self._shape_of]

    def are_codes(self, most_share: float = 0) -> bool:
        """Whether the numbers are labels, as leading zeros or a great length show.

        Among whole numbers of several widths, ``most_share`` of such texts may be slips.
        """
        shapes = self._number_shapes
        if len(set(re.findall("[A-Z]{3}(?<!INF)", " ".join(shapes)))) > 1:
            return True  # Varied letters, as on number plates, are no currency.
        if all(re.fullmatch(r"\d\d?\s[A-Z]{3}", shape) for shape in shapes):
            return True  # Nor are those of 3 BHK and 12 JAN.
        decimals = {len(re.sub("^[^.,]*", "", shape)) for shape in shapes}
        if decimals <= {0}:
            is_fixed_width = len(set(map(len, shapes))) == 1
            share = self._each(_CODE.fullmatch).mean()
            return bool(share > (0 if is_fixed_width else most_share))
        numbers = self.texts[self.is_number]
        if all(map(_MONTH_AND_YEAR.fullmatch, numbers)):
            return True
        padded = [shape for shape in shapes if _LEADING_ZERO.fullmatch(shape)]
        # An instrument pads its measurements too, but gives all the same decimals.
        if not padded or len(decimals) == 1:
            return False
        would_merge = len({text.strip("0") for text in numbers}) < len(set(numbers))
        return would_merge or not all(map(str.isdigit, padded))

    def values(self, mark: str) -> np.ndarray:
        """The numbers, with NaN for each text that is none with this decimal mark."""
        fits, units = self.fits[mark], self.units
        text = _narrow(_BETWEEN.join(self.texts[fits]))
        thousands = "," if mark == "." else "."
        # The longest unit first, since "р." holds both "р" and a mark.
        signs = sorted(set(units[fits]), key=len, reverse=True)
        for sign in [*signs, thousands, *_SPACES, *"()−"]:
            text = text.replace(sign, "")
        cells = text.replace(mark, ".").split(_BETWEEN)[: fits.sum()]
        sizes = [cell.strip("+-") or "0" for cell in cells]
        for position in np.flatnonzero(units[fits] == "%"):
            # Dividing by 100 could be off in the last digit.
            sizes[position] = str(Decimal(sizes[position]).scaleb(-2))
        values = np.full(len(fits), np.nan)
        values[fits] = np.fromiter(map(float, sizes), float, len(sizes))
        return np.where(self._each(_NEGATIVE.search), 0 - values, values)

    def _each(self, test: Callable[[str], object]) -> np.ndarray:
        passes = np.array([bool(test(shape)) for shape in self._shapes], dtype=bool)
        return passes[self._shape_of]
