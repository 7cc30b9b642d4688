"""Whether the winner has been shown to beat the baseline."""

from collections.abc import Iterator

import numpy as np

from .._formatting import format_alike, listed
from .._scoring.baseline import Baseline
from .._scoring.compare import corrected_error
from .._scoring.estimate import Estimate
from .._scoring.held_out import HeldOut
from .._search.estimator import ModelSearchCV, fold_scores_of
from .finding import Finding, finding

_NEGLIGIBLE_LEAD = 0.001  # as a share of the winner's score
_STANDARD_ERRORS_OF_NOISE = 2
_PERFECT_FOR_A_CONSTANT = ("recall", "specificity")


def one_class_scored(held_out: HeldOut) -> Iterator[Finding]:
    """Later rows in which a rare class does not happen to occur."""
    if len(classes := held_out.rows.classes) == 1:
        yield finding(
            "missing-class",
            f"The held-out rows hold only class {listed(classes)}, so the score says "
            "nothing about the other classes. Hold out a longer period.",
        )


def no_better_than_baseline(
    search: ModelSearchCV, test: Estimate, baseline: Baseline, is_clear: bool | None
) -> Iterator[Finding]:
    """The held-out rows give the verdict ``is_clear``. Failing that, the folds do."""
    if is_clear or np.isnan(baseline.test.value):
        return
    sign = search.metrics_[0].sign
    gaps = fold_scores_of(search)[search.best_index_] - baseline.fold_scores
    is_uneven = is_within_noise(search, gaps)
    is_behind = sign * test.value <= sign * baseline.test.value
    if is_clear is None and not (is_uneven or is_behind):
        return

    ours, guess = format_alike(
        sign * search.best_score_, sign * baseline.fold_scores.mean()
    )
    message = (
        f"{search.best_name_!r} scores {test.metric} {ours} in the search's folds, and the "
        f"{baseline.name} {guess}."
    )
    if search.metrics_[0].name in _PERFECT_FOR_A_CONSTANT:
        message += (
            " No model can beat that, as this metric counts only one kind of mistake. "
            "Use one that counts both, such as scoring='balanced_accuracy'."
        )
    elif _is_negligible(search, gaps):
        message += (
            " It has no lead in the folds, so it may be of no use. Look for "
            "better features or more data."
        )
    else:
        where = "in the outer folds" if test.is_nested else "on the test set"
        message += f" It is ahead in {(gaps > 0).sum()} of {len(gaps)} folds"
        if is_uneven:
            message += ", but they are too few or too uneven to rule out chance"
        if is_behind:
            message += f". It does not beat that guess {where}"
            if not test.is_nested:
                message += ", which may be too small or unlike the training rows"
        elif is_clear is not None:
            message += f". Its lead {where} could be chance"
        message += ". Report both scores. More data would help to settle it."
    yield finding("no-better-than-baseline", message)


def is_within_noise(search: ModelSearchCV, gaps: np.ndarray) -> bool:
    """Whether chance could explain the winner's lead, given for each fold."""
    if _is_negligible(search, gaps):
        return True
    if gaps.min() > 0:
        return False
    if search.is_forward_:  # The correction is for random splits.
        error = gaps.std(ddof=1) / np.sqrt(len(gaps))
    else:
        error = corrected_error(gaps, search.folds_)
    return gaps.mean() <= _STANDARD_ERRORS_OF_NOISE * error


def _is_negligible(search: ModelSearchCV, gaps: np.ndarray) -> bool:
    return gaps.mean() <= _NEGLIGIBLE_LEAD * abs(search.best_score_)
