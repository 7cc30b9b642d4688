"""Cross-validate a whole search, choice and all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from .._advice import Refusal
from .._data.arrays import Vector, take
from .._data.part import Part
from .._formatting import plain_params
from .._metrics.metric import Metric
from .._metrics.predictions import Predictions
from .._metrics.scoring import read_scoring
from .._splitting.dataset import Dataset
from .._splitting.folds import draw_folds
from .._splitting.given_folds import CV, Folds, gap_of, is_forward, refuse_wider_gap
from .candidates import SearchSpace, expand
from .estimator import ModelSearchCV, fit_search, require_search
from .problem import check_folds, choose_metrics, with_task
from .runner import progress
from .score_table import with_caption


def nested_cv(
    search: ModelSearchCV,
    X: ArrayLike,
    y: ArrayLike,
    *,
    cv: CV = 5,
    groups: ArrayLike | None = None,
    time: ArrayLike | None = None,
    gap: int = 0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Repeat a search inside each outer fold, and score its winner outside.

    The mean ``outer_score`` estimates how well the whole procedure does. It picks
    no model: for that, fit ``search`` on all the rows.

    Parameters
    ----------
    search : ModelSearchCV
        The search to assess. Its own ``cv`` makes the inner folds.
    X, y
        The features and the target.
    cv : int, splitter or list of folds
        The outer folds. A number of folds is shuffled, and stratified for classes. A
        splitter or a list is used as given, but refused if it breaks ``groups``,
        ``time`` or ``gap``.
    groups : one value per row, optional
        Rows of one group stay on one side of every outer and inner fold.
    time : one value per row, optional
        Every outer and inner fold trains on earlier rows than it scores. With
        ``groups`` as well, time sets the cut.
    gap : int
        With ``time``, the number of distinct times to leave out before each outer and
        inner validation fold.
    random_state : int or None
        The seed of the outer folds.

    Returns
    -------
    DataFrame
        One row per outer fold: ``model``, ``params``, ``inner_score`` and
        ``outer_score``, in natural units. Its caption names the metric.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> search = ModelSearchCV({"ridge": (Ridge(), {"alpha": [0.01, 1, 100]})})
    >>> folds = nested_cv(search, *load_diabetes(return_X_y=True))
    >>> round(folds["outer_score"].mean())
    54
    """
    require_search(search)
    space, requested = expand(search.candidates), read_scoring(search.scoring)
    data = with_task(Part(X, y, groups, time), space.task, requested, gap=gap)
    outer_folds = draw_folds(data, cv, random_state)
    inner_folds = draw_inner_folds(data, outer_folds, search.cv, search.random_state)
    # One metric must suit all outer folds, or their scores could not be averaged.
    all_folds = [fold for folds in [*inner_folds, outer_folds] for fold in folds]
    metric = choose_metrics(requested, data, all_folds, search.pos_label)[0]
    check_folds([metric], data, outer_folds)
    nesting = Nesting(data, outer_folds, inner_folds, metric)

    rows: list[dict[str, object]] = []
    with progress(len(outer_folds), "search") as bar:
        for inner, predictions, y_held in nesting.run(
            search, [space] * len(outer_folds)
        ):
            with inside_outer_fold(len(rows) + 1):
                rows.append(_result(inner, metric.score(predictions, y_held), metric))
            bar.update()
    return with_caption(pd.DataFrame(rows), metric)


def _result(inner: ModelSearchCV, score: float, metric: Metric) -> dict[str, object]:
    if not np.isfinite(score):
        raise ValueError(f"{inner.best_name_!r} scored {score} on its held-out rows.")
    return {
        "model": inner.best_name_,
        "params": plain_params(inner.best_params_),
        "inner_score": metric.sign * inner.best_score_,
        "outer_score": metric.sign * score,
    }


@dataclass(frozen=True)
class Nesting:
    """Outer folds, and the inner folds of each, checked before any fitting."""

    data: Dataset
    outer_folds: Folds
    inner_folds: list[Folds]
    metric: Metric

    def __post_init__(self) -> None:
        if not self.metric.needs:
            return
        for number, (train, folds) in enumerate(self.training_sets(), start=1):
            with inside_outer_fold(number):
                check_folds([self.metric], train, folds)

    def training_sets(self) -> Iterator[tuple[Dataset, Folds]]:
        """Each outer fold's training rows, with their inner folds."""
        for (rows, _), folds in zip(self.outer_folds, self.inner_folds, strict=True):
            yield self.data.subset(rows, "training"), folds

    def run(
        self, search: ModelSearchCV, spaces: list[SearchSpace]
    ) -> Iterator[tuple[ModelSearchCV, Predictions, Vector]]:
        """For each outer fold: its search, and its held-out predictions and targets."""
        unfitted = clone(search).set_params(refit=search.refit or True)
        for position, (train, folds) in enumerate(self.training_sets()):
            inner, space = copy(unfitted), spaces[position]
            with inside_outer_fold(position + 1):
                fit_search(inner, space, train, folds, [self.metric], has_bar=False)
            _, held = self.outer_folds[position]
            X, y = take(self.data.features, held), take(self.data.y, held)
            yield inner, Predictions(inner.best_estimator_, X), y


def draw_inner_folds(
    data: Dataset, outer_folds: Folds, cv: CV, random_state: int | None
) -> list[Folds]:
    """The search's folds within each outer fold, which must be as strict as they are."""
    if isinstance(cv, Iterable) and not hasattr(cv, "split"):
        raise ValueError(
            "The search's cv is a list of folds, which cannot fit each outer fold. "
            "Give it a number of folds or a splitter."
        )
    is_outer_forward, outer_gap = (
        is_forward(data, outer_folds),
        gap_of(data, outer_folds),
    )
    inner_folds = []
    for number, (rows, _) in enumerate(outer_folds, start=1):
        train = data.subset(rows, "training")
        with inside_outer_fold(number):
            folds = draw_folds(train, cv, random_state)
        if is_forward(train, folds) and not is_outer_forward:
            raise ValueError(
                "The search's folds move forward, but the outer folds do not, so they "
                "would train on the future. Pass time=, such as time=range(len(X))."
            )
        refuse_wider_gap(train, folds, outer_gap, "each outer fold")
        inner_folds.append(folds)
    return inner_folds


@contextmanager
def inside_outer_fold(number: int) -> Iterator[None]:
    """Name the outer fold in a refusal, whose counts of rows are that fold's."""
    try:
        yield
    except ValueError as error:
        parts = error.args if isinstance(error, Refusal) else [str(error)]
        raise Refusal(f"Inside outer fold {number}:", *parts) from error
