"""Draw the folds, by the same rule as the test set."""

import warnings
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import KFold, StratifiedKFold

from .._advice import Fix, Refusal, in_python
from .._data.part import Part
from .._data.task import Task
from .dataset import Dataset
from .deal import deal_groups
from .given_folds import CV, Folds, given_folds
from .periods import cut_in_time
from .requirements import require_classes, require_two_classes, require_units

_OUTER_FOLDS, _OUTER_FORWARD_FOLDS = 10, 5
_FEWEST_UNITS_TO_NEST = 3  # to train, to choose and to score


def make_folds(
    X: ArrayLike,
    y: ArrayLike,
    cv: CV = 5,
    *,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    gap: int = 0,
    task: Task | None = None,
    random_state: int | None = 0,
) -> Folds:
    """Draw cross-validation folds by the same rule as :func:`holdout`.

    Parameters
    ----------
    X, y
        The training set.
    cv : int, splitter or list of folds
        A number of folds is shuffled, and stratified for classes; with ``time`` the
        folds move forward, and one is enough. A splitter or a list is used as given, but
        refused if it breaks the ``groups``, ``time`` or ``gap`` passed with it, or if a
        fold that does not move forward validates on a class that its training rows lack.
    groups : one value per row, optional
        Rows of one group stay on one side of every fold.
    time : one value per row, optional
        Training rows are strictly earlier than validation rows. With ``groups`` as
        well, time sets the cut and a group may be on both sides.
    gap : int
        With ``time``, the number of distinct times to leave out before each validation fold.
        Use it when answers arrive that late. It sets only the shortest horizon.
    task : {"classification", "regression"}, optional
        By default text, booleans, categories and whole numbers with at most 10
        distinct values are classes.
    random_state : int or None
        The seed of the shuffle.

    Returns
    -------
    list of (ndarray, ndarray)
        Training and validation positions, good as any scikit-learn ``cv=``.

    Examples
    --------
    >>> days = [3, 3, 1, 1, 2, 2]
    >>> make_folds([[0]] * 6, [0.5, 1, 2, 3, 4, 5], cv=2, time=days)
    [(array([2, 3]), array([4, 5])), (array([2, 3, 4, 5]), array([0, 1]))]
    """
    data = Dataset(Part(X, y, groups, time), task, gap=gap)
    return draw_folds(data, cv, random_state)


def draw_folds(data: Dataset, cv: CV, random_state: int | None) -> Folds:
    """`make_folds` on rows that are already checked."""
    require_two_classes(data)
    is_in_time = data.time is not None
    # One forward fold validates on the latest rows.
    fewest_folds = 1 if is_in_time else 2
    if not isinstance(cv, Integral):
        return given_folds(data, cv)
    if (n_folds := int(cv)) < fewest_folds:
        found = f"Too few folds: {cv}, where {fewest_folds} or more are needed."
        raise Refusal(found, Fix("cv", 5))
    most_folds = len(data.units) - (1 + data.gap if is_in_time else 0)
    fixes: list[Fix | str] = [Fix("cv", most_folds)]
    if most_folds < fewest_folds:
        words = "or test one model with no search, by holdout and evaluate"
        fixes = ["Collect more data.", in_python(words)]
    if is_in_time:
        require_units(data, n_folds + 1, *fixes)
        # TimeSeriesSplit's size, unless the gap would then take most of the first block.
        size = min(
            len(data) / (n_folds + 1), _n_rows_beside_gap(data) / (n_folds + 0.5)
        )
        return _forward_folds(data, n_folds, size)
    require_units(data, n_folds, *fixes)
    folds = _shuffled_folds(data, n_folds, random_state)
    for number, (train, _) in enumerate(folds, start=1):
        require_classes(data, train, f"the rows that fold {number} trains on")
    return folds


def draw_outer_folds(
    data: Dataset, random_state: int | None, needs_each_class: bool
) -> Folds:
    """The folds that stand in for a test set. Each must leave room for a search."""
    require_two_classes(data)
    require_units(data, _FEWEST_UNITS_TO_NEST, "Collect more data.")
    if data.units.kind != "times":
        n_folds = min(_OUTER_FOLDS, len(data.units))
        if needs_each_class and len(data.classes):
            n_folds = min(n_folds, max(2, data.class_sizes.min()))
        return draw_folds(data, n_folds, random_state)
    # Only the later half is scored: a search on the first few rows would say little.
    n_folds = max(1, min(_OUTER_FORWARD_FOLDS, (len(data.units) - data.gap) // 2))
    return _forward_folds(data, n_folds, _n_rows_beside_gap(data) / (2 * n_folds))


def _n_rows_beside_gap(data: Dataset) -> float:
    return len(data) * (1 - data.gap / len(data.units))


def _forward_folds(data: Dataset, n_folds: int, size: float) -> Folds:
    """Validate on the last blocks of about ``size`` rows, cut between two times."""
    times = data.units.codes
    order = np.argsort(times, kind="stable")
    ends = len(data) - max(1, int(size)) * np.arange(n_folds, 0, -1)
    # Counting the first times as one keeps the first cut beyond the gap.
    period = cut_in_time(np.maximum(times - data.gap, 0), ends)[order]
    blocks = [order[period == k] for k in range(1, n_folds + 1)]
    folds = [(data.before_gap(order, block), block) for block in blocks]
    first = folds[0][0]
    if len(data.classes) and np.ptp(data.class_codes[first]) == 0:
        where = "the rows that fold 1 trains on"
        require_classes(data, first, where, "cv")
    return folds


def _shuffled_folds(data: Dataset, n_folds: int, random_state: int | None) -> Folds:
    units, classes = data.units, data.class_codes
    # StratifiedKFold refuses when every class has fewer rows than there are folds.
    if units.kind == "rows" and np.bincount(classes).max() >= n_folds:
        splitter = StratifiedKFold if len(data.classes) else KFold
        cv = splitter(n_folds, shuffle=True, random_state=random_state)
        with warnings.catch_warnings():
            # A class need not reach every fold unless the metric needs it there.
            warnings.filterwarnings("ignore", "The least populated class")
            warnings.filterwarnings("ignore", "The number of unique classes")
            return list(cv.split(units.codes, classes))
    parts = deal_groups(
        units.codes, classes, np.full(n_folds, 1 / n_folds), random_state
    )
    return [
        (np.flatnonzero(parts != k), np.flatnonzero(parts == k)) for k in range(n_folds)
    ]
