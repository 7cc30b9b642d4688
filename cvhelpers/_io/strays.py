"""Refuse the few cells that do not fit their column, for all columns at once."""

from typing import NamedTuple

import numpy as np

from .._advice import Refusal
from .._formatting import joined, listed
from .options import Options
from .raw import RawTable

_PLACES_LISTED, _MOST_MARKS = 5, 20


class Strays(NamedTuple):
    """The texts in a column of numbers or dates that are none."""

    kind: str
    texts: list[str]
    lines: list[int]  # where each one first stands


def refuse_strays(
    strays: dict[str, Strays],
    columns: dict[str, np.ndarray],
    raw: RawTable,
    options: Options,
) -> None:
    """Describe the first such column, and give fixes that serve them all."""
    if not strays:
        return
    (name, first), *others = strays.items()
    pairs = zip(first.texts, first.lines, strict=True)
    places = joined(
        [f"{text!r} on line {line}" for text, line in pairs], _PLACES_LISTED
    )
    found = f"Column {name!r} holds {first.kind}, except for {places}."
    if others:
        found += f" Such cells are also in {listed(dict(others))}."
    if repeats := raw.lines_of_names():
        raise Refusal(found, options.skipping(*repeats, when="To drop repeated names"))
    words = list(dict.fromkeys(text for s in strays.values() for text in s.texts))
    # In a column of texts, the same word would be a value.
    is_safe = len(words) <= _MOST_MARKS and all(
        set(words).isdisjoint(cells)
        for other, cells in columns.items()
        if cells.dtype == object and other not in strays
    )
    as_missing = options.as_missing(name, words) if is_safe else None
    raise Refusal(found, as_missing, options.keeping(*strays))
