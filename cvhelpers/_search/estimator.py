"""`ModelSearchCV`: cross-validate the candidates, and refit the winner."""

import contextlib
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._data.arrays import for_estimators
from .._data.part import Part
from .._formatting import plain_params
from .._metrics.metric import Metric
from .._metrics.predictions import Predictions, require_known_labels
from .._metrics.scoring import Scoring, positive_class, read_scoring
from .._splitting.dataset import Dataset
from .._splitting.folds import draw_folds
from .._splitting.given_folds import CV, Folds, is_forward
from .candidates import Candidates, SearchSpace, expand, read_candidates
from .family import build
from .problem import check_folds, choose_metrics, with_task
from .results import Refit, Results, pick_winner, tabulate
from .runner import score_families
from .score_table import with_caption

# Each search's rows, for `evaluate`. Kept apart so that a pickled search holds no data.
TRAINING_ROWS: WeakKeyDictionary["ModelSearchCV", Dataset] = WeakKeyDictionary()


def _winner_has(method: str) -> Callable[["ModelSearchCV"], bool]:
    def check(search: "ModelSearchCV") -> bool:
        if hasattr(search, "best_estimator_"):
            return hasattr(search.best_estimator_, method)
        models = read_candidates(search.candidates).values()
        return all(hasattr(model, method) for model, _ in models)

    return check


