"""Write out the candidates, their grids and their libraries, for the method paragraph."""

import re
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from inspect import signature
from numbers import Real

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector
from sklearn.model_selection import ParameterSampler
from sklearn.pipeline import Pipeline

from .._defaults.candidates import Defaults
from .._formatting import counted, format_param, param_names, plain
from .._search.candidates import Grid, SearchSpace, parts_of

_PACKAGES = ("cvhelpers", "scikit-learn", "numpy", "scipy", "pandas")
_MOST_VALUES_FOR_A_PLAIN_LIST = 8
_version = cache(version)  # Each call reads the disk.


def describe_candidates(space: SearchSpace, defaults: Defaults | None) -> str:
    """A sentence for each candidate."""
    models = space.estimators
    if defaults:  # Their other steps are described once, in words.
        models = {name: model.last_step for name, model in defaults.models.items()}
    return " ".join(
        f"{name!r} was {_describe_model(model)}{_describe_grid(space.grids[name])}."
        for name, model in models.items()
    )


def describe_versions(space: SearchSpace) -> str:
    """Our libraries, and any other one that a candidate's step comes from."""
    versions = {name: _version(name) for name in _PACKAGES}
    for family in space.families:
        for step in family.steps:
            library = type(step).__module__.partition(".")[0]
            number = getattr(sys.modules.get(library), "__version__", None)
            if number and library != "sklearn":
                versions[library] = number
    return ", ".join(f"{name} {number}" for name, number in versions.items())


def as_code(value: object) -> str:
    """An estimator, a splitter or a value on one line. Unlike ``repr``, it cuts nothing."""
    value = plain(value)
    if isinstance(value, float):
        return format_param(value)
    if isinstance(value, list | tuple | np.ndarray):
        items = ", ".join(map(as_code, value))
        return f"({items})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, BaseEstimator):
        return _as_call(type(value).__name__, (), _changed_params(value))
    if hasattr(value, "dist") and hasattr(value, "args") and hasattr(value, "kwds"):
        return _as_call(value.dist.name, value.args, value.kwds)  # from scipy.stats
    if isinstance(value, make_column_selector):
        given = {key: given for key, given in vars(value).items() if given is not None}
        return _as_call("make_column_selector", (), given)
    return re.sub(r" at 0x\w+", "", " ".join(repr(value).split()))


def _as_call(name: str, args: Sequence, kwargs: Mapping[str, object]) -> str:
    named = (f"{key}={as_code(value)}" for key, value in kwargs.items())
    return f"{name}({', '.join([*map(as_code, args), *named])})"


def _changed_params(model: BaseEstimator) -> dict[str, object]:
    defaults = {
        name: p.default for name, p in signature(type(model)).parameters.items()
    }
    return {
        name: value
        for name, value in model.get_params(deep=False).items()
        if as_code(value) != as_code(defaults.get(name))
    }


def _describe_model(model: BaseEstimator) -> str:
    if not isinstance(model, Pipeline):
        return as_code(model)
    return "a pipeline of " + " followed by ".join(
        as_code(step) for _, step in model.steps
    )


def _describe_grid(grid: Grid) -> str:
    parts = parts_of(grid)
    values = "; or with ".join(_describe_part(part) or "no change" for part in parts)
    if isinstance(grid, ParameterSampler):
        seed = f"seed {as_code(grid.random_state)}"
        if not isinstance(grid.random_state, Real):
            seed = "no seed" if grid.random_state is None else "our own generator"
        return f", in {counted(len(grid), 'setting')} drawn at random ({seed}) with {values}"
    return f", with {values}" if any(parts) else ""


def _describe_part(part: Mapping) -> str:
    return " and ".join(
        f"{name} from {_describe_values(values)}"
        for name, values in zip(param_names(part), part.values(), strict=True)
    )


def _describe_values(values: Sequence) -> str:
    if hasattr(values, "rvs"):
        return as_code(values)
    if len(values) > _MOST_VALUES_FOR_A_PLAIN_LIST and (spacing := _spacing(values)):
        ends = f"{as_code(values[0])} and {as_code(values[-1])}"
        return f"{len(values):,} values {spacing} between {ends}"
    return as_code(list(values))


def _spacing(values: Sequence) -> str:
    """The rule that gives all the values from their ends, if there is one."""
    if not all(isinstance(value, Real) for value in values):
        return ""
    numbers = np.array(values, dtype=float)
    first, last, count = numbers[0], numbers[-1], len(numbers)
    if not np.isfinite(numbers).all():
        return ""
    if np.allclose(numbers, np.linspace(first, last, count), atol=0):
        return "evenly spaced"
    if numbers.min() > 0 and np.allclose(
        numbers, np.geomspace(first, last, count), atol=0
    ):
        return "evenly spaced on a log scale"
    return ""
