"""Choose the columns that the default candidates use, and say how they are read."""

from collections.abc import Hashable, Iterator

from scipy import sparse

from .._data.columns import Column
from .._data.numbers import is_number
from .._data.roles import is_the_groups, is_the_target
from .._formatting import listed
from .._splitting.dataset import Dataset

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
        raise ValueError(
            f"X holds the target itself, in column {listed(copies)}: any model would "
            f"just read the answer. Use X.drop(columns={copies!r})."
        )
    if not used:
        first_few = list(left_out.items())[:_MOST_REASONS]
        reasons = ", ".join(f"{name!r} is {why}" for name, why in first_few)
        raise ValueError(
            f"The default candidates can use no column of X ({reasons or 'not a table'}). "
            "Pass your own candidates, such as a pipeline that starts with "
            "TfidfVectorizer for texts."
        )
    for column in used:
        _refuse_formatted_numbers(column)
    return used, left_out


def describe_retyping(columns: list[Column]) -> Iterator[str]:
    """A sentence for each column that is not read as the type that it is stored in."""
    for column in columns:
        if column.kind == "number" and column.is_text:
            sentence = f"{column.name!r} is stored as text and was read as numbers"
            if column.marks:
                sentence += (
                    f", with a yes/no column for each mark ({listed(column.marks)})"
                )
            yield f"{sentence}."
        elif column.kind == "date" and column.is_text:
            yield f"{column.name!r} is stored as text and was read as dates."
        elif column.kind == "category" and column.values.dtype.kind in "iuf":
            yield f"{column.name!r} is named as an ID, so its numbers were read as categories."


def _why_unusable(column: Column, train: Dataset) -> str | None:
    # No held-out row shares its group with a training row, so there is nothing to learn.
    return "the groups" if is_the_groups(column, train) else _UNUSABLE.get(column.kind)


def _refuse_repeated_names(columns: list[Column]) -> None:
    seen = set()
    for name in (str(column.name) for column in columns):
        if name in seen:
            raise ValueError(f"X has several columns named {name!r}. Rename them.")
        seen.add(name)


def _refuse_formatted_numbers(column: Column) -> None:
    if formatted := [mark for mark in column.marks if is_number(mark.strip())]:
        raise ValueError(
            f"Column {column.name!r} holds numbers as text, such as {formatted[0]!r}. "
            "Read the file with read_table, which converts them, or convert them "
            "yourself. If they are labels, use .astype('category')."
        )
