"""Phrases that both a report's sections and its method paragraph use."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from .._formatting import counted, describe_params, joined, listed, plain
from .._splitting.dataset import Dataset
from .._splitting.holdout import describe_rule
from .outcome import Outcome


def class_counts(data: Dataset) -> pd.Series:
    """The number of rows in each class, in the target's own order if it has one."""
    counts = pd.Series(data.class_sizes, data.classes)
    order = pd.Index(getattr(data.y.dtype, "categories", data.classes))
    return counts.iloc[order.get_indexer(counts.index).argsort()]


def target(report: Outcome) -> str:
    """Its name."""
    name = report.names.target
    return "y" if name is None else repr(plain(name))


def task(report: Outcome, most: int) -> str:
    """The task, with up to ``most`` classes and their sizes."""
    if report.data.task == "regression":
        return "regression"
    counts = class_counts(report.data)
    each = [f"{plain(label)!r} in {counted(n, 'row')}" for label, n in counts.items()]
    return f"classification, {len(each):,} classes: {joined(each, most)}"


def features(report: Outcome, most: int) -> str:
    """Their number, and up to ``most`` of their names."""
    X = report.data.X
    count = counted(len(report.features) or int(np.prod(X.shape[1:])), "feature")
    is_named = isinstance(X, pd.DataFrame) or getattr(X, "name", None) is not None
    return f"{count} ({listed(report.features, most)})" if is_named else count


def left_out(report: Outcome, most: int) -> str:
    """The columns that were left out, each with its reason."""
    reasons = [f"{plain(name)!r} ({why})" for name, why in report.left_out.items()]
    return joined(reasons, most)


def groups(report: Outcome) -> str:
    """Their number and their column."""
    count = counted(len(pd.unique(report.data.groups)), "group")
    return count + _in_column(report.names.groups)


def time(report: Outcome) -> str:
    """The number of times, their column and their range."""
    data, times = report.data, report.data.units.codes
    first, last = (data.time_of(row) for row in (times.argmin(), times.argmax()))
    count = counted(len(data.units), "distinct time")
    return f"{count}{_in_column(report.names.time)}, from {first} to {last}"


def horizon(report: Outcome) -> str:
    """Which forecast the score is for."""
    times = report.data.units.codes
    ahead = np.concatenate(
        [times[held] - times[train].max() for train, held in report.folds]
    )
    steps = counted(ahead.max(), "step")
    if np.ptp(ahead):
        steps = f"{ahead.min():,} to {steps}"
    step = "A step is one distinct time."
    if report.split is None:
        return (
            "Each outer fold's model was fitted once, on earlier rows. The rows that it "
            f"predicted lie {steps} ahead of those. {step}"
        )
    train = report.split.train
    return (
        f"The model was fitted once, on the rows up to "
        f"{train.time_of(train.units.codes.argmax())}. The test rows lie {steps} ahead "
        f"of that. {step}"
    )


def split(report: Outcome) -> str:
    """How the scored rows were held out."""
    data = report.data
    if report.split is not None:
        train, test = report.split.train, report.split.test
        sizes = counted(len(train), "training row"), counted(len(test), "test row")
        return f"{' and '.join(sizes)}. {report.split.method}"
    text = counted(len(report.folds), "outer fold")
    if data.time is not None:
        text += f" over the latest {counted(len(report.scored), 'row')}"
    text += f", in place of a test set. {describe_rule(data)}"
    if data.gap:
        text += f" A gap of {counted(data.gap, 'time')} lies before each outer fold."
    return text


def winner(report: Outcome) -> str:
    """The chosen candidate with its parameters."""
    name, params = report.search.best_name_, describe_params(report.search.best_params_)
    return f"{name} ({params})" if params else str(name)


def outer_winners(report: Outcome) -> str:
    """How many outer folds each candidate won."""
    (name, count), *others = report.outer_winners.most_common()
    first = f"{name!r} won {count} of the {counted(len(report.folds), 'outer fold')}"
    return ", ".join([first, *(f"{name!r} won {count}" for name, count in others)])


def _in_column(name: Hashable | None) -> str:
    return "" if name is None else f" in {plain(name)!r}"
