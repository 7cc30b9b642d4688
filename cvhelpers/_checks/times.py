"""Find columns that hold the time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from .._advice import Fix, in_python
from .._data.columns import Column
from .._splitting.dataset import Dataset
from .finding import Finding, column_finding, finding
from .level_effects import moves_target

_FEWEST_TIMES_TO_SEARCH, _FEWEST_TIMES_FOR_FIVE_FOLDS = 3, 8
_MOST_P_VALUE = 0.01
_RISK = "A shuffled split trains on the future and makes a forecast look too good."
_WHEN = "If the model is for later rows"


def time_column(
    data: Dataset, columns: list[Column], has_subjects: bool
) -> Iterator[Finding]:
    """Dates among the features or in the index, with no ``time``."""
    if data.time is not None:
        return
    times = [column for column in columns if column.is_time]
    n_times = max((len(column.levels) for column in times), default=0)
    fixes: list[Fix | str] = [
        Fix("time", when=_WHEN, python="pass the column as time=")
    ]
    if n_times < _FEWEST_TIMES_TO_SEARCH:
        fixes = [f"{_WHEN}, train on its first value and test on its second."]
    elif n_times < _FEWEST_TIMES_FOR_FIVE_FOLDS:
        fixes.append(Fix("cv", 1, "Then, as it has so few times"))
    # A column of years may only say when a survey was made. It takes a further sign.
    is_serious = (
        any(column.kind == "date" for column in times)
        or (has_subjects and n_times >= _FEWEST_TIMES_TO_SEARCH)
        or any(_orders_rows(c) or moves_target(c, data) for c in times)
    )
    yield from column_finding(
        "time-column",
        times,
        "looks like a time.",
        _RISK if is_serious else "The target shows no clear change with it.",
        *fixes,
        topic="score" if is_serious else "split",
    )
    if isinstance(getattr(data.X, "index", None), pd.DatetimeIndex | pd.PeriodIndex):
        fix = in_python("pass time=X.index", _WHEN)
        yield finding("time-column", "The index holds dates.", _RISK, fix)


def _orders_rows(column: Column) -> bool:
    """Whether the table runs through the times in order, once or for each subject."""
    if column.is_in_blocks:
        return True
    ranks = pd.factorize(column.values, sort=True)[0]
    steps = np.diff(ranks[np.argsort(column.rows)])
    n_up, n_changes = np.count_nonzero(steps > 0), np.count_nonzero(steps)
    return stats.binomtest(n_up, n_changes).pvalue < _MOST_P_VALUE
