"""What the rows and the target show, whatever the columns mean."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._advice import Fix
from .._data.arrays import fractions, spelt_alike
from .._data.task import MOST_INTEGER_CLASSES
from .._formatting import listed, plain
from .._splitting.copies import NOT_COPIES, find_copies
from .._splitting.dataset import Dataset
from .finding import Finding, finding

# A class is rare when it is below both of these.
_RARE_ROWS, _RARE_SHARE = 20, 0.05
# Whole numbers could be classes when they are few or leave no holes, and recur.
_MOST_SCATTERED_CODES, _FEWEST_ROWS_PER_CODE = 50, 5
# With a larger share of the rows, repeats across groups or times can move the score.
_SERIOUS_SHARE_OF_COPIES = 0.1


def copied_rows(data: Dataset, has_own_folds: bool) -> Iterator[Finding]:
    """Rows with identical features, and whether the split keeps them together."""
    if data.units.kind == "sets of copies":
        done = "cvhelpers keeps them on one side of every split"
        if has_own_folds:
            done = (
                "They stayed on one side of the test split, but your cv may divide them"
            )
        yield finding(
            "copied-rows",
            f"{data.units.n_shared_rows:,} of {len(data):,} rows have the features of "
            f"another row, IDs aside, and may be copies. {done}. Remove them if they are "
            "a mistake.",
            NOT_COPIES,
            topic="split",
        )
    elif data.units.kind != "rows" and not data.are_rows_independent:
        yield from _copies_across_units(data)


def _copies_across_units(data: Dataset) -> Iterator[Finding]:
    if (copies := find_copies(data, data.task)) is None:
        return
    rows = pd.DataFrame(
        {"set": copies, "y": np.asarray(data.y), "unit": data.units.codes}
    )
    n_units = rows.groupby(["set", "y"])["unit"].transform("nunique")
    if n_divided := int((n_units > 1).sum()):
        yield finding(
            "copied-rows",
            f"{n_divided:,} of {len(data):,} rows have the same features and target as "
            f"a row in another of your {data.units.kind}, so they may fall on both "
            "sides of a split. If they are copies, the score is too good: remove them.",
            topic="score"
            if n_divided > _SERIOUS_SHARE_OF_COPIES * len(data)
            else "split",
        )


def single_row_groups(data: Dataset) -> Iterator[Finding]:
    """Groups that keep nothing together."""
    if data.groups is None or data.are_rows_independent:
        return
    if len(pd.unique(data.groups)) == len(data):
        yield finding(
            "single-row-groups",
            "Every row is its own group, so the groups do nothing and related rows can "
            "still be split.",
            Fix("groups", python="pass the column that names the subject as groups="),
        )


def similar_labels(data: Dataset) -> Iterator[Finding]:
    """Classes that may be one class, typed in two ways."""
    if alike := spelt_alike(data.classes):
        yield finding(
            "similar-labels",
            f"The classes {listed(alike)} differ only in case or spaces, and count as "
            "different answers.",
            Fix("spelling", ..., "If that is a slip", "use y.str.strip().str.lower()"),
        )


def rare_class(data: Dataset) -> Iterator[Finding]:
    """A class with too few rows to be judged."""
    sizes = data.class_sizes
    if len(sizes) and sizes.min() < min(_RARE_ROWS, _RARE_SHARE * len(data)):
        yield finding(
            "rare-class",
            f"Class {plain(data.classes[sizes.argmin()])!r} has only {sizes.min()} of "
            f"{len(data):,} rows, so the score says little about it. Collect more, or "
            "merge it with another.",
            Fix("task", "regression", "If the target is a quantity")
            if data.classes.dtype.kind in "iuf"
            else None,
            topic="task",
        )


def possible_classes(data: Dataset) -> Iterator[Finding]:
    """Whole numbers that were taken for a quantity, and could be codes of classes."""
    if data.task != "regression" or not data.is_task_inferred:
        return
    values = pd.unique(np.asarray(data.y))
    could_be_codes = len(values) <= _MOST_SCATTERED_CODES or np.ptp(values) < len(
        values
    )
    recur = len(data) >= _FEWEST_ROWS_PER_CODE * len(values)
    if could_be_codes and recur and not len(fractions(values)):
        yield finding(
            "possible-classes",
            f"The target holds {len(values):,} distinct whole numbers. Over "
            f"{MOST_INTEGER_CLASSES} are taken for a quantity.",
            Fix("task", "classification", "If they stand for classes"),
            topic="task",
        )
