"""The facts of one `select_model` call that only its description needs."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._formatting import counted, listed, plain
from .._metrics.metric import Metric
from .._splitting.dataset import Dataset
from .._splitting.given_folds import Folds


class Names(NamedTuple):
    """The names of the user's columns, where they have any."""

    target: Hashable | None
    groups: Hashable | None
    time: Hashable | None


@dataclass(frozen=True, eq=False)
class Run:
    """What was predicted, from what, and how. The methods return phrases."""

    names: Names
    data: Dataset
    features: list[Hashable]
    metrics: dict[str, Metric]  # under the keys of ``report.scores``
    scored: Dataset  # the test set, or the rows of all outer folds
    predicted: np.ndarray  # for ``scored``
    folds: Folds  # the one test split, or the outer folds
    is_pooled: bool  # whether the outer folds' predictions were scored together
    outer_winners: Counter[str]
    outer_failures: list[str]  # the candidates with a setting that failed there
    preparation: str
    candidates: str
    versions: str

    def describe_target(self) -> str:
        """Its name."""
        name = self.names.target
        return "y" if name is None else repr(plain(name))

    def describe_task(self, most: int) -> str:
        """The task, with up to ``most`` classes by name."""
        if not len(classes := self.data.classes):
            return "regression"
        return f"classification, {len(classes):,} classes: {listed(classes, most)}"

    def describe_features(self, most: int) -> str:
        """Their number, and up to ``most`` of their names."""
        X = self.data.X
        count = counted(len(self.features) or int(np.prod(X.shape[1:])), "feature")
        is_named = isinstance(X, pd.DataFrame) or getattr(X, "name", None) is not None
        return f"{count} ({listed(self.features, most)})" if is_named else count

    def describe_outer_winners(self) -> str:
        """How many outer folds each candidate won."""
        return ", ".join(
            f"{name!r} in {count}" for name, count in self.outer_winners.most_common()
        )

    def describe_groups(self) -> str:
        """Their number and their column."""
        count = counted(len(pd.unique(self.data.groups)), "group")
        return count + _in_column(self.names.groups)

    def describe_time(self) -> str:
        """The number of times, their column and their range."""
        times, codes = pd.Series(self.data.time), self.data.units.codes
        ends = times.iloc[[codes.argmin(), codes.argmax()]]
        first, last = (str(end).removesuffix(" 00:00:00") for end in ends)
        count = counted(len(self.data.units), "distinct time")
        return f"{count}{_in_column(self.names.time)}, from {first} to {last}"


def _in_column(name: Hashable | None) -> str:
    return "" if name is None else f" in {plain(name)!r}"
