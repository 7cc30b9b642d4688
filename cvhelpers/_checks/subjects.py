"""Find columns that name a subject with several rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._advice import Fix
from .._data.columns import Column
from .._data.roles import is_the_groups
from .._splitting.dataset import Dataset
from .finding import Finding, Topic, column_finding
from .level_effects import share_explained

_PLACE_WORDS = {"firm", "company", "school", "hospital", "clinic", "site", "store"}
_SUBJECT_WORDS = _PLACE_WORDS | {
    *("subject", "patient", "participant", "person", "individual", "student"),
    *("user", "customer", "client", "account", "household", "family", "animal"),
    *("device", "speaker", "author", "session", "batch"),
}
_NUMBER_WORDS = {"no", "number", "code", "name"}
_LAST_PART_OF_AN_ID = r"[-_ ./][^-_ ./]*$"

_FEWEST_ROWS_PER_LEVEL = 1.5
# The fewest levels: under a subject's name, with each one's rows together, otherwise.
_FEWEST_NAMED, _FEWEST_IN_BLOCKS, _FEWEST_SCATTERED = 4, 10, 20
# Subjects have similar numbers of rows, where counts and categories have a commonest
# value. The largest level, over the mean one and as a share of the rows:
_LARGEST_LEVEL, _LARGEST_SHARE = 3, 0.15
_LEAST_EXPLAINED, _NEARLY_ALL = 0.2, 0.8
_FEW_ROWS, _MOST_SPREAD = 10, 0.5  # of a level; the second is a share of the mean


def group_column(data: Dataset, columns: list[Column]) -> Iterator[Finding]:
    """Columns named as a subject, and the one whose levels explain most of the target."""
    if data.groups is not None:
        return
    risk = "A model that has met the subject scores too well."
    when = "If it is for new subjects"
    if data.time is not None:
        risk, when = "", "To compare the model with each subject's own last value"
    fix = Fix("groups", when=when, python="pass the column as groups=")
    shares = {column: _subject_effect(column, data, columns) for column in columns}
    named = [c for c in columns if _has_repeated_levels(c) and _is_named_as_subject(c)]
    found = dict.fromkeys(named, "looks like a subject with several rows.")
    best = max(shares, key=shares.__getitem__, default=None)
    if best is None or shares[best] < _LEAST_EXPLAINED:
        yield from _subjects_inside_ids(data, columns, risk, when)
    elif not any(shares[column] >= _LEAST_EXPLAINED for column in named):
        found[best] = (
            f"rows that share one of its {len(best.levels):,} values have similar targets, "
            "as the rows of a subject do."
        )
    for column, sign in found.items():
        topic: Topic = (
            "split" if _is_like_a_category(column, shares[column]) else "score"
        )
        yield from column_finding(
            "group-column", [column], sign, risk, fix, topic=topic
        )


def groups_as_feature(
    data: Dataset, columns: list[Column], is_left_out: bool
) -> Iterator[Finding]:
    """The groups' own column where a model may read it, or numbers that seem to be it."""
    if data.groups is None or data.time is not None:
        return
    named = [
        column
        for column in columns
        if column.is_relabelling_of(data.groups)
        and (
            not is_left_out
            if is_the_groups(column, data)
            else _may_number_subjects(column)
        )
    ]
    yield from column_finding(
        "groups-as-feature",
        named,
        "has one value for each group. A group's label says nothing about new groups, and "
        "can leak the order of the file.",
        Fix("drop", when="If it is such a label", python="drop it"),
    )


def _may_number_subjects(column: Column) -> bool:
    if column.kind != "number" or not _has_repeated_levels(column):
        return False
    n_levels = len(column.levels)
    is_packed = n_levels >= _FEWEST_SCATTERED and np.ptp(column.numbers) < 2 * n_levels
    return is_packed or _is_named_as_subject(column)


def _subjects_inside_ids(
    data: Dataset, columns: list[Column], risk: str, when: str
) -> Iterator[Finding]:
    """IDs such as rec_S01_1 and rec_S01_2, which differ only in their last part."""
    for column in (c for c in columns if c.kind == "id" and c.is_text):
        stems = column.values.astype("str").str.replace(
            _LAST_PART_OF_AN_ID, "", regex=True
        )
        subjects = replace(column, name="", values=stems.astype("category"))
        if _subject_effect(subjects, data, columns) >= _LEAST_EXPLAINED:
            code = f"X[{column.name!r}].str.replace({_LAST_PART_OF_AN_ID!r}, '', regex=True)"
            yield from column_finding(
                "group-column",
                [column],
                f"starts with what looks like a subject, such as {subjects.levels[0]!r}.",
                risk,
                Fix("subject", when=when, python=f"pass groups={code}"),
            )


def _subject_effect(column: Column, data: Dataset, columns: list[Column]) -> float:
    if not _has_repeated_levels(column):
        return 0.0
    if _is_named_as_subject(column) or _has_shape_of_subjects(column):
        return share_explained(column, data, columns)
    return 0.0


def _has_repeated_levels(column: Column) -> bool:
    if column.kind in ("id", "constant", "clock") or column.is_time:
        return False
    if column.has_fractions or column.looks_like:
        return False
    n_filled = np.count_nonzero(column.codes >= 0)
    return bool(
        _FEWEST_NAMED <= len(column.levels) <= n_filled / _FEWEST_ROWS_PER_LEVEL
    )


def _is_named_as_subject(column: Column) -> bool:
    *_, before, last = ["", *column.words]
    if last == "id" or (last in _NUMBER_WORDS and before in _SUBJECT_WORDS):
        return True
    if last in _SUBJECT_WORDS and column.kind == "number":
        # Under a bare name such as "hospital", numbers could as well count visits.
        return column.is_in_blocks or _has_shape_of_subjects(column)
    return last in _SUBJECT_WORDS


def _has_shape_of_subjects(column: Column) -> bool:
    """Whether the levels are of like size, and many or else in blocks of rows."""
    sizes = np.bincount(column.codes[column.codes >= 0])
    if len(sizes) < _FEWEST_IN_BLOCKS or sizes.max() > _LARGEST_SHARE * sizes.sum():
        return False
    if column.kind == "number" and sizes.max() > _LARGEST_LEVEL * sizes.mean():
        return False
    return len(sizes) >= _FEWEST_SCATTERED or column.is_in_blocks


def _is_like_a_category(column: Column, explained: float) -> bool:
    """Whether new rows will probably have the same levels, as with towns or shops."""
    sizes = np.bincount(column.codes[column.codes >= 0])
    if column.is_in_blocks or sizes.mean() <= _FEW_ROWS:
        return False
    if _is_named_as_subject(column):
        return explained < _LEAST_EXPLAINED and not _PLACE_WORDS.isdisjoint(
            column.words
        )
    return bool(explained < _NEARLY_ALL and sizes.std() > _MOST_SPREAD * sizes.mean())
