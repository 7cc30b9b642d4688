"""Every size of scikit-learn's forests and boosting from one fit."""

from functools import partial

from sklearn import ensemble
from sklearn.base import BaseEstimator

from ..._metrics.metric import Metric
from ..family import Family
from .base import FoldRows
from .sizes import Outputs, SizeShortcut
from .stages import outputs_by_size


class EnsembleShortcut(SizeShortcut):
    """With one seed, a smaller ensemble is the first trees of a larger one."""

    estimators = (
        ensemble.RandomForestClassifier,
        ensemble.RandomForestRegressor,
        ensemble.ExtraTreesClassifier,
        ensemble.ExtraTreesRegressor,
        ensemble.GradientBoostingClassifier,
        ensemble.GradientBoostingRegressor,
        ensemble.HistGradientBoostingClassifier,
        ensemble.HistGradientBoostingRegressor,
    )
    swept = ("n_estimators", "max_iter")

    def accepts(self, family: Family, metrics: list[Metric]) -> bool:
        model = family.steps[-1]
        return (
            model.random_state is not None
            # The user's own first model may be random.
            and getattr(model, "init", None) in (None, "zero")
            # An out-of-bag score may warn, or fail, at one size only.
            and not getattr(model, "oob_score", False)
        )

    def fit_largest(
        self, model: BaseEstimator, rows: FoldRows, sizes: set[int]
    ) -> Outputs:
        model.fit(rows.X_train, rows.y_train)
        return partial(outputs_by_size, model, rows.X_validation, sizes)
