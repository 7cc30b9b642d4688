"""Pictures of folds and searches, in natural units. Loads matplotlib only to draw."""

from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._data.arrays import encode
from .._formatting import format_alike, format_param, param_name
from .._search.estimator import ModelSearchCV, best_row, fold_scores_of, require_search
from .._splitting.given_folds import Folds

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
TRAIN, VALIDATION, TEST = "#0072B2", "#E69F00", "#CC79A7"
PIXELS_PER_INCH = 120
_MOST_FOLDS_DRAWN, _MOST_ROWS_DRAWN = 50, 2000


def plot_folds(folds: Folds, *, ax: "Axes | None" = None) -> "Axes":
    """Draw which rows each fold trains on and validates on.

    Parameters
    ----------
    folds : iterable of (train, validation) positions
        From `make_folds`, ``search.folds_`` or a splitter's ``split``. Past 50 folds
        or 2,000 rows, the first folds and evenly spaced rows are drawn.
    ax : Axes, optional
        Where to draw. The axes are returned.
    """
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    folds = list(folds)[:_MOST_FOLDS_DRAWN]
    n_rows = 1 + max(np.max(side) for fold in folds for side in fold)
    roles = np.zeros((len(folds), n_rows), dtype=np.int8)
    for role, (train, validation) in zip(roles, folds, strict=True):
        role[train], role[validation] = 1, 2
    roles = roles[:, :: 1 + n_rows // _MOST_ROWS_DRAWN]
    ax = _axes(ax)
    colours = ListedColormap(["#E5E5E5", TRAIN, VALIDATION])
    extent = (0, n_rows, len(folds) + 0.5, 0.5)
    ax.imshow(
        roles,
        colours,
        vmin=0,
        vmax=2,
        aspect="auto",
        extent=extent,
        interpolation="none",
    )
    ax.hlines(np.arange(1.5, len(folds)), 0, n_rows, "white", linewidth=20 / len(folds))
    ax.set(xlabel="row", ylabel="fold")
    ax.set_yticks(range(1, len(folds) + 1, 1 + len(folds) // 12))
    ax.grid(False)
    names = {1: "training", 2: "validation", 0: "unused"}
    keys = [
        Patch(color=colours(role), label=names[role]) for role in names if role in roles
    ]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def plot_leaderboard(search: ModelSearchCV, *, ax: "Axes | None" = None) -> "Axes":
    """Draw each candidate's best setting: its score on every fold, and their mean.

    Parameters
    ----------
    search : ModelSearchCV
        A fitted search.
    ax : Axes, optional
        Where to draw. The axes are returned.
    """
    require_search(search)
    names = search.leaderboard_.dropna(subset="score")["model"].unique()
    scores = _natural_scores(search)[[best_row(search, name) for name in names]]
    ax, places = _axes(ax), np.arange(len(names))
    each = places.repeat(scores.shape[1])
    ax.plot(scores.ravel(), each, "o", color=VALIDATION, alpha=0.6, label="one fold")
    ax.plot(scores.mean(axis=1), places, "k|", markersize=18, mew=2.5, label="mean")
    ax.set_yticks(places, [str(name) for name in names], parse_math=False)
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.set_xlabel(f"validation {search.metrics_[0].heading}", parse_math=False)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def plot_curve(
    search: ModelSearchCV,
    param: str | None = None,
    *,
    model: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the validation score against one hyperparameter.

    Parameters
    ----------
    search : ModelSearchCV
        A fitted search.
    param : str, optional
        The hyperparameter, with or without its step's prefix; needed if the grid
        varies several. The others are held at their best values.
    model : str, optional
        The candidate. The default is the winner.
    ax : Axes, optional
        Where to draw. The axes are returned.
    """
    (key,), rows = _slice_of_grid(search, model, [param])
    values = [search.cv_results_["params"][row][key] for row in rows]
    scores, ax = _natural_scores(search)[rows], _axes(ax)
    # 1 and 1.0 are two settings, which would share a place on an axis of numbers.
    are_numbers = all(isinstance(value, Real) for value in values)
    if are_numbers and len(set(values)) == len(set(map(repr, values))):
        order = np.argsort(values)
        x, scores = np.array(values)[order], scores[order]
        ax.set_xscale("log" if x[0] > 0 and x[-1] / x[0] >= 100 else "linear")
    else:
        x = np.arange(len(values))
        ax.set_xticks(x, [format_param(value) for value in values], parse_math=False)
    metric, mean = search.metrics_[0], scores.mean(axis=1)
    ax.plot(x, scores, color=VALIDATION, alpha=0.35, linewidth=1)[0].set_label(
        "one fold"
    )
    ax.plot(x, mean, color=VALIDATION, linewidth=3, label="mean")
    best = np.nanargmax(metric.sign * mean)
    ax.plot(x[best], mean[best], "ko", label="best")
    ax.set_xlabel(param_name(key))
    ax.set_ylabel(f"validation {metric.heading}".replace(", ", ",\n"), parse_math=False)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def plot_grid(
    search: ModelSearchCV,
    x: str | None = None,
    y: str | None = None,
    *,
    model: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the mean validation score over two hyperparameters; darker is better.

    Parameters
    ----------
    search : ModelSearchCV
        A fitted search.
    x, y : str, optional
        The hyperparameters; needed if the grid varies more than two. The others are
        held at their best values.
    model : str, optional
        The candidate. The default is the winner.
    ax : Axes, optional
        Where to draw. The axes are returned.
    """
    keys, rows = _slice_of_grid(search, model, [x, y])
    results, metric = search.cv_results_, search.metrics_[0]
    (across, x_labels), (down, y_labels) = (
        _places([results["params"][row][key] for row in rows]) for key in keys
    )
    scores = results["mean_test_score"][rows]
    table = np.full((len(y_labels), len(x_labels)), np.nan)
    table[down, across] = scores
    ax = _axes(ax)
    image = ax.imshow(table, cmap="Oranges", aspect="auto")
    texts = format_alike(*metric.sign * scores)
    for i, j, score, text in zip(across, down, scores, texts, strict=True):
        colour = "white" if sum(image.to_rgba(score)[:3]) < 1.3 else "black"
        weight = "bold" if score == np.nanmax(scores) else "normal"
        text = "failed" if np.isnan(score) else text
        ax.text(i, j, text, ha="center", va="center", color=colour, weight=weight)
    ax.set_xticks(range(len(x_labels)), x_labels, parse_math=False)
    ax.set_yticks(range(len(y_labels)), y_labels, parse_math=False)
    ax.set(xlabel=param_name(keys[0]), ylabel=param_name(keys[1]))
    ax.set_title(f"Mean validation {metric.heading}", parse_math=False)
    ax.grid(False)
    return ax


def _places(values: list[object]) -> tuple[np.ndarray, list[str]]:
    """Each value's place on an axis, and each place's label, which may be rounded."""
    labels = {repr(value): format_param(value) for value in values}
    return encode(np.array([*map(repr, values)])), [*labels.values()]


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained")[1]


def _natural_scores(search: ModelSearchCV) -> np.ndarray:
    return search.metrics_[0].sign * fold_scores_of(search)


def _slice_of_grid(
    search: ModelSearchCV, model: str | None, wanted: list[str | None]
) -> tuple[list[str], list[int]]:
    """The wanted parameters' keys, and the rows that vary only them from the best."""
    require_search(search)
    check_is_fitted(search)
    results, model = search.cv_results_, search.best_name_ if model is None else model
    best = results["params"][best_row(search, model)]
    grid = {
        row: {key: repr(value) for key, value in params.items()}
        for row, params in enumerate(results["params"])
        if results["model"][row] == model and params.keys() == best.keys()
    }
    varied = [key for key in best if len({params[key] for params in grid.values()}) > 1]
    named = [[key for key in best if name in (key, param_name(key))] for name in wanted]
    spare = [key for key in varied if [key] not in named]
    if len(spare) == wanted.count(None):
        named = [
            found if name else [spare.pop()]
            for name, found in zip(wanted, named, strict=True)
        ]
    if any(len(found) != 1 for found in named):
        if len(varied) < len(wanted):
            other = "plot_curve" if varied else "plot_leaderboard"
            raise ValueError(
                f"The grid of {model!r} varies {len(varied)} of its parameters, and this "
                f"plot needs {len(wanted)}. Use {other}, or name another candidate with "
                "model=."
            )
        raise ValueError(
            f"Name {len(wanted)} of the parameters that {model!r} varies: {varied}."
        )
    keys = [found[0] for found in named]
    fixed = {key: repr(value) for key, value in best.items() if key not in keys}
    return keys, [
        row for row, params in grid.items() if fixed.items() <= params.items()
    ]
