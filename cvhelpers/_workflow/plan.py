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
from .._metrics.scoring import Scoring
from .._search.candidates import Candidates, SearchSpace, expand
from .._search.estimator import ModelSearchCV
from .._search.problem import check_folds, choose_metrics
from .._search.results import Refit
from .._splitting.dataset import Dataset
from .._splitting.folds import draw_folds
from .._splitting.given_folds import (
    CV,
    Fold,
    Folds,
    refuse_folds_by_order,
    refuse_wider_gap,
)


@dataclass(frozen=True)
class Request:
    """What the user asked for."""

    candidates: Candidates | None  # None for the default candidates
    space: SearchSpace | None
    scoring: Scoring
    metrics: list[Metric]  # empty for the default metric
    cv: CV
    pos_label: object
    refit: Refit
    n_jobs: int | None
    random_state: int | None

    def search_over(self, candidates: Candidates) -> ModelSearchCV:
        """An unfitted search with these options."""
        return ModelSearchCV(
            candidates,
            cv=self.cv,
            scoring=self.scoring,
            pos_label=self.pos_label,
            refit=self.refit,
            n_jobs=self.n_jobs,
            random_state=self.random_state,
        )


@dataclass(frozen=True)
class Plan:
    """One search, ready to be fitted."""

    train: Dataset
    folds: Folds
    metrics: list[Metric]
    candidates: Candidates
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
    folds = draw_folds(train, request.cv, request.random_state)
    if not isinstance(request.cv, Integral):
        refuse_folds_by_order(train, folds)
        refuse_wider_gap(train, folds, train.gap, "the test rows")
    all_folds = [*inner_folds, *folds]
    metrics = choose_metrics(request.metrics, train, all_folds, request.pos_label)
    check_folds(metrics, train, folds)
    columns = list(columns_of(train))
    if request.candidates and request.space:
        return Plan(train, folds, metrics, request.candidates, request.space, columns)
    used, left_out = choose_features(train, columns)
    defaults = choose_defaults(train, used, all_folds, metrics, request.random_state)
    candidates = defaults.candidates(defaults.wrapper)
    space = expand(candidates)
    return Plan(train, folds, metrics, candidates, space, columns, defaults, left_out)
