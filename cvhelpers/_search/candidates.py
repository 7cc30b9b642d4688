"""Expand candidates and their grids into the settings to be scored."""

from collections.abc import Container, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import ParameterGrid, ParameterSampler
from sklearn.utils import get_tags

from .._data.task import Task
from .family import Family, Params, build, is_plain_pipeline
from .shortcuts import swept_parameters

Grid: TypeAlias = (
    Mapping[str, Sequence] | Sequence[Mapping[str, Sequence]] | ParameterSampler
)
Candidates: TypeAlias = Mapping[str, BaseEstimator | tuple[BaseEstimator, Grid]]

_TASKS: dict[str, Task] = {"classifier": "classification", "regressor": "regression"}


class Setting(NamedTuple):
    """One candidate with one point of its grid."""

    name: str
    params: Params


@dataclass(frozen=True)
class SearchSpace:
    """Everything that a search tries."""

    estimators: dict[str, BaseEstimator]
    grids: dict[str, Grid]
    settings: list[Setting]  # in the order of cv_results_
    families: list[Family]
    task: Task | None  # None if no candidate says what it is made for


def expand(candidates: Candidates) -> SearchSpace:
    """Check the candidates, and list their settings."""
    pairs = read_candidates(candidates)
    settings: list[Setting] = []
    families: list[Family] = []
    for name, (estimator, grid) in pairs.items():
        try:
            points = _points(grid)
            families += _families(name, estimator, points, first_row=len(settings))
        except (TypeError, ValueError) as error:
            raise ValueError(f"Candidate {name!r}: {error}") from error
        settings += [Setting(name, params) for params in points]
    estimators = {name: estimator for name, (estimator, _) in pairs.items()}
    grids = {name: grid for name, (_, grid) in pairs.items()}
    return SearchSpace(estimators, grids, settings, families, _shared_task(families))


def read_candidates(candidates: Candidates) -> dict[str, tuple[BaseEstimator, Grid]]:
    """Each candidate as an estimator and a grid."""
    if not isinstance(candidates, Mapping) or not candidates:
        raise ValueError(
            "candidates must be {name: estimator} or {name: (estimator, grid)}, "
            f"not {candidates!r}."
        )
    pairs = {}
    for name, entry in candidates.items():
        pair = tuple(entry) if isinstance(entry, tuple | list) else (entry, {})
        if len(pair) != 2 or isinstance(pair[0], type) or not hasattr(pair[0], "fit"):
            raise ValueError(
                f"Candidate {name!r} must be an estimator, such as Ridge(), or an "
                f"(estimator, grid) pair, not {entry!r}."
            )
        is_sampler = isinstance(pair[1], ParameterSampler)
        pairs[name] = (pair[0], pair[1] if is_sampler else pair[1] or {})
    return pairs


def task_of(model: BaseEstimator) -> Task | None:
    """The task that an estimator is made for, if it says."""
    if not hasattr(model, "__sklearn_tags__"):
        return None
    return _TASKS.get(get_tags(model).estimator_type)


def parts_of(grid: Grid) -> list[Mapping]:
    """The dicts of values or distributions that make up a grid or a sampler."""
    given = grid.param_distributions if isinstance(grid, ParameterSampler) else grid
    return [given] if isinstance(given, Mapping) else list(given)


def _points(grid: Grid) -> list[Params]:
    if isinstance(grid, ParameterSampler):
        if grid.n_iter < 1:
            raise ValueError(
                f"its sampler has n_iter={grid.n_iter}. Give it 1 or more."
            )
        return list(deepcopy(grid))  # Drawing would advance the user's generator.
    for part in parts_of(grid):
        for key, values in part.items() if isinstance(part, Mapping) else ():
            tried = values if isinstance(values, list | tuple) else [values]
            if any(hasattr(value, "rvs") for value in tried):
                raise ValueError(
                    f"{key!r} is a distribution, but a grid takes lists. For a random "
                    f"search, pass ParameterSampler({{{key!r}: distribution}}, n_iter=20, "
                    "random_state=0) as the grid. It is in sklearn.model_selection."
                )
    return list(ParameterGrid(grid))


def _families(
    name: str, estimator: BaseEstimator, points: list[Params], first_row: int
) -> list[Family]:
    step, last = (
        estimator.steps[-1] if is_plain_pipeline(estimator) else ("", estimator)
    )
    prefix = f"{step}__" if step else ""
    families: dict[tuple, Family] = {}
    by_leading_steps: dict[tuple, Family] = {}
    for row, params in enumerate(points, start=first_row):
        # With every step replaced, the prefix may mean any of them.
        if "steps" in params:
            families[(row,)] = Family(name, build(estimator, params), {row: {}})
            continue
        predictor = params.get(step, last)  # The grid may replace the last step.
        if isinstance(predictor, FrozenEstimator):
            raise ValueError(
                "a FrozenEstimator cannot learn from each fold. Pass the unfitted "
                "estimator, or score the fitted one on new rows with evaluate."
            )
        swept = {prefix + p: p for p in swept_parameters(predictor)}
        key = _identity(params, ignored=swept)
        if key not in families:
            own = {k: k.removeprefix(prefix) for k in params if k.startswith(prefix)}
            leading = _identity(params, ignored=own)
            if sibling := by_leading_steps.get(leading):
                family = sibling.with_last_step(_renamed(params, own))
            else:
                family = Family(name, build(estimator, params))
            families[key] = by_leading_steps[leading] = family
        families[key].sweep[row] = _renamed(params, swept)
    return list(families.values())


def _identity(params: Params, ignored: Container[str]) -> tuple:
    """Values may be unhashable, but a grid reuses the same objects."""
    return tuple((k, None if k in ignored else id(v)) for k, v in params.items())


def _renamed(params: Params, names: dict[str, str]) -> Params:
    """Only the parameters in ``names``, under the last step's own names for them."""
    return {names[k]: v for k, v in params.items() if k in names}


def _shared_task(families: list[Family]) -> Task | None:
    names = {task_of(family.steps[-1]): family.name for family in families}
    names.pop(None, None)
    if len(names) > 1:
        raise ValueError(
            f"Candidate {names['classification']!r} is a classifier and "
            f"{names['regression']!r} is a regressor. Use one kind."
        )
    return next(iter(names), None)
