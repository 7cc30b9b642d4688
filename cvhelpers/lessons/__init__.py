"""What only the book needs: data, populations with a known truth, and displays.

Install it with the ``book`` extra. The rest of ``cvhelpers`` never imports it.
"""

from .._display.plots import TEST, TRAIN, VALIDATION
from ._bug_hunt import Analysis, BugHunt
from ._challenge.challenge import Challenge
from ._data import load_co2, load_grunfeld, load_health, load_penguins
from ._exercise.exercise import Exercise, Mistake
from ._experiments import compare_with_truth, plot_repeats, repeat, summarize
from ._explorer import Explorer
from ._form.form import UploadForm
from ._four_steps import draw_four_steps
from ._linear import LinearFit, fit_linear, fit_subsets, fold_predictions
from ._populations import (
    DriftingPopulation,
    LinearPopulation,
    SubjectPopulation,
    TwoClassPopulation,
)
from ._quiz import Question, Quiz
from ._style import ACCENTS, MUTED, TRUTH, draw_bar, use_style

__all__ = [
    "ACCENTS",
    "MUTED",
    "TEST",
    "TRAIN",
    "TRUTH",
    "VALIDATION",
    "Analysis",
    "BugHunt",
    "Challenge",
    "DriftingPopulation",
    "Exercise",
    "Explorer",
    "LinearFit",
    "LinearPopulation",
    "Mistake",
    "Question",
    "Quiz",
    "SubjectPopulation",
    "TwoClassPopulation",
    "UploadForm",
    "compare_with_truth",
    "draw_bar",
    "draw_four_steps",
    "fit_linear",
    "fit_subsets",
    "fold_predictions",
    "load_co2",
    "load_grunfeld",
    "load_health",
    "load_penguins",
    "plot_repeats",
    "repeat",
    "summarize",
    "use_style",
]
