"""The facts of one `select_model` call, which every part of the display reads."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._checks.finding import Finding
from .._metrics.metric import Metric
from .._scoring.estimate import Estimate
from .._search.estimator import ModelSearchCV
from .._splitting.dataset import Dataset
from .._splitting.given_folds import Folds
from .._splitting.holdout import Split


class Names(NamedTuple):
    """The names of the user's columns, where they have any."""

    target: Hashable | None
    groups: Hashable | None
    time: Hashable | None


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """The fields of a `Report`, whose docstring describes the public ones."""

    split: Split | None
    search: ModelSearchCV
    test: Estimate
    scores: dict[str, Estimate]
    baseline: Estimate
    baseline_name: str
    previous_value: Estimate | None
    findings: list[Finding]
    left_out: dict[Hashable, str]
    adjustments: list[str]
    unseeded: list[str]
    n_models_tested: int

    # For the text and the page alone.
    names: Names
    data: Dataset
    features: list[Hashable]
    metrics: dict[str, Metric]  # under the keys of ``scores``
    scored: Dataset  # the test set, or the rows of all outer folds
    predicted: np.ndarray  # for ``scored``
    folds: Folds  # the one test split, or the outer folds
    has_clear_lead: bool | None  # over the baseline; None where it cannot be judged
    is_pooled: bool  # whether the outer folds' predictions were scored together
    outer_winners: Counter[str]
    outer_failures: list[str]  # the candidates with a setting that failed there
    preparation: str
    candidates: str
    versions: str
