"""Find steps that were fitted beforehand, and that no fold can fit afresh."""

import warnings

from sklearn.frozen import FrozenEstimator

from .._formatting import listed
from .family import Family


def frozen_steps(families: list[Family]) -> str:
    """The risk and the fix if a candidate holds such a step, or else an empty text."""
    names = dict.fromkeys(
        family.name
        for family in families
        if any(
            isinstance(p, FrozenEstimator) for p in family.model.get_params().values()
        )
    )
    if not names:
        return ""
    return (
        f"{listed(names)}: holds a FrozenEstimator, which was fitted beforehand. If it "
        "saw any of these rows, the scores are too good: use the unfitted estimator."
    )


def warn_of_frozen_steps(families: list[Family]) -> None:
    """Only the user knows which rows such a step has seen."""
    if message := frozen_steps(families):
        warnings.warn(message, stacklevel=2)
