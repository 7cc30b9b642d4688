"""Refuse a split that the rows cannot fill, and say what would work."""

from typing import NoReturn

import numpy as np

from .._advice import Fix, Refusal, in_python
from .._data.part import TooFewRowsError
from .._data.task import CONVERT_TARGET
from .._formatting import counted, plain
from .copies import NOT_COPIES
from .dataset import Dataset

# With more classes than both of these, y is more likely a quantity or an ID.
_MANY_CLASSES, _MANY_CLASSES_PER_ROW = 10, 0.25


def require_two_classes(data: Dataset) -> None:
    """Refuse a target that has one class."""
    if len(data.classes) == 1:
        raise ValueError(
            f"The target has one class, {plain(data.classes[0])!r}, in its {_rows(data)}: "
            "there is nothing to predict. Check that it is the right column."
        )


def require_units(data: Dataset, n_parts: int, *fixes: Fix | str) -> None:
    """Refuse to make more parts than there are units, beside those of the gap."""
    n_spare = len(data.units) - n_parts
    has_gap = data.gap and data.role == "training"
    if n_spare < 0:
        raise TooFewRowsError(
            f"Too few {data.units.kind}: this split needs {n_parts}, and the "
            f"{_rows(data)} have {len(data.units)}.",
            # scikit-learn's checks of an estimator look for this word.
            in_python(f"That is n_samples={len(data)}") if len(data) == 1 else None,
            f"Use a smaller gap than {data.gap}, which took the rest."
            if has_gap
            else None,
            *fixes,
        )
    if n_spare < data.gap:
        raise TooFewRowsError(
            f"A gap of {data.gap} leaves no rows to train on: this split needs {n_parts} "
            f"times beside the gap, and the {_rows(data)} have {len(data.units)} in all. "
            "Use a smaller gap; it counts distinct times, not rows.",
            *fixes,
        )


def require_classes(
    data: Dataset, rows: np.ndarray, where: str, option: str = ""
) -> None:
    """Refuse rows that lack one of the classes."""
    counts = np.bincount(data.class_codes[rows], minlength=len(data.classes))
    if not counts.all():
        refuse_class(data, int(counts.argmin()), where, option)


def refuse_class(data: Dataset, code: int, where: str, option: str = "") -> NoReturn:
    """Say that a class cannot reach ``where``. Changing ``option`` may help."""
    label = plain(data.classes[code])
    as_quantity = CONVERT_TARGET
    if data.classes.dtype.kind in "iuf":
        words = "pass task='regression' or use regressors"
        as_quantity = Fix("kind", "regression", "If the target is a quantity", words)
    if len(data.classes) > max(_MANY_CLASSES, _MANY_CLASSES_PER_ROW * len(data)):
        raise Refusal(
            f"The target has {len(data.classes):,} classes in {_rows(data)}, such as "
            f"{label!r}: too many for each to reach {where}.",
            as_quantity,
        )
    units = data.units.codes[data.class_codes == code]
    size = f"{len(units):,} of the {_rows(data)}"
    n_units = len(set(units))
    if n_units < len(units):
        size += f", in {n_units} of the {data.units.kind},"
    are_copies = data.units.kind == "sets of copies" and n_units < len(units)
    raise TooFewRowsError(
        f"Class {label!r} has {size} and cannot reach {where}. Collect more of that "
        "class, merge it with another or drop it.",
        Fix(option, when="To split in another way") if option and n_units > 1 else None,
        NOT_COPIES if are_copies else None,
        as_quantity,
    )


def _rows(data: Dataset) -> str:
    return counted(len(data), "training row" if data.role == "training" else "row")
