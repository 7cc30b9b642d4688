"""Choose the columns that the default candidates use, and say how they are read."""

from collections.abc import Hashable, Iterator

import numpy as np
from scipy import sparse

from .._advice import Fix, Refusal, in_python
from .._data.columns import Column, columns_of
from .._data.dates import CONVERT_DATES
from .._data.numbers import is_number
from .._data.roles import is_the_groups, is_the_target
from .._formatting import listed
from .._splitting.dataset import Dataset
from .._splitting.identical import number_rows
from .._splitting.lags import too_recent_targets
from .preprocessing import flagged_marks
from .readers import date_reader, number_reader, shows_utc

_CONVERT_NUMBERS = Fix(
    "numbers", python="read the file with read_table, or convert the column yourself"
)
_MOST_REASONS = 8
_UNUSABLE = {"id": "an ID", "text": "free text", "constant": "constant"}


def choose_features(
    train: Dataset, columns: list[Column]
) -> tuple[list[Column], dict[Hashable, str]]:
    """The usable columns, and the reason why each other one is left out."""
    if sparse.issparse(train.X):  # It is used whole.
        return [], {}
    _refuse_repeated_names(columns)
    left_out = {c.name: why for c in columns if (why := _why_unusable(c, train))}
    used = [column for column in columns if column.name not in left_out]
    if copies := [c.name for c in used if is_the_target(c, train.y, train.task)]:
        raise Refusal(
            f"The table holds the target itself, in column {listed(copies)}: any model "
            "would just read the answer.",
            Fix("drop", python=f"use X.drop(columns={copies!r})"),
        )
    for column, fact in too_recent_targets(train, used).items():
        raise ValueError(f"Column {column.name!r} {fact}")
    if not used:
        first_few = list(left_out.items())[:_MOST_REASONS]
        reasons = ", ".join(f"{name!r} is {why}" for name, why in first_few)
        words = "pass your own, such as a pipeline that starts with TfidfVectorizer for texts"
        raise Refusal(
            f"The default candidates can use no column ({reasons or 'not a table'}).",
            Fix("candidates", python=words),
        )
    for column in used:
        _refuse_formatted_numbers(column)
    return used, left_out


def describe_retyping(columns: list[Column]) -> Iterator[str]:
    """A sentence for each column that is not read as the type that it is stored in."""
    for column in columns:
        if column.kind == "number" and column.is_text:
            sentence = f"{column.name!r} is stored as text and was read as numbers"
            if marks := flagged_marks(column):
                sentence += f", with a yes/no column for each mark ({listed(marks)})"
            yield f"{sentence}."
        elif column.kind == "clock":
            yield f"{column.name!r} holds times of day, and was read as the share of a day."
        elif shows_utc(column):
            yield f"{column.name!r} was read as times in UTC, as it names no one time zone."
        elif zone := getattr(column.values.dtype, "tz", None):
            yield f"The weekday and hour of {column.name!r} are those of its zone, {zone}."
        elif column.kind == "date" and column.is_text:
            yield f"{column.name!r} is stored as text and was read as dates."
        elif column.kind == "category" and column.values.dtype.kind in "iuf":
            yield f"{column.name!r} is named as an ID, so its numbers were read as categories."


def refuse_unreadable(columns: list[Column], test: Dataset) -> None:
    """Refuse test rows whose numbers or dates are written unlike the training rows'."""
    stored = list(columns_of(test))
    for column in (c for c in columns if c.kind in ("number", "date", "clock")):
        if not stored[column.position].is_text:
            continue
        is_numeric = column.kind == "number"
        read = number_reader([column]) if is_numeric else date_reader(column)
        try:
            read(stored[column.position].values.to_frame())
        except ValueError as error:
            raise Refusal(
                f"Column {column.name!r} holds a text in the test rows that is not a "
                f"{'number' if is_numeric else 'time'} like the others. {error}.",
                _CONVERT_NUMBERS if is_numeric else CONVERT_DATES,
            ) from error


def _why_unusable(column: Column, train: Dataset) -> str | None:
    # No held-out row shares its group with a training row, so there is nothing to learn.
    if is_the_groups(column, train):
        return "the groups"
    if column.kind == "category" and train.units.kind == "groups":
        pairs = number_rows([column.codes + 1, train.units.codes])[column.codes >= 0]
        if len(np.unique(pairs)) == len(column.levels) > 1:
            return "never alike in two groups"
    return _UNUSABLE.get(column.kind)


def _refuse_repeated_names(columns: list[Column]) -> None:
    seen = set()
    for name in (str(column.name) for column in columns):
        if name in seen:
            raise ValueError(f"X has several columns named {name!r}. Rename them.")
        seen.add(name)


def _refuse_formatted_numbers(column: Column) -> None:
    if formatted := [mark for mark in column.marks if is_number(mark.strip())]:
        raise Refusal(
            f"Column {column.name!r} holds numbers as text, such as {formatted[0]!r}.",
            _CONVERT_NUMBERS,
            in_python("use .astype('category')", "If they are labels"),
        )
