"""Faster ways to the same scores. To add one, subclass `Shortcut` and list it here."""

from sklearn.base import BaseEstimator

from ..._metrics.metric import Metric
from ..family import Family
from .base import Shortcut
from .boosters import LightGBMShortcut, XGBoostShortcut
from .ensemble import EnsembleShortcut
from .neighbors import NeighborsShortcut
from .ridge import RidgeShortcut

_SHORTCUTS = (
    RidgeShortcut(),
    NeighborsShortcut(),
    EnsembleShortcut(),
    LightGBMShortcut(),
    XGBoostShortcut(),
)


def swept_parameters(last_step: BaseEstimator) -> tuple[str, ...]:
    """The parameters of this step whose values may share one fit."""
    shortcut = _serving(type(last_step))
    return shortcut.swept if shortcut else ()


def shortcut_for(family: Family, metrics: list[Metric]) -> Shortcut | None:
    """The shortcut that suits these settings, if any."""
    shortcut = _serving(type(family.steps[-1]))
    # The user's scorer may look inside a really fitted model.
    if shortcut is None or any(metric.is_custom for metric in metrics):
        return None
    return shortcut if shortcut.accepts(family, metrics) else None


def _serving(kind: type) -> Shortcut | None:
    for shortcut in _SHORTCUTS:
        if shortcut.serves(kind):
            return shortcut
    return None
