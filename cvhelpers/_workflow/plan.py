"""What is decided before any fitting, from the training rows alone."""

from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from numbers import Integral

from threadpoolctl import threadpool_limits

from .._data.columns import Column, columns_of
from .._defaults.candidates import Defaults, choose_defaults
from .._defaults.features import choose_features
from .._metrics.metric import Metric
from .._search.candidates import SearchSpace, expand
from .._search.estimator import ModelSearchCV
from .._search.problem import check_folds, choose_metrics
from .._splitting.dataset import Dataset
from .._splitting.folds import draw_folds
from .._splitting.given_folds import (
    Fold,
    Folds,
    refuse_folds_by_order,
    refuse_wider_gap,
)


@dataclass(frozen=True)
class Request:
    """What the user asked for."""

    search: ModelSearchCV
    space: SearchSpace | None  # None for the default candidates
    metrics: list[Metric]  # empty for the default metric


@dataclass(frozen=True)
class Plan:
    """One search, ready to be fitted."""

    train: Dataset
    folds: Folds
    metrics: list[Metric]
    space: SearchSpace
    columns: list[Column]
    defaults: Defaults | None = None
    left_out: dict[Hashable, str] = field(default_factory=dict)

    @property
    def used(self) -> list[Column]:
        """The columns that the candidates are given."""
        return [column for column in self.columns if column.name not in self.left_out]

    def thread_limits(self) -> AbstractContextManager:
        """One BLAS thread while the default classifiers are fitted.

        Logistic regression calls NumPy's BLAS and SciPy's in turn. Each keeps its idle
        threads spinning, on the cores that the other one needs.
        """
        if self.defaults is None or self.train.task == "regression":
            return nullcontext()
        return threadpool_limits(1, user_api="blas")


def make_plan(
    request: Request, train: Dataset, inner_folds: Sequence[Fold] = ()
) -> Plan:
    """Draw the folds and choose the metrics. With no candidates, give the defaults.

    The default metric and models will also suit ``inner_folds``, those of a nested search.
    """
    search, seed = request.search, request.search.random_state
    folds = draw_folds(train, search.cv, seed)
    if not isinstance(search.cv, Integral):
        refuse_folds_by_order(train, folds)
        refuse_wider_gap(train, folds, train.gap, "the test rows")
    all_folds = [*inner_folds, *folds]
    metrics = choose_metrics(request.metrics, train, all_folds, search.pos_label)
    check_folds(metrics, train, folds)
    columns = list(columns_of(train))
    if request.space is not None:
        return Plan(train, folds, metrics, request.space, columns)
    used, left_out = choose_features(train, columns)
    defaults = choose_defaults(train, used, all_folds, metrics, seed)
    search.set_params(candidates=defaults.candidates(defaults.wrapper))
    space = expand(search.candidates)
    return Plan(train, folds, metrics, space, columns, defaults, left_out)
