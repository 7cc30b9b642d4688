"""Step 1: set a test set aside."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import train_test_split
from sklearn.utils import check_random_state

from .._advice import Fix, Refusal, in_python
from .._data.part import Part, TooFewRowsError
from .._data.task import Task
from .._formatting import counted
from .dataset import Dataset, Role
from .deal import deal_groups
from .periods import cut_in_time
from .requirements import (
    refuse_class,
    require_classes,
    require_two_classes,
    require_units,
)


@dataclass(frozen=True, eq=False)
class Split:
    """The sets that `holdout` made.

    Attributes
    ----------
    train, test : Part
        The rows to learn from, and the rows to score once.
    validation : Part or None
        The rows to choose on, if ``validation_size`` was given.
    method : str
        How the rows were divided and why, in words.
    """

    train: Dataset
    validation: Dataset | None
    test: Dataset
    method: str = field(repr=False)


def holdout(
    X: ArrayLike,
    y: ArrayLike,
    *,
    test_size: float = 0.2,
    validation_size: float | None = None,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    gap: int = 0,
    task: Task | None = None,
    random_state: int | None = 0,
) -> Split:
    """Set a test set aside, and a validation set if asked.

    On plain rows this gives the rows of ``train_test_split`` with the same seed,
    stratified for classes. Copies of a row stay on one side, unless chance explains
    the repeats.

    Parameters
    ----------
    X, y
        The features and the target, matched by position.
    test_size, validation_size : float
        Shares of all rows, met as nearly as groups or dates allow.
    groups : one value per row, optional
        Rows of one group stay on one side. ``range(len(X))`` says that all rows are
        independent, identical ones too.
    time : one value per row, optional
        Training rows are strictly earlier than held-out rows. With ``groups`` as
        well, time sets the cut and a group may be on both sides.
    gap : int
        With ``time``, the number of distinct times to leave out before each held-out set.
        Use it when answers arrive that late. It sets only the shortest horizon.
    task : {"classification", "regression"}, optional
        By default text, booleans, categories and whole numbers with at most 10
        distinct values are classes.
    random_state : int or None
        The seed of the shuffle.

    Returns
    -------
    Split

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> holdout(*load_diabetes(return_X_y=True))
    Split(train=Part(353 rows), validation=None, test=Part(89 rows))
    """
    data = Dataset(Part(X, y, groups, time), task, gap=gap)
    try:
        return set_aside(data, test_size, validation_size, random_state)
    except TooFewRowsError as error:
        words = "try select_model(X, y, test_size=None)"
        raise Refusal(
            *error.args, in_python(words, "To do without a test set")
        ) from None


def set_aside(
    data: Dataset,
    test_size: float,
    validation_size: float | None,
    random_state: int | None,
) -> Split:
    """`holdout` on rows that are already checked."""
    shares = _shares(test_size, validation_size)
    require_two_classes(data)
    require_units(data, len(shares), "Collect more data.")
    rows = dict(
        zip(shares, _divide(data, [*shares.values()], random_state), strict=True)
    )
    if data.gap:
        rows = _with_gaps(data, rows)
    for role in rows:
        # In time, a class may die out. It is only a new one that cannot be predicted.
        if role == "training" or data.units.kind != "times":
            size = "validation_size" if role == "validation" else "test_size"
            require_classes(data, rows[role], f"the {role} set", size)

    parts = {role: data.subset(rows[role], role) for role in rows}
    train = parts.pop("training")
    for part in parts.values():
        part.train = train
    method = describe_rule(data)
    if data.gap:
        n_unused = len(data) - sum(map(len, rows.values()))
        where = "each held-out set" if "validation" in rows else "the test set"
        method += (
            f" A gap of {counted(data.gap, 'time')} before {where} leaves "
            f"{counted(n_unused, 'row')} unused."
        )
    return Split(train, parts.get("validation"), parts["test"], method)


def _shares(test_size: float, validation_size: float | None) -> dict[Role, float]:
    held_out: dict[Role, float] = {"test": test_size}
    if validation_size is not None:
        held_out = {"validation": validation_size, "test": test_size}
    for role, size in held_out.items():
        if not isinstance(size, Real) or not 0 < size < 1:
            raise ValueError(
                f"{role}_size={size!r}: give a share of the rows, such as 0.2. For no "
                "test set at all, use select_model(X, y, test_size=None)."
            )
    if sum(held_out.values()) >= 1:
        raise ValueError("test_size and validation_size leave no rows for training.")
    return {"training": 1 - sum(held_out.values()), **held_out}


def _divide(
    data: Dataset, shares: list[float], random_state: int | None
) -> list[np.ndarray]:
    """The positions of each share of the rows."""
    units = data.units
    if units.kind == "rows":
        return _divide_plain_rows(data, shares, random_state)
    if units.kind == "times":
        # The small amount keeps 0.7 * 10 from being rounded down to 6.
        ends = np.floor(np.cumsum(shares)[:-1] * len(data) + 1e-9)
        parts = cut_in_time(units.codes, ends)
        order = np.argsort(units.codes, kind="stable")
    else:
        parts = deal_groups(
            units.codes, data.class_codes, np.array(shares), random_state
        )
        order = check_random_state(random_state).permutation(len(data))
    return [order[parts[order] == part] for part in range(len(shares))]


def _divide_plain_rows(
    data: Dataset, shares: list[float], random_state: int | None
) -> list[np.ndarray]:
    """Call ``train_test_split`` once, and again on the held-out rows for a third set."""
    parts, rest = [], np.arange(len(data))
    for position in range(1, len(shares)):
        test_size = round(sum(shares[position:]) / sum(shares[position - 1 :]), 12)
        n_held = math.ceil(test_size * len(rest))
        n_smaller = min(n_held, len(rest) - n_held)
        if len(data.classes):
            counts = np.bincount(data.class_codes[rest], minlength=len(data.classes))
            if n_smaller < len(counts) or counts.min() < 2:
                refuse_class(data, int(counts.argmin()), "every set", "test_size")
        elif not n_smaller:
            raise TooFewRowsError(
                f"Too few rows: {len(data)} cannot fill every set. Collect more data.",
                Fix("test_size", when="To split in another way"),
            )
        kept, rest = train_test_split(
            rest,
            test_size=test_size,
            random_state=random_state,
            stratify=data.class_codes[rest] if len(data.classes) else None,
        )
        parts.append(kept)
    return [*parts, rest]


def _with_gaps(data: Dataset, rows: dict[Role, np.ndarray]) -> dict[Role, np.ndarray]:
    """Take the gap from the end of each set that another one follows."""
    kept = dict(rows)
    for role, following in pairwise(rows):
        kept[role] = data.before_gap(rows[role], rows[following])
        if not len(kept[role]):
            n_times = len(np.unique(data.units.codes[rows[role]]))
            raise TooFewRowsError(
                f"A gap of {data.gap} leaves no {role} rows: they span only "
                f"{counted(n_times, 'time')}. Use a smaller gap, or a smaller test set."
            )
    return kept


def describe_rule(data: Dataset) -> str:
    """How these rows are divided and why, in words."""
    if data.units.kind == "times":
        text = "Rows were cut in time order, so that every score is for a forecast."
        if data.groups is not None:
            text += " Groups may recur, so the score is for forecasting known subjects."
        return text
    how = "at random, keeping the class shares" if len(data.classes) else "at random"
    if data.units.kind == "groups":
        return (
            f"Whole groups were assigned {how}, so that the score is for groups that "
            "the model has not seen."
        )
    text = f"Rows were assigned {how}."
    if data.units.kind == "sets of copies":
        text += (
            f" {data.units.n_shared_rows:,} rows looked like copies of another row, and "
            "stayed with it."
        )
    return text
