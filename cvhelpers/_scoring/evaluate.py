"""Step 4: score a model once on the test set."""

import warnings

import pandas as pd
from sklearn.base import BaseEstimator

from .._advice import Fix
from .._data.part import Part
from .._metrics.metric import Metric
from .._metrics.predictions import Predictions, require_known_labels
from .._metrics.scoring import Scoring, read_scoring
from .._metrics.table import METRICS
from .._search.candidates import task_of
from .._search.estimator import TRAINING_ROWS, ModelSearchCV, winner_of
from .._search.problem import choose_metrics, with_task
from .._splitting.dataset import Dataset
from .._splitting.overlap import FEW_SHARED, find_overlap
from .estimate import CONFIDENCE, Estimate, estimate
from .reuse import record_use


def evaluate(
    model: BaseEstimator,
    part: Part,
    *,
    scoring: Scoring = None,
    pos_label: object = None,
    confidence: float = CONFIDENCE,
    random_state: int | None = 0,
) -> Estimate:
    """Score a fitted model on held-out rows, with a confidence interval.

    The interval is for this fitted model's score on new rows like these. It follows
    the part's ``groups`` or ``time``. It warns when the same test rows have
    already scored a model with other predictions, in this Python process; a dummy
    baseline does not count. Labels that the model never saw are refused.

    So are training rows, where it can know them: ``split.train``, and the rows that a
    `ModelSearchCV` was fitted on in this process. Rows that only look like copies of
    those give a warning. It cannot know what another model, or a search loaded from a
    file, has seen. Check such a split with :func:`audit`.

    Parameters
    ----------
    model : fitted estimator
        A `ModelSearchCV` brings its own metric, as does a ``GridSearchCV`` or another of
        scikit-learn's searches that was given ``scoring``.
    part : Part
        ``split.test``, or ``Part(X_test, y_test)`` for a test set made elsewhere.
    scoring : str, scorer, list of str or dict, optional
        scikit-learn's names, with or without ``neg_``, and ``"specificity"``. Of
        several, the first is scored.
        The default is a search's own metric. For another model it is RMSE, or
        accuracy, or balanced accuracy where guessing the commonest class would score
        over 80% on the split's training rows.
    pos_label : label, optional
        The positive class for F1 and its kin. The default is a search's own, or else
        1 for 0/1 labels, ``True`` for booleans, and otherwise the rarer class.
    confidence : float
        The level of the interval.
    random_state : int or None
        The seed of the bootstrap.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from sklearn.naive_bayes import GaussianNB
    >>> from cvhelpers import holdout
    >>> split = holdout(*load_wine(return_X_y=True))
    >>> evaluate(GaussianNB().fit(split.train.X, split.train.y), split.test)
    accuracy 0.972 (95% interval 0.858 to 0.995)
    """
    if not isinstance(part, Part):
        raise TypeError(
            f"part is a {type(part).__name__}. Pass split.test or Part(X_test, y_test)."
        )
    if not hasattr(model, "predict"):
        raise TypeError(
            f"A {type(model).__name__} cannot predict. Pass a fitted model."
        )
    if not 0 < confidence < 1:
        raise ValueError(f"confidence={confidence!r}: give a share, such as 0.95.")
    fitted = winner_of(model) if isinstance(model, ModelSearchCV) else model
    require_known_labels(fitted, part.y)
    _check_unseen(model, part)
    if scoring is None and not isinstance(model, ModelSearchCV):
        scoring = _scoring_of(model)
        if scoring and pos_label is None and 1 in list(getattr(model, "classes_", [])):
            pos_label = 1  # as scikit-learn's scorers have it
    if not isinstance(part, Dataset):
        part = with_task(part, task_of(fitted), read_scoring(scoring), role="test")
    metric = _metric_for(model, part, scoring, pos_label)
    is_default = scoring is None and getattr(model, "scoring", None) is None
    if is_default and metric.task == "classification" and len(pd.unique(part.y)) == 1:
        metric = METRICS["accuracy"]  # One class has no balance.
    check_held_out(part, metric, "this part", "Use more rows.")
    predictions = Predictions(fitted, part.features)
    score = estimate(predictions, part, metric, confidence, random_state)
    if part.role == "test":
        record_use(part, predictions, stacklevel=2)
    return score


def check_held_out(part: Dataset, metric: Metric, where: str, fix: Fix | str) -> None:
    """Refuse held-out rows on which the metric has no meaning."""
    metric.check_target(part.y)
    metric.check_rows(part.y, len((part.train or part).classes), where, fix)


def _check_unseen(model: BaseEstimator, part: Part) -> None:
    if isinstance(part, Dataset) and part.role == "training":
        raise ValueError(
            "part is the training set, on which a score is too good. Pass split.test. For "
            "the training score, use model.score(part.X, part.y)."
        )
    if not isinstance(model, ModelSearchCV) or model not in TRAINING_ROWS:
        return
    n_rows, is_certain = find_overlap(TRAINING_ROWS[model], part)
    message = (
        f"The search was fitted on {n_rows:,} of these {len(part):,} rows, or on copies "
        "of them, so their score is too good. Remove copies and split first, then fit it "
        "on the training rows alone. If these are separate observations, give the Part "
        "groups=range(len(X_test))."
    )
    if is_certain:
        raise ValueError(message)
    if n_rows > FEW_SHARED * len(part):
        warnings.warn(message, stacklevel=3)


def _scoring_of(model: BaseEstimator) -> Scoring:
    """The metric by which one of scikit-learn's searches chose its winner, if any."""
    scoring = (
        model.scoring
        if hasattr(model, "best_params_") and hasattr(model, "scoring")
        else None
    )
    if isinstance(scoring, list | tuple | set | dict) and isinstance(model.refit, str):
        return (
            {model.refit: scoring[model.refit]}
            if isinstance(scoring, dict)
            else model.refit
        )
    return scoring


def _metric_for(
    model: BaseEstimator, part: Dataset, scoring: Scoring, pos_label: object
) -> Metric:
    """A search's own metric unless another is asked for, as the training rows settle it."""
    if isinstance(model, ModelSearchCV):
        if scoring is None and pos_label in (None, model.pos_label_):
            return model.metrics_[0]
        scoring = model.scoring if scoring is None else scoring
        if pos_label is None and model.pos_label_ in set(pd.unique(part.y)):
            pos_label = model.pos_label_
        model = winner_of(model)
    requested = read_scoring(scoring)
    # The model's task may differ from the one that the split inferred from y alone.
    train = with_task(part.train or part, task_of(model), requested)
    return choose_metrics(requested, train, [], pos_label)[0]
