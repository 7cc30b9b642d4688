"""Check the folds of a splitter or a list that the user passed."""

import warnings
from collections.abc import Iterable
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import BaseCrossValidator, PredefinedSplit

from .._formatting import counted, listed, plain
from .dataset import Dataset

Fold = tuple[np.ndarray, np.ndarray]
Folds = list[Fold]
CV: TypeAlias = int | BaseCrossValidator | Iterable[tuple[ArrayLike, ArrayLike]]


def given_folds(data: Dataset, cv: CV) -> Folds:
    """The folds as pairs of positions, if they respect the groups, time and classes."""
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv={cv!r}: give 2 or more folds, a splitter or a list.")
    pairs = _split(data, cv) if hasattr(cv, "split") else cv
    folds = [_as_fold(pair, number, len(data)) for number, pair in enumerate(pairs, 1)]
    if not folds:
        raise ValueError("cv gave no folds. A generator works once: pass a list.")

    checks = []
    if data.time is not None:
        checks.append(_time_fault)
    elif data.groups is not None:
        checks.append(_group_fault)
    # A forecast may meet a new class, and its score should count that.
    if len(data.classes) and not is_forward(data, folds):
        checks.append(_class_fault)
    for check in checks:
        for number, (train, validation) in enumerate(folds, start=1):
            if fault := check(data, train, validation):
                raise ValueError(f"Fold {number} of cv {fault}")
    return folds


def is_forward(data: Dataset, folds: Folds) -> bool:
    """Whether the folds follow ``time``, or the rows as ``TimeSeriesSplit``'s do."""
    if data.time is not None:
        return True
    if len(folds) == 1:
        return False
    return all(train.max() < held.min() for train, held in folds) and all(
        one.max() < following.max() for (_, one), (_, following) in pairwise(folds)
    )


def refuse_folds_by_order(data: Dataset, folds: Folds) -> None:
    """Refuse folds that rest on the order of the rows, which a random test set loses."""
    if data.time is not None:
        return
    is_in_blocks = all(np.ptp(held) + 1 == len(held) > 1 for _, held in folds)
    if (is_in_blocks and data.groups is None) or is_forward(data, folds):
        raise ValueError(
            "cv cuts the rows by their order, but select_model holds rows out at "
            "random. If the order is that of time, pass time=, such as "
            "time=range(len(X)). If it means nothing, pass a number, such as cv=5."
        )


def gap_of(data: Dataset, folds: Folds) -> int:
    """The number of times that every fold leaves out before its validation rows."""
    if data.time is None:
        return 0
    times = data.units.codes
    return int(min(times[held].min() - times[train].max() for train, held in folds)) - 1


def refuse_wider_gap(data: Dataset, folds: Folds, gap: int, scored_on: str) -> None:
    """Refuse folds that wait longer than the rows which give the reported score."""
    if (wider := gap_of(data, folds)) > gap:
        raise ValueError(
            f"cv leaves a gap of {counted(wider, 'time')} before each validation fold, "
            f"but the gap before {scored_on} is {gap}. The score would be for an easier "
            f"forecast. Pass gap={wider} as well."
        )


def _split(data: Dataset, cv: BaseCrossValidator) -> Folds:
    name = type(cv).__name__
    if isinstance(cv, PredefinedSplit) and len(cv.test_fold) != len(data):
        raise ValueError(
            f"The PredefinedSplit labels {len(cv.test_fold):,} rows, but {len(data):,} are "
            "being split: select_model sets test rows aside first. To keep each label's "
            "rows together, pass the labels as groups= and a number of folds as cv=."
        )
    with warnings.catch_warnings():
        # Whether the splitter kept the groups whole is checked later.
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        try:
            return list(cv.split(data.X, data.y, data.groups))
        except ValueError as error:
            lacks_groups = data.groups is None and "groups" in str(error)
            fix = "each row's group as groups=" if lacks_groups else "a number as cv="
            raise ValueError(
                f"{name} could not split {counted(len(data), 'row')}. Pass {fix}. The "
                f"cause: {error}"
            ) from error


def _as_fold(pair: Iterable[ArrayLike], number: int, n_rows: int) -> Fold:
    sides = [np.asarray(side) for side in pair] if np.iterable(pair) else []
    sides = [np.flatnonzero(side) if side.dtype == bool else side for side in sides]
    if len(sides) != 2 or not all(_are_positions(side, n_rows) for side in sides):
        raise ValueError(
            f"Fold {number} of cv is not a pair of non-empty (training, validation) "
            f"positions in the {n_rows:,} rows being split, which in select_model are "
            "the training rows. Pass a number of folds instead."
        )
    return sides[0], sides[1]


def _are_positions(side: np.ndarray, n_rows: int) -> bool:
    if side.size == 0 or side.dtype.kind not in "iu":
        return False
    return bool(side.min() >= 0 and side.max() < n_rows)


def _time_fault(data: Dataset, train: np.ndarray, validation: np.ndarray) -> str:
    codes = data.units.codes
    last, first = train[codes[train].argmax()], validation[codes[validation].argmin()]
    n_between = codes[first] - codes[last] - 1
    if n_between >= data.gap:
        return ""
    if n_between >= 0:
        return (
            f"leaves {counted(n_between, 'time')} out before its validation rows, but "
            f"gap={data.gap}. Pass a number of folds, such as cv=5, which keeps the gap."
        )
    return (
        f"trains on times up to {data.time_of(last)} but validates from "
        f"{data.time_of(first)}. Pass a number of folds, such as cv=5, to split by the "
        "times that you gave."
    )


def _group_fault(data: Dataset, train: np.ndarray, validation: np.ndarray) -> str:
    codes = data.units.codes
    shared = validation[np.isin(codes[validation], codes[train])]
    if not len(shared):
        return ""
    return (
        f"has rows of group {plain(np.asarray(data.groups)[shared[0]])!r} on both sides. "
        "Pass a number of folds, such as cv=5, to split by the groups that you gave."
    )


def _class_fault(data: Dataset, train: np.ndarray, validation: np.ndarray) -> str:
    codes = data.class_codes
    is_learnt = np.bincount(codes[train], minlength=len(data.classes)) > 0
    unseen = np.unique(codes[validation][~is_learnt[codes[validation]]])
    if not len(unseen):
        return ""
    return (
        f"validates on class {listed(data.classes[unseen])}, which its training rows "
        "lack. Pass a number of folds, such as cv=5, which shuffles and stratifies."
    )
