"""What the columns show by themselves."""

import re
from collections.abc import Iterator

import numpy as np

from .._advice import Fix, in_python
from .._data.columns import Column
from .._data.dates import CONVERT_DATES
from .._data.numbers import is_number
from .._defaults.readers import NO_VALUE
from .._formatting import listed
from .finding import Finding, column_finding

_MOSTLY = 0.5
_FEW_MARKS, _FEW_LEVELS = 5, 30  # So few each get a column, and little is lost.


def id_column(columns: list[Column], is_left_out: bool) -> Iterator[Finding]:
    """A row number or an ID, which is serious only where a model may read it."""
    done = "The default candidates leave it out."
    fix = in_python("drop it", "For other models")
    if is_left_out:
        done = "It was left out."
        fix = in_python("pass your own candidates", "If it is a real feature")
    yield from column_finding(
        "id-column",
        [column for column in columns if column.kind == "id"],
        "looks like a row number or ID. It says nothing about new rows, and can leak "
        f"the order of the file. {done}",
        fix,
        topic="columns" if is_left_out else "score",
    )


def unread_values(columns: list[Column]) -> Iterator[Finding]:
    """Numbers with a mark, or dates, in a form that no rule can safely read."""
    for column in columns:
        if lost := list(filter(_is_unread, column.marks)):
            found = f"holds numbers with a mark, such as {lost[0]!r}. Those count as missing."
        elif column.looks_like:
            found = (
                f"looks like {column.looks_like} in a form that cannot be read, such as "
                f"{listed(column.levels, 3)}. As categories, they lose their order and size."
            )
        else:
            continue
        is_much = len(lost) > _FEW_MARKS if lost else len(column.levels) > _FEW_LEVELS
        fix = Fix(
            "numbers", python="convert it to numbers, and keep what each mark means"
        )
        yield from column_finding(
            "unread-values",
            [column],
            found,
            CONVERT_DATES if column.looks_like == "dates" else fix,
            topic="score" if is_much else "columns",
        )


def _is_unread(text: str) -> bool:
    return not (re.match(NO_VALUE, text) or is_number(text.strip()))


def free_text(columns: list[Column]) -> Iterator[Finding]:
    """Phrases beside other columns. A lone column of texts is meant for a text model."""
    yield from column_finding(
        "free-text",
        [column for column in columns if column.kind == "text" and len(columns) > 1],
        "looks like free text, which as a category would only be memorized. The "
        "default candidates leave it out.",
        in_python("pass a text pipeline", "To use it"),
        topic="columns",
    )


def infinite_values(columns: list[Column]) -> Iterator[Finding]:
    """Infinities, which few models accept."""
    yield from column_finding(
        "infinite-values",
        [c for c in columns if c.kind == "number" and np.isinf(c.numbers).any()],
        "holds infinite values, often from a division by zero. The default candidates "
        "treat them as missing. Check how the column was computed.",
        topic="columns",
    )


def mostly_missing(columns: list[Column]) -> Iterator[Finding]:
    """Columns with few values."""
    yield from column_finding(
        "mostly-missing",
        [column for column in columns if column.values.isna().mean() > _MOSTLY],
        "over half of the values are missing, so models mostly see a filled-in guess. "
        "Find out why they are missing.",
        Fix("drop", when="If it is of no use", python="drop it"),
        topic="columns",
    )
