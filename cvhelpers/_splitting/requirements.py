"""Refuse a split that the rows cannot fill, and say what would work."""

from typing import NoReturn

import numpy as np

from .._data.part import TooFewRowsError
from .._formatting import counted, plain
from .dataset import Dataset

# With more classes than both of these, y is more likely a quantity or an ID.
_MANY_CLASSES, _MANY_CLASSES_PER_ROW = 10, 0.25


def require_two_classes(data: Dataset) -> None:
    """Refuse a target that has one class."""
    if len(data.classes) == 1:
        raise ValueError(
            f"y has one class, {plain(data.classes[0])!r}, in its {_rows(data)}: there "
            "is nothing to predict. Check that y is the right column."
        )


def require_units(data: Dataset, n_parts: int, fix: str) -> None:
    """Refuse to make more parts than there are units, beside those of the gap."""
    n_spare = len(data.units) - n_parts
    if n_spare < 0:
        if data.gap and data.role == "training":
            fix = f"Use a smaller gap than gap={data.gap}, which took the rest. {fix}"
        raise TooFewRowsError(
            f"Too few {data.units.kind}: this split needs {n_parts}, and the "
            f"{_rows(data)} have {len(data.units)} (n_samples={len(data)}). {fix}"
        )
    if n_spare < data.gap:
        raise TooFewRowsError(
            f"gap={data.gap} leaves no rows to train on: this split needs {n_parts} "
            f"times beside the gap, and the {_rows(data)} have {len(data.units)} in all. "
            f"Use a smaller gap; it counts distinct times, not rows. {fix}"
        )


def require_classes(data: Dataset, rows: np.ndarray, where: str, fix: str = "") -> None:
    """Refuse rows that lack one of the classes."""
    counts = np.bincount(data.class_codes[rows], minlength=len(data.classes))
    if not counts.all():
        refuse_class(data, int(counts.argmin()), where, fix)


def refuse_class(data: Dataset, code: int, where: str, fix: str = "") -> NoReturn:
    """Say that a class cannot reach ``where``. ``fix`` is a remedy to offer first."""
    label = plain(data.classes[code])
    if len(data.classes) > max(_MANY_CLASSES, _MANY_CLASSES_PER_ROW * len(data)):
        raise ValueError(
            f"y has {len(data.classes):,} classes in {_rows(data)}, such as {label!r}: "
            f"too many for each to reach {where}. If y is a quantity, convert it to "
            "numbers and use regressors."
        )
    units = data.units.codes[data.class_codes == code]
    size = f"{len(units):,} of the {_rows(data)}"
    n_units = len(set(units))
    if n_units < len(units):
        size += f", in {n_units} of the {data.units.kind},"
    remedies = "collect more of that class, merge it with another or drop it"
    if fix and n_units > 1:
        remedies = f"{fix}, {remedies}"
    if data.units.kind == "sets of copies" and n_units < len(units):
        remedies += (
            ". If those identical rows are not copies, pass groups=range(len(X))"
        )
    raise TooFewRowsError(
        f"Class {label!r} has {size} and cannot reach {where}. To fix this, {remedies}. "
        "If y is a quantity, pass task='regression' or use regressors."
    )


def _rows(data: Dataset) -> str:
    return counted(len(data), "training row" if data.role == "training" else "row")
