"""The models that `select_model` tries when it is given none."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from .._data.columns import Column
from .._metrics.metric import Metric
from .._search.candidates import Candidates
from .._splitting.dataset import Dataset
from .._splitting.given_folds import Folds
from .features import describe_retyping
from .preprocessing import Steps, describe_preprocessing, preprocessing
from .wrappers import Wrapper, wrapper_for

# Above this, an SVM is slow and seldom wins, and larger trees begin to pay.
_MOST_ROWS_OF_SMALL_TABLE = 2_000
_MOST_ROWS_FOR_FULL_GRIDS = 20_000
# Boosting grows one tree per class in every round.
_MOST_CLASSES_FOR_MANY_ROUNDS = 3
# A noisy target does best with these. The ensemble shortcut scores them with no fit,
# unless the model is wrapped or unseeded.
_FEW_ROUNDS = 20
_SVM_COST = 10  # On real tables, a smaller C seldom won.
_CALIBRATION_FOLDS = 2


class Model(NamedTuple):
    """The end of a default pipeline."""

    last_step: BaseEstimator
    grid: dict[str, list]
    needs_scaling: bool = True


@dataclass(frozen=True)
class Defaults:
    """The default models, their preprocessing, and what suits them to the metric."""

    models: dict[str, Model]
    steps: Steps
    scaler: BaseEstimator
    wrapper: Wrapper
    preparation: str  # the steps and the scaler, in words
    adjustments: list[str]

    def candidates(self, wrapper: Wrapper) -> Candidates:
        """The pipelines and their grids, with this wrapper round each last step."""
        candidates = {}
        for name, (model, grid, needs_scaling) in self.models.items():
            scaling = [("scale", self.scaler)] if needs_scaling else []
            pipeline = Pipeline([*self.steps, *scaling, ("model", wrapper.wrap(model))])
            candidates[name] = (
                # The steps pass arrays, whatever scikit-learn's global setting says.
                pipeline.set_output(transform="default"),
                {
                    f"model__{wrapper.prefix}{key}": values
                    for key, values in grid.items()
                },
            )
        return candidates


def choose_defaults(
    train: Dataset,
    used: list[Column],
    folds: Folds,
    metrics: list[Metric],
    seed: int | None,
) -> Defaults:
    """A linear model, a tree, an SVM where the size allows, and boosting."""
    models = (
        _classifiers(train, folds, seed)
        if len(train.classes)
        else _regressors(train, seed)
    )
    steps: Steps = []
    if sparse.issparse(train.X):
        del models["boosting"]  # It takes dense data only.
        scaler, how = MaxAbsScaler(), "divided by their largest size"
    else:
        steps = preprocessing(train, used)
        scaler, how = StandardScaler(), "standardized"
    scaled = " and ".join(name for name in models if models[name].needs_scaling)
    preparation = [
        *describe_preprocessing(train, used),
        f"For {scaled}, features were {how}.",
    ]
    wrapper, adjustments = wrapper_for(metrics, train), list(describe_retyping(used))
    if wrapper.description:
        adjustments.append(wrapper.description)
    return Defaults(models, steps, scaler, wrapper, " ".join(preparation), adjustments)


def _regressors(train: Dataset, seed: int | None) -> dict[str, Model]:
    models = {
        "ridge": Model(Ridge(), {"alpha": [0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]}),
        "tree": _tree(DecisionTreeRegressor, seed),
    }
    if _is_small(train):
        # SVR's margin is in the target's units, so the target is scaled as well.
        scaler = StandardScaler().set_output(transform="default")
        svm = TransformedTargetRegressor(SVR(C=_SVM_COST), transformer=scaler)
        models["svm"] = Model(svm, {})
    leaves = [4, 16] if _is_small(train) else [4, 31]
    boosting = HistGradientBoostingRegressor(random_state=seed)
    return models | {"boosting": _boosting(boosting, leaves, train)}


def _classifiers(train: Dataset, folds: Folds, seed: int | None) -> dict[str, Model]:
    logistic = LogisticRegression(max_iter=2000)
    costs = [0.01, 1] if _is_large(train) else [0.01, 0.1, 1, 10, 100]
    grid = {"C": costs}
    if "alpha" in logistic.get_params():  # From scikit-learn 1.10, it replaces C.
        grid = {"alpha": [1 / cost for cost in costs]}
    models = {
        "logistic": Model(logistic, grid),
        "tree": _tree(DecisionTreeClassifier, seed),
    }
    if _is_small(train) and _can_calibrate(train, folds):
        # An SVM has no probabilities of its own. The folds only calibrate it: an
        # ensemble of their two models would predict less well than one fit on all rows.
        cv = StratifiedKFold(_CALIBRATION_FOLDS, shuffle=True, random_state=0)
        svm = CalibratedClassifierCV(SVC(C=_SVM_COST), cv=cv, ensemble=False)
        models["svm"] = Model(svm, {})
    leaves = [8] if _is_small(train) else [4, 16]
    # With no penalty, it gives a rare class far too small a probability on new rows.
    boosting = HistGradientBoostingClassifier(l2_regularization=1, random_state=seed)
    return models | {"boosting": _boosting(boosting, leaves, train)}


def _tree(kind: type[BaseEstimator], seed: int | None) -> Model:
    tree = kind(min_samples_leaf=5, random_state=seed)
    return Model(tree, {"max_depth": [4, 8]}, needs_scaling=False)


def _boosting(model: BaseEstimator, leaves: list[int], train: Dataset) -> Model:
    if len(train.classes) > _MOST_CLASSES_FOR_MANY_ROUNDS:
        rounds = 40
    else:
        rounds = 100 if _is_large(train) else 50
    model.set_params(learning_rate=10 / rounds, early_stopping=False)
    grid = {"max_leaf_nodes": leaves, "max_iter": [_FEW_ROUNDS, rounds]}
    if _is_large(train):
        model.set_params(max_iter=rounds)
        grid = {"max_leaf_nodes": [31]}
    return Model(model, grid, needs_scaling=False)


def _is_small(train: Dataset) -> bool:
    return len(train) <= _MOST_ROWS_OF_SMALL_TABLE


def _is_large(train: Dataset) -> bool:
    return len(train) > _MOST_ROWS_FOR_FULL_GRIDS


def _can_calibrate(train: Dataset, folds: Folds) -> bool:
    """Whether each fold's training rows have enough of each class to be split again."""
    counts = np.concatenate([np.bincount(train.class_codes[rows]) for rows, _ in folds])
    return bool(counts[counts > 0].min() >= _CALIBRATION_FOLDS)
