"""Show where the predictions went wrong: a confusion matrix, or a plot."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .._formatting import plain
from . import phrases
from .lines import Line, Picture, Table
from .outcome import Outcome
from .plots import TEST, VALIDATION

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_CLASSES_IN_A_MATRIX = 12
_MISTAKES_LISTED = 10
_MOST_POINTS = 1000


def show_predictions(report: Outcome) -> Line:
    """The held-out rows' predictions beside their actual values."""
    actual = np.asarray(report.scored.y)
    if report.data.task == "regression":
        return _scatter(report, actual)
    classes = phrases.class_counts(report.data).index
    pairs = pd.DataFrame({"actual": actual, "predicted": report.predicted})
    if len(classes) > _MOST_CLASSES_IN_A_MATRIX:
        return _commonest_mistakes(pairs)
    counts = pd.crosstab(pairs["actual"], pairs["predicted"])
    counts = counts.reindex(index=classes, columns=classes, fill_value=0)
    labels = [str(plain(label)) for label in classes]
    return Table(
        "Confusion matrix: a row for each actual class, a column for each predicted one",
        ["actual", *labels],
        [
            [label, *(f"{count:,}" for count in row)]
            for label, row in zip(labels, counts.to_numpy(), strict=True)
        ],
        marked={(row, row + 1) for row in range(len(classes))},
    )


def _commonest_mistakes(pairs: pd.DataFrame) -> Table | str:
    counts = pairs[pairs["actual"] != pairs["predicted"]].value_counts()
    if counts.empty:
        return "Every row was predicted right."
    return Table(
        f"The commonest mistakes, of {counts.sum():,} in all",
        ["actual", "predicted", "rows"],
        [
            [str(actual), str(predicted), f"{count:,}"]
            for (actual, predicted), count in counts.head(_MISTAKES_LISTED).items()
        ],
    )


def _scatter(report: Outcome, actual: np.ndarray) -> Picture:
    caption = f"Predicted against actual values of {phrases.target(report)}"
    step = math.ceil(len(actual) / _MOST_POINTS)
    if step > 1:
        caption += f", for one row in {step}"
    colour = TEST if len(report.folds) == 1 else VALIDATION
    plot = partial(
        _plot, actual[::step].astype(float), report.predicted[::step], colour
    )
    return Picture(caption, plot, (3.8, 3.2))


def _plot(actual: np.ndarray, predicted: np.ndarray, colour: str, ax: "Axes") -> None:
    ends = [min(actual.min(), predicted.min()), max(actual.max(), predicted.max())]
    ax.plot(ends, ends, "k--", linewidth=1, label="perfect predictions")
    ax.plot(actual, predicted, "o", color=colour, markersize=3.5, alpha=0.7)
    ax.set(xlabel="actual", ylabel="predicted")
    ax.locator_params(nbins=5)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0)
