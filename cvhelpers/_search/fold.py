"""Score settings on one fold, fitting each distinct run of leading steps once."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from .._data.arrays import Features, Vector, take
from .._metrics.metric import Metric
from .._metrics.predictions import Predictions
from .._splitting.given_folds import Fold
from .family import Family, build
from .shortcuts import shortcut_for
from .shortcuts.base import FoldRows

# A setting's row in cv_results_, and its score for each metric or why it failed.
Outcome = tuple[int, list[float] | str]


@dataclass
class _Stage(FoldRows):
    """A fold's rows after some leading steps of a pipeline."""

    X_validation_raw: Features  # for the user's own scorer
    fitted: tuple[BaseEstimator, ...] = ()
    n_fits_left: int = 0

    def rows_to_fit(self) -> tuple[Features, Vector]:
        """Training rows that a step may change in place: a copy, but for the last fit."""
        self.n_fits_left -= 1
        X = deepcopy(self.X_train) if self.n_fits_left else self.X_train
        return X, deepcopy(self.y_train)


def score_fold(
    families: list[Family], X: Features, y: Vector, fold: Fold, metrics: list[Metric]
) -> Iterator[Outcome]:
    """Yield the outcome of each setting in the families."""
    train, validation = fold
    held_out = take(X, validation)
    stage = _Stage(
        take(X, train), take(y, train), held_out, take(y, validation), held_out
    )
    return _score_from(stage, families, metrics)


def _score_from(
    stage: _Stage, families: list[Family], metrics: list[Metric]
) -> Iterator[Outcome]:
    """Score the families that end here, and fit each distinct next step for the rest."""
    depth = len(stage.fitted)
    ending, by_next_step = [], defaultdict(list)
    for family in families:
        if depth == len(family.keys):
            ending.append(family)
        else:
            by_next_step[family.keys[depth]].append(family)
    stage.n_fits_left = len(by_next_step) + sum(len(family.sweep) for family in ending)
    for family in ending:
        yield from _score_last_step(stage, family, metrics)
    for branch in by_next_step.values():
        try:
            following = _transform(stage, clone(branch[0].steps[depth]))
        except Exception as error:
            yield from ((row, _why(error)) for family in branch for row in family.sweep)
        else:
            yield from _score_from(following, branch, metrics)
            del following  # before the next branch makes its own


def _transform(stage: _Stage, step: BaseEstimator) -> _Stage:
    X, y = stage.rows_to_fit()
    if hasattr(step, "fit_transform"):
        X = step.fit_transform(X, y)
    else:
        X = step.fit(X, y).transform(X)
    X_validation = step.transform(deepcopy(stage.X_validation))
    fitted = (*stage.fitted, step)
    return replace(stage, X_train=X, X_validation=X_validation, fitted=fitted)


def _score_last_step(
    stage: _Stage, family: Family, metrics: list[Metric]
) -> Iterator[Outcome]:
    shortcut = shortcut_for(family, metrics)
    known = shortcut.score_fold(family, stage, metrics) if shortcut else None
    for position, (row, params) in enumerate(family.sweep.items()):
        if known is not None and np.isfinite(known[position]).all():
            yield row, list(known[position])
            continue
        try:
            model = build(family.steps[-1], params)
            model.fit(*stage.rows_to_fit())
            yield row, _score(stage, family, model, metrics)
        except Exception as error:
            yield row, _why(error)


def _score(
    stage: _Stage, family: Family, model: BaseEstimator, metrics: list[Metric]
) -> list[float] | str:
    predictions = Predictions(model, stage.X_validation)
    has_own_scorer = any(metric.is_custom for metric in metrics)
    if has_own_scorer and family.steps[-1] is not family.model:
        pipeline = _assemble(family, [*stage.fitted, model])
        predictions = Predictions(pipeline, stage.X_validation_raw)
    scores = [metric.score(predictions, stage.y_validation) for metric in metrics]
    for metric, score in zip(metrics, scores, strict=True):
        if not np.isfinite(score):
            return f"its {metric.label} was {metric.sign * score}"
    return scores


def _assemble(family: Family, fitted: list[BaseEstimator]) -> Pipeline:
    """The fitted steps as the pipeline that the user wrote, names and all."""
    by_id = dict(zip(map(id, family.steps), fitted, strict=True))
    steps = [(name, by_id.get(id(step), step)) for name, step in family.model.steps]
    return Pipeline(steps)


def _why(error: Exception) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}"
