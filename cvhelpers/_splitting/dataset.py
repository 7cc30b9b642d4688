"""Rows whose task and units are settled, once, for every later step."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Literal

import numpy as np
import pandas as pd

from .._advice import Fix, Refusal
from .._data.arrays import encode, take
from .._data.part import Part
from .._data.task import Task, check_task, infer_task
from .copies import find_copies

Role = Literal["all", "training", "validation", "test"]


@dataclass(frozen=True)
class Units:
    """What no split may divide. Splits, folds and intervals all follow these."""

    kind: Literal["times", "groups", "sets of copies", "rows"]
    codes: np.ndarray  # each row's unit; times are numbered from the earliest

    def __len__(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def n_shared_rows(self) -> int:
        """The number of rows that share their unit with another row."""
        sizes = np.bincount(self.codes)
        return int(sizes[sizes > 1].sum())

    def take(self, rows: np.ndarray) -> "Units":
        """The units of some rows, numbered afresh."""
        if self.kind != "rows":
            codes, distinct = pd.factorize(self.codes[rows], sort=self.kind == "times")
            if self.kind != "sets of copies" or len(distinct) < len(rows):
                return Units(self.kind, codes)
        return Units("rows", np.arange(len(rows)))


class Dataset(Part):
    """A checked `Part` with its task. Its subsets inherit the task, units and gap."""

    def __init__(
        self, part: Part, task: Task | None, role: Role = "all", gap: int = 0
    ) -> None:
        self.X, self.y, self.groups, self.time = part.X, part.y, part.groups, part.time
        self.rows, self.role = np.arange(len(part)), role
        self.is_task_inferred = task is None
        self.task = infer_task(self.y) if task is None else task
        check_task(self.y, self.task)
        self.gap = _checked_gap(gap, part)
        # For held-out rows, the training set: it settles the default metric.
        self.train: Dataset | None = None

    @cached_property
    def units(self) -> Units:
        """The one splitting rule: times if given, else groups, else sets of copies."""
        if self.time is not None:
            return Units("times", pd.factorize(self.time, sort=True)[0])
        if self.groups is not None:
            return Units("groups", encode(self.groups))
        if (copies := find_copies(self, self.task)) is not None:
            return Units("sets of copies", copies)
        return Units("rows", np.arange(len(self)))

    @cached_property
    def _factorized_y(self) -> tuple[np.ndarray, np.ndarray]:
        if self.task == "regression":
            return np.zeros(len(self), dtype=int), np.array([])
        return pd.factorize(np.asarray(self.y), sort=True)

    @property
    def class_codes(self) -> np.ndarray:
        """Each row's position in ``classes``; all zeros for regression."""
        return self._factorized_y[0]

    @property
    def classes(self) -> np.ndarray:
        """The sorted classes; empty for regression."""
        return self._factorized_y[1]

    @property
    def class_sizes(self) -> np.ndarray:
        """The number of rows in each of ``classes``."""
        return np.bincount(self.class_codes)[: len(self.classes)]

    def subset(self, rows: np.ndarray, role: Role) -> "Dataset":
        """The rows at the given positions, which need no second check."""
        part = object.__new__(Dataset)  # __init__ would decide the task again.
        part.X, part.y = take(self.X, rows), take(self.y, rows)
        part.groups = None if self.groups is None else take(self.groups, rows)
        part.time = None if self.time is None else take(self.time, rows)
        part.rows, part.role, part.train = rows, role, None
        part.task, part.is_task_inferred = self.task, self.is_task_inferred
        part.units, part.gap = self.units.take(rows), self.gap
        return part

    def time_of(self, row: int | np.integer) -> str:
        """One row's time as people read it."""
        return str(pd.Series(self.time).iloc[row]).removesuffix(" 00:00:00")

    def before_gap(self, rows: np.ndarray, held: np.ndarray) -> np.ndarray:
        """Those of ``rows`` that lie over ``gap`` times before the held-out rows."""
        times = self.units.codes
        return rows[times[rows] < times[held].min() - self.gap]


def _checked_gap(gap: int, part: Part) -> int:
    if not isinstance(gap, Integral) or isinstance(gap, bool) or gap < 0:
        raise ValueError(
            f"gap={gap!r}: give the number of distinct times to leave out, a whole "
            "number of 0 or more. For 30 days of daily rows, that is gap=30."
        )
    if gap and part.time is None:
        raise Refusal(
            f"A gap of {gap} counts times, but there are none.",
            Fix(
                "time",
                python="pass time=, such as time=range(len(X)) for rows in order",
            ),
            Fix("gap", 0, "If the rows have no order"),
        )
    return int(gap)
