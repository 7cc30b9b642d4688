"""Faster ways to the same scores. To add one, subclass `Shortcut` and list it here."""

from ..._metrics.metric import Metric
from ..family import Family
from .base import Shortcut
from .neighbors import NeighborsShortcut
from .ridge import RidgeShortcut

_SHORTCUTS = (RidgeShortcut(), NeighborsShortcut())
SWEPT_PARAMETERS = [name for shortcut in _SHORTCUTS for name in shortcut.swept]


def shortcut_for(family: Family, metrics: list[Metric]) -> Shortcut | None:
    """The shortcut that suits these settings, if any."""
    # The user's scorer may look inside a really fitted model.
    if any(metric.is_custom for metric in metrics):
        return None
    return next((s for s in _SHORTCUTS if s.accepts(family, metrics)), None)
