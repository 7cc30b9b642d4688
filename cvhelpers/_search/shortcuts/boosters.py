"""Every number of rounds of LightGBM and XGBoost from one fit.

Neither library is imported here. Both have a fixed seed when they are given none.
"""

import sys

from sklearn.base import BaseEstimator

from ..._metrics.metric import Metric
from ..family import Family
from .base import FoldRows
from .sizes import Outputs, SizeShortcut


class _BoosterShortcut(SizeShortcut):
    """Serves two classes of a library, unless a parameter rules that out."""

    library: str
    class_names: tuple[str, ...]
    booster_parameters: tuple[str, ...]  # the names under which a booster is chosen
    boosters: tuple[str, ...]  # those that never change an earlier round
    unmatched: tuple[str, ...]  # parameters that must not be set
    swept = ("n_estimators",)

    def serves(self, kind: type) -> bool:
        # Whoever has such a model has imported its library.
        library = sys.modules.get(self.library)
        return any(kind is getattr(library, name, None) for name in self.class_names)

    def accepts(self, family: Family, metrics: list[Metric]) -> bool:
        params = family.steps[-1].get_params(deep=False)
        return (
            all(
                params.get(p) in (None, *self.boosters) for p in self.booster_parameters
            )
            and all(params.get(p) in (None, 0) for p in self.unmatched)
            # The user's own objective may be random, or count its calls.
            and not any(map(callable, params.values()))
        )


class LightGBMShortcut(_BoosterShortcut):
    """Predicts with ``num_iteration``."""

    library, class_names = "lightgbm", ("LGBMClassifier", "LGBMRegressor")
    booster_parameters = ("boosting_type", "boosting", "boost")
    boosters = ("gbdt", "goss", "rf")
    # Each of these overrides n_estimators. Early stopping needs no entry: with no
    # validation set of its own, LightGBM refuses it.
    unmatched = (
        *("num_iterations", "num_iteration", "n_iter", "max_iter", "num_tree"),
        *("num_trees", "num_round", "num_rounds", "nrounds", "num_boost_round"),
    )

    def fit_largest(
        self, model: BaseEstimator, rows: FoldRows, sizes: set[int]
    ) -> Outputs:
        # LightGBM drops a round that finds no split, and a later one may find some.
        kept: list[int] = []
        model.fit(
            rows.X_train,
            rows.y_train,
            callbacks=[lambda step: kept.append(step.model.current_iteration())],
        )
        return lambda method: {
            size: getattr(model, method)(
                rows.X_validation, num_iteration=kept[size - 1]
            )
            for size in sizes
        }


class XGBoostShortcut(_BoosterShortcut):
    """Predicts with ``iteration_range``."""

    library, class_names = "xgboost", ("XGBClassifier", "XGBRegressor")
    booster_parameters = ("booster",)
    boosters = ("gbtree",)
    unmatched = ("callbacks", "early_stopping_rounds", "rate_drop", "one_drop")

    def fit_largest(
        self, model: BaseEstimator, rows: FoldRows, sizes: set[int]
    ) -> Outputs:
        model.fit(rows.X_train, rows.y_train)
        return lambda method: {
            size: getattr(model, method)(rows.X_validation, iteration_range=(0, size))
            for size in sizes
        }
