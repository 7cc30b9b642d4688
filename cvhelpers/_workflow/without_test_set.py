"""``test_size=None``: score the whole search on outer folds, then run it on all rows."""

import numpy as np

from .._advice import Fix
from .._defaults.wrappers import wrapper_for
from .._scoring.held_out import OuterFolds
from .._search.candidates import SearchSpace, expand
from .._search.estimator import ModelSearchCV, fit_search
from .._search.nested import Nesting, draw_inner_folds
from .._search.runner import progress
from .._splitting.dataset import Dataset
from .._splitting.folds import draw_outer_folds
from .plan import Plan, Request, make_plan


def search_without_test_set(
    request: Request, data: Dataset
) -> tuple[ModelSearchCV, Plan, OuterFolds]:
    """The search fitted on all rows, its plan, and what the outer folds predicted."""
    plan, nesting = _plan(request, data)
    search, spaces = request.search_over(plan.candidates), _spaces(plan, nesting)
    parts, winners = [], []
    failures: dict[str, str] = {}
    with plan.thread_limits(), progress(len(spaces) + 1, "search") as bar:
        for inner, predictions, _ in nesting.run(search, spaces):
            parts.append(predictions)
            winners.append(inner.best_name_)
            for row, why in inner.failures_.items():
                failures.setdefault(inner.cv_results_["model"][row], why)
            bar.update()
        fit_search(search, plan.space, data, plan.folds, plan.metrics, has_bar=False)
    rows = data.subset(_scored_rows(nesting), "test")
    outer = OuterFolds(data, nesting.outer_folds, parts, rows, winners, failures)
    return search, plan, outer


def advice_on_nesting(request: Request, data: Dataset) -> Fix | str:
    """For a table that cannot fill a split: whether it would do without a test set."""
    try:
        _plan(request, data)
    except ValueError:
        return "Doing without a test set is not enough by itself."
    return Fix("test_size", None, "For nested cross-validation in place of a test set")


def _plan(request: Request, data: Dataset) -> tuple[Plan, Nesting]:
    seed = request.random_state
    # Such a scorer is given one fold at a time, which must then mean something alone.
    is_by_fold = any(metric.needs_model for metric in request.metrics)
    outer_folds = draw_outer_folds(data, seed, is_by_fold)
    inner_folds = draw_inner_folds(data, outer_folds, request.cv, seed)
    in_all_rows = [
        (rows[train], rows[held])
        for (rows, _), folds in zip(outer_folds, inner_folds, strict=True)
        for train, held in folds
    ]
    plan = make_plan(request, data, in_all_rows)
    nesting = Nesting(data, outer_folds, inner_folds, plan.metrics[0])
    y = np.asarray(data.y)[_scored_rows(nesting)]
    plan.metrics[0].check_rows(y, len(data.classes), "the later half", "Use more rows.")
    return plan, nesting


def _scored_rows(nesting: Nesting) -> np.ndarray:
    return np.concatenate([held for _, held in nesting.outer_folds])


def _spaces(plan: Plan, nesting: Nesting) -> list[SearchSpace]:
    """What each outer fold tries. The defaults learn a threshold or a floor from y."""
    if plan.defaults is None:
        return [plan.space] * len(nesting.outer_folds)
    return [
        expand(plan.defaults.candidates(wrapper_for(plan.metrics, train)))
        for train, _ in nesting.training_sets()
    ]
