"""Facts about a split that the user made themselves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .._data.part import Part
from .._formatting import counted, listed
from .._splitting.dataset import Dataset
from .._splitting.overlap import find_overlap
from .finding import Finding, finding


def split_findings(train: Dataset, test: Part) -> list[Finding]:
    """What the two sides share, and what one of them lacks."""
    if not isinstance(test, Part):
        raise TypeError(f"test is a {type(test).__name__}. Pass Part(X_test, y_test).")
    for name in "groups", "time":
        if (getattr(train, name) is None) != (getattr(test, name) is None):
            raise ValueError(
                f"Only one side has {name}. Pass {name}= to audit for the training rows, "
                "and to Part for the test rows."
            )
    return [
        *_shared_rows(train, test),
        *_shared_groups(train, test),
        *_test_not_later(train, test),
        *_missing_class(train, test),
        *_missing_column(train, test),
    ]


def _shared_rows(train: Dataset, test: Part) -> Iterator[Finding]:
    if not train.are_rows_independent and (count := find_overlap(train, test).n_rows):
        yield finding(
            "shared-rows",
            f"{count:,} of {len(test):,} test rows are also training rows, so the score "
            "is too good. Remove copies with drop_duplicates() before train_test_split, "
            "and oversample only after it.",
        )


def _shared_groups(train: Dataset, test: Part) -> Iterator[Finding]:
    # A forecast may be for known subjects.
    if train.units.kind != "groups" or train.are_rows_independent:
        return
    groups = pd.Series(test.groups)
    if len(shared := groups[groups.isin(train.groups)]):
        yield finding(
            "shared-groups",
            f"{len(shared):,} of {len(test):,} test rows are from "
            f"{counted(shared.nunique(), 'group')} with training rows too "
            f"({listed(shared.unique(), 3)}), so the score is not for new groups. Split "
            "with GroupShuffleSplit.",
        )


def _test_not_later(train: Dataset, test: Part) -> Iterator[Finding]:
    if train.time is None:
        return
    last = train.units.codes.argmax()
    try:
        count = (pd.Series(test.time) <= pd.Series(train.time).iloc[last]).sum()
    except TypeError as error:
        raise ValueError(f"Give both sides' time the same type. {error}") from error
    if count:
        yield finding(
            "test-not-later",
            f"{count:,} of {len(test):,} test rows are not later than the last training "
            f"time, {train.time_of(last)}, so the score is not for a forecast. Choose a "
            "time, train on the rows before it, and test on the others.",
        )


def _missing_class(train: Dataset, test: Part) -> Iterator[Finding]:
    if train.task == "regression":
        return
    ours, theirs = pd.Series(np.asarray(train.y)), pd.Series(np.asarray(test.y))
    fix = "Pass stratify=y to train_test_split, and spell the labels alike."
    if train.units.kind == "groups":
        fix = "Split with StratifiedGroupKFold, and spell the labels alike."
    elif train.units.kind == "times":
        fix = "Cut at another time, and spell the labels alike."
    for side, risk, lacking in [
        ("training", "no model can predict it", theirs[~theirs.isin(ours)]),
        ("test", "the score says nothing about it", ours[~ours.isin(theirs)]),
    ]:
        if len(lacking):
            yield finding(
                "missing-class",
                f"The {side} rows lack class {listed(lacking.unique())}, so {risk}. The "
                f"other side has {counted(len(lacking), 'such row')}. {fix}",
            )


def _missing_column(train: Dataset, test: Part) -> Iterator[Finding]:
    sides = {"training": train.X, "test": test.X}
    are_named = all(isinstance(X, pd.DataFrame) for X in sides.values())
    names = {
        side: pd.Index(
            getattr(X, "columns", [])
            if are_named
            else range(np.prod(X.shape[1:], dtype=int))
        )
        for side, X in sides.items()
    }
    for side, other in [("training", "test"), ("test", "training")]:
        if len(lacking := names[other].difference(names[side], sort=False)):
            yield Finding(
                "missing-column",
                tuple(lacking),
                f"The {side} rows lack {counted(len(lacking), 'column')} of the {other} "
                f"rows ({listed(lacking)}). Split the raw table first, and make any new "
                "columns in a Pipeline, with OneHotEncoder in place of get_dummies.",
            )
