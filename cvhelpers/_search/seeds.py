"""Find the candidates whose scores can change from one run to the next."""

from sklearn.base import BaseEstimator
from sklearn.model_selection import ParameterSampler

from .candidates import SearchSpace

# These take a seed, but use it only when one parameter has one of these values.
_RANDOM_ONLY_WITH: dict[str, tuple[str, list]] = {
    "Ridge": ("solver", ["sag", "saga"]),
    "RidgeClassifier": ("solver", ["sag", "saga"]),
    "LogisticRegression": ("solver", ["sag", "saga", "liblinear"]),
    "Lasso": ("selection", ["random"]),
    "LassoCV": ("selection", ["random"]),
    "ElasticNet": ("selection", ["random"]),
    "ElasticNetCV": ("selection", ["random"]),
    "LogisticRegressionCV": ("solver", ["sag", "saga", "liblinear"]),
    "SVC": ("probability", [True]),
    "NuSVC": ("probability", [True]),
    "PCA": ("svd_solver", ["auto", "arpack", "randomized"]),
    "DummyClassifier": ("strategy", ["stratified", "uniform"]),
}
_FIXED_SEED_BY_DEFAULT = ("lightgbm.", "xgboost.")


def unseeded_candidates(space: SearchSpace) -> list[str]:
    """The names of the candidates that may draw random numbers and have no seed."""
    names = [
        family.name
        for family in space.families
        if any(map(_is_unseeded, [family.model, *family.model.get_params().values()]))
    ]
    names += [
        name
        for name, grid in space.grids.items()
        if isinstance(grid, ParameterSampler) and grid.random_state is None
    ]
    return list(dict.fromkeys(names))


def _is_unseeded(part: BaseEstimator) -> bool:
    if isinstance(part, type) or not hasattr(part, "get_params"):
        return False
    if type(part).__module__.startswith(_FIXED_SEED_BY_DEFAULT):
        return False
    params = part.get_params(deep=False)
    if params.get("random_state", "not taken") is not None:
        return False
    if type(part).__name__ not in _RANDOM_ONLY_WITH:
        return True
    parameter, values = _RANDOM_ONLY_WITH[type(part).__name__]
    return params.get(parameter) in values
