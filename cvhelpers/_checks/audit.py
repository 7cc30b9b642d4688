"""Look through a table for what makes cross-validation mislead."""

from typing import Literal

from numpy.typing import ArrayLike

from .._data.columns import Column, columns_of
from .._data.part import Part
from .._data.task import Task
from .._splitting.dataset import Dataset
from .columns import (
    free_text,
    id_column,
    infinite_values,
    mostly_missing,
    unread_values,
)
from .far_values import far_target, missing_code
from .finding import Finding, serious_first
from .leaks import target_leak, too_recent_target
from .rows import (
    copied_rows,
    possible_classes,
    rare_class,
    similar_labels,
    single_row_groups,
)
from .split import split_findings
from .subjects import group_column, groups_as_feature
from .times import time_column


def audit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    task: Task | None = None,
    test: Part | None = None,
) -> list[Finding]:
    """Check a table for copied rows, leaks, IDs, and undeclared groups or time.

    With ``test``, it also checks a split that you made yourself.

    Parameters
    ----------
    X, y
        The features and the target, matched by position. With ``test``, the training rows.
    groups : one value per row, optional
        The subject of each row. Without it, a column that looks like one is reported.
    time : one value per row, optional
        The time of each row. Without it, a column of dates is reported.
    task : {"classification", "regression"}, optional
        By default text, booleans, categories and whole numbers with at most 10
        distinct values are classes.
    test : Part, optional
        Your test rows, as ``Part(X_test, y_test)``, with their ``groups`` and ``time``
        if the training rows have those. It reports rows or groups on both sides, test
        times that are not later, and classes or columns that one side lacks.

    Returns
    -------
    list of Finding
        The serious ones first. Empty when nothing was found, which does not prove
        that nothing is wrong.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True)
    >>> [(f.code, f.columns) for f in audit(X.assign(bill=3 * y), y)]
    [('target-leak', ('bill',))]
    >>> [f.code for f in audit(X[:300], y[:300], test=Part(X[280:], y[280:]))]
    ['shared-rows']
    """
    data = Dataset(Part(X, y, groups, time), task)
    findings = [] if test is None else split_findings(data, test)
    findings += column_findings(data, list(columns_of(data)), None)
    return serious_first(findings + row_findings(data))


def column_findings(
    data: Dataset, columns: list[Column], candidates: Literal["default", "own"] | None
) -> list[Finding]:
    """What the columns show, for the candidates that ran on them, if any did."""
    subjects = list(group_column(data, columns))
    # Making a subject the groups settles what else its column shows.
    named = {name for f in subjects if f.is_serious for name in f.columns}
    others = [column for column in columns if column.name not in named]
    findings = [
        *target_leak(data, columns, named),
        *too_recent_target(data, columns),
        *groups_as_feature(data, columns, is_left_out=candidates == "default"),
        *time_column(
            data, columns, has_subjects=bool(named) or data.groups is not None
        ),
        *subjects,
        *id_column(others, is_left_out=candidates == "default"),
        *missing_code(columns),
        *infinite_values(columns),
        *mostly_missing(columns),
    ]
    if candidates != "own":  # The user's pipeline has dealt with any text.
        findings += [*unread_values(others), *free_text(columns)]
    return findings


def row_findings(data: Dataset, has_own_folds: bool = False) -> list[Finding]:
    """What the rows and the target show."""
    return [
        *far_target(data),
        *copied_rows(data, has_own_folds),
        *single_row_groups(data),
        *similar_labels(data),
        *rare_class(data),
        *possible_classes(data),
    ]