class ModelSearchCV(MetaEstimatorMixin, BaseEstimator):
    """Cross-validate several models and their grids on the same folds.

    On the same folds the scores are those of ``GridSearchCV``. They come sooner,
    because pipeline steps are shared and Ridge is solved for all alphas at once.

    Parameters
    ----------
    candidates : dict
        ``{name: estimator}`` or ``{name: (estimator, grid)}``, where a grid is what
        ``GridSearchCV`` takes, or a ``ParameterSampler`` for a random search. A tie
        goes to the one listed first.
    cv : int, splitter or list of folds
        A number of folds is shuffled, and stratified for classes. It follows the
        ``groups``, ``time`` and ``gap`` passed to ``fit``. A splitter or a list is used
        as given, but refused if it breaks them, or if a fold that does not move forward
        validates on a class that its training rows lack.
    scoring : str, scorer, list of str or dict, optional
        scikit-learn's names, with or without ``neg_``, and ``"specificity"``. A dict
        maps your own names to those or to scorers. The first of several decides.
        The default is RMSE (MSE on one-row folds), or accuracy, or balanced accuracy
        where guessing the commonest class would score over 80%.
    pos_label : label, optional
        The positive class for F1 and its kin. The default is 1 for 0/1 labels,
        ``True`` for booleans, and otherwise the rarer class.
    refit : bool or callable
        Whether to fit the winner on all rows. A callable takes ``cv_results_`` and
        returns the position of the winner.
    n_jobs : int, optional
        The number of joblib workers.
    random_state : int or None
        The seed of the folds.

    Attributes
    ----------
    cv_results_ : dict of arrays
        One entry per setting, under ``GridSearchCV``'s keys: ``params``, the score on
        each fold, and their mean, spread and rank. Errors are negated. ``model``
        names the candidate, and there are no timings.
    folds_ : list of (ndarray, ndarray)
        Training and validation positions in the rows passed to ``fit``.
    best_name_, best_params_, best_index_
        The winning candidate, its parameters and its position in ``cv_results_``.
    best_score_ : float
        The winner's mean score, negated for an error.
    best_estimator_ : estimator
        The winner, refitted on all rows.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> from sklearn.linear_model import Ridge
    >>> search = ModelSearchCV({"ridge": (Ridge(), {"alpha": [0.01, 1, 100]})})
    >>> search.fit(*load_diabetes(return_X_y=True)).best_params_
    {'alpha': 0.01}
    """

    cv_results_: Results
    folds_: Folds
    best_name_: str
    best_params_: dict[str, object]
    best_index_: int
    best_score_: float
    best_estimator_: BaseEstimator
    # For the rest of the package, so that nothing is decided twice.
    metrics_: list[Metric]
    failures_: dict[int, str]
    is_forward_: bool
    pos_label_: object

    def __init__(
        self,
        candidates: Candidates,
        *,
        cv: CV = 5,
        scoring: Scoring = None,
        pos_label: object = None,
        refit: Refit = True,
        n_jobs: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.candidates = candidates
        self.cv = cv
        self.scoring = scoring
        self.pos_label = pos_label
        self.refit = refit
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        time: ArrayLike | None = None,
        gap: int = 0,
    ) -> Self:
        """Run the search on a training set.

        ``groups``, ``time`` and ``gap`` shape the folds, as in :func:`make_folds`.
        """
        space, requested = expand(self.candidates), read_scoring(self.scoring)
        train = with_task(Part(X, y, groups, time), space.task, requested, gap=gap)
        folds = draw_folds(train, self.cv, self.random_state)
        metrics = choose_metrics(requested, train, folds, self.pos_label)
        check_folds(metrics, train, folds)
        fit_search(self, space, train, folds, metrics)
        return self

    @property
    def leaderboard_(self) -> pd.DataFrame:
        """Every setting, best first, in columns ``model``, ``params``, ``score`` and ``std``.

        Scores are in natural units, and ``std`` is their spread over the folds, not
        an error bar. Further metrics get a column each; failures get a ``note``.
        The table displays under a caption that names the deciding metric.
        """
        check_is_fitted(self)
        results, (metric, *others) = self.cv_results_, self.metrics_
        table = {
            "model": results["model"],
            "params": [plain_params(params) for params in results["params"]],
            "score": metric.sign * results["mean_test_score"],
            "std": results["std_test_score"],
            **{m.label: m.sign * results[f"mean_test_{m.key}"] for m in others},
        }
        order = np.argsort(results["rank_test_score"], kind="stable")
        if self.failures_:
            table["note"] = [self.failures_.get(row, "") for row in range(len(order))]
        board = pd.DataFrame(table).take(order).reset_index(drop=True)
        return with_caption(board, metric)

    @property
    def classes_(self) -> np.ndarray:
        """The winner's classes."""
        return winner_of(self).classes_

    @property
    def n_features_in_(self) -> int:
        """The number of features that the winner saw."""
        return winner_of(self).n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The names of the features that the winner saw."""
        return winner_of(self).feature_names_in_

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Predict with the refitted winner."""
        return winner_of(self).predict(for_estimators(X))

    @available_if(_winner_has("predict_proba"))
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The refitted winner's class probabilities."""
        return winner_of(self).predict_proba(for_estimators(X))

    @available_if(_winner_has("decision_function"))
    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """The refitted winner's decision function."""
        return winner_of(self).decision_function(for_estimators(X))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The deciding metric on these rows, negated for an error."""
        winner, part = winner_of(self), Part(X, y)
        require_known_labels(winner, part.y)
        self.metrics_[0].check_target(part.y)
        return self.metrics_[0].score(Predictions(winner, part.features), part.y)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "cv_results_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        # Bad candidates are for fit to report.
        with contextlib.suppress(ValueError, AttributeError):
            each = [
                get_tags(model)
                for model, _ in read_candidates(self.candidates).values()
            ]
            tags.estimator_type = each[0].estimator_type
            tags.classifier_tags = each[0].classifier_tags
            tags.regressor_tags = each[0].regressor_tags
            tags.input_tags.sparse = any(one.input_tags.sparse for one in each)
            tags.input_tags.allow_nan = any(one.input_tags.allow_nan for one in each)
            if tags.classifier_tags:
                tags.classifier_tags.multi_label = False
        return tags


def fit_search(
    search: ModelSearchCV,
    space: SearchSpace,
    train: Dataset,
    folds: Folds,
    metrics: list[Metric],
    has_bar: bool = True,
) -> None:
    """`ModelSearchCV.fit`, once the task, the folds and the metrics are checked."""
    if not (callable(search.refit) or search.refit in (True, False)):
        raise ValueError(
            f"refit={search.refit!r}: give True, False or a callable. "
            "The first metric in scoring picks the winner."
        )
    X, y = train.features, train.y
    scores, failures = score_families(
        space.families, X, y, folds, metrics, search.n_jobs, has_bar
    )
    named = metrics if isinstance(search.scoring, list | tuple | Mapping) else []
    results = tabulate(space.settings, scores, named)
    best = pick_winner(results, failures, search.refit)

    search.cv_results_, search.metrics_, search.failures_ = results, metrics, failures
    search.folds_, search.is_forward_ = folds, is_forward(train, folds)
    search.best_index_ = best
    TRAINING_ROWS[search] = train
    search.best_score_ = float(results["mean_test_score"][best])
    search.pos_label_ = search.pos_label
    if search.pos_label is None and len(train.classes) == 2:
        search.pos_label_, _ = positive_class(train.classes, train.class_sizes)
    search.best_name_, search.best_params_ = space.settings[best]
    if hasattr(search, "best_estimator_"):
        del search.best_estimator_  # of an earlier fit
    if search.refit:
        winner = build(space.estimators[search.best_name_], search.best_params_)
        # Copies, since a step may change its input in place.
        winner.fit(deepcopy(X), deepcopy(y))
        search.best_estimator_ = winner


def require_search(search: object) -> None:
    """Refuse anything else, such as a ``GridSearchCV``, which keeps no folds."""
    if not isinstance(search, ModelSearchCV):
        raise TypeError(
            f"search is a {type(search).__name__}. Pass report.search, or "
            "ModelSearchCV({'name': (estimator, grid)})."
        )


def winner_of(search: ModelSearchCV) -> BaseEstimator:
    """The refitted winner, or an error that says how to get one."""
    message = "Fit this %(name)s with refit=True before predicting."
    check_is_fitted(search, "best_estimator_", msg=message)
    return search.best_estimator_


def fold_scores_of(search: ModelSearchCV) -> np.ndarray:
    """The deciding metric by (setting, fold), with scikit-learn's sign."""
    keys = (f"split{fold}_test_score" for fold in range(len(search.folds_)))
    return np.column_stack([search.cv_results_[key] for key in keys])


def never_ran(search: ModelSearchCV) -> list[str]:
    """The candidates whose settings all failed."""
    names = search.cv_results_["model"]
    scored = set(np.delete(names, list(search.failures_)))
    return [name for name in dict.fromkeys(names) if name not in scored]


def best_row(search: ModelSearchCV, name: str) -> int:
    """The position in ``cv_results_`` of a candidate's best setting."""
    results = search.cv_results_
    rows = np.flatnonzero(results["model"] == name)
    if not len(rows):
        known = list(dict.fromkeys(results["model"]))
        raise ValueError(f"There is no candidate {name!r}. Choose from {known}.")
    row = int(rows[results["rank_test_score"][rows].argmin()])
    if row in search.failures_:
        raise ValueError(f"Candidate {name!r} {search.failures_[row]}")
    return row
