"""Cross-validation in four steps, done safely.

1. `holdout` sets a test set aside.
2. `ModelSearchCV` cross-validates candidates on the training set, on folds from
   `make_folds`,
3. and refits the winner on the whole training set.
4. `evaluate` scores it once on the test set.

`select_model` does all four and returns a `Report`.
"""

from ._checks.audit import audit
from ._checks.finding import Finding
from ._data.part import Part
from ._display.plots import plot_curve, plot_folds, plot_grid, plot_leaderboard
from ._display.report import Report
from ._io.tables import read_table
from ._scoring.compare import Comparison, compare
from ._scoring.estimate import Estimate
from ._scoring.evaluate import evaluate
from ._search.estimator import ModelSearchCV
from ._search.nested import nested_cv
from ._splitting.folds import make_folds
from ._splitting.holdout import Split, holdout
from ._workflow.four_steps import select_model

__all__ = [
    "Comparison",
    "Estimate",
    "Finding",
    "ModelSearchCV",
    "Part",
    "Report",
    "Split",
    "audit",
    "compare",
    "evaluate",
    "holdout",
    "make_folds",
    "nested_cv",
    "plot_curve",
    "plot_folds",
    "plot_grid",
    "plot_leaderboard",
    "read_table",
    "select_model",
]
