"""What a finished search and its test score show about the winner."""

from collections.abc import Iterator
from numbers import Real

import numpy as np

from .._formatting import describe_params, format_alike, listed
from .._scoring.baseline import Baseline
from .._scoring.compare import corrected_error
from .._scoring.estimate import Estimate
from .._search.estimator import ModelSearchCV, best_row, fold_scores_of
from .finding import Finding

_NEGLIGIBLE_LEAD = 0.001  # as a share of the winner's score
_STANDARD_ERRORS_OF_NOISE = 2
_FEWEST_VALUES_WITH_AN_EDGE = 3
_PERFECT_FOR_A_CONSTANT = ("recall", "specificity")
# The endings of parameters that cannot go above 1, and of those that cannot go below it.
_SHARES = ("ratio", "sample", "features")
_COUNTS = ("depth", "neighbors", "leaf", "degree")


def search_findings(
    search: ModelSearchCV, test: Estimate, baseline: Baseline, n_models_tested: int
) -> list[Finding]:
    """Judge the winner beside its rivals and a baseline on the same folds and test set."""
    return [
        *_reused_test_set(n_models_tested),
        *_no_better_than_baseline(search, test, baseline),
        *_near_tie(search),
        *_grid_edge(search),
        *_failed_candidate(search),
    ]


def unseeded_candidate(names: list[str]) -> Iterator[Finding]:
    """Candidates that the run's seed does not reach."""
    if names:
        yield Finding(
            "unseeded-candidate",
            (),
            f"{listed(names)}: has random_state=None, so another run may give other "
            "scores. Give it a seed.",
            "search",
        )


def failed_in_outer_folds(
    search: ModelSearchCV, failures: dict[str, str]
) -> Iterator[Finding]:
    """Candidates that fit all rows, but not the fewer rows of an outer fold."""
    failed_anyway = set(search.cv_results_["model"][list(search.failures_)])
    for name, why in failures.items():
        if name not in failed_anyway:
            yield Finding(
                "failed-candidate",
                (),
                f"Inside the outer folds, a setting of {name!r} {why.rstrip('.')}. So the "
                "score is for a search without that setting. Fix it or remove it.",
                "score" if name == search.best_name_ else "search",
            )


def _reused_test_set(n_models_tested: int) -> Iterator[Finding]:
    if n_models_tested > 1:
        yield Finding(
            "reused-test-set",
            (),
            f"These test rows have now scored {n_models_tested} different models. If you "
            "choose among them by their test scores, the chosen score is too good. "
            "Compare them as candidates of one run, or report every attempt.",
        )


def _no_better_than_baseline(
    search: ModelSearchCV, test: Estimate, baseline: Baseline
) -> Iterator[Finding]:
    if np.isnan(baseline.test.value):
        return
    sign = search.metrics_[0].sign
    gaps = fold_scores_of(search)[search.best_index_] - baseline.fold_scores
    is_unclear = _is_within_noise(search, gaps)
    fails_on_test = sign * test.value <= sign * baseline.test.value
    if not (is_unclear or fails_on_test):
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
        message += f" It is ahead in {(gaps > 0).sum()} of {len(gaps)} folds"
        if is_unclear:
            message += ", but they are too few or too uneven to rule out chance"
        if fails_on_test and test.is_nested:
            message += ". It does not beat that guess in the outer folds"
        elif fails_on_test:
            message += (
                ". It does not beat that guess on the test set, which may be too small "
                "or unlike the training rows"
            )
        message += ". Report both scores. More data would help to settle it."
    yield Finding("no-better-than-baseline", (), message)


def _near_tie(search: ModelSearchCV) -> Iterator[Finding]:
    results, winner = search.cv_results_, search.best_name_
    scores = fold_scores_of(search)
    gaps = scores[search.best_index_] - scores
    scored = dict.fromkeys(results["model"][~np.isnan(results["mean_test_score"])])
    rivals = [name for name in scored if name != winner]
    if tied := [
        n for n in rivals if _is_within_noise(search, gaps[best_row(search, n)])
    ]:
        yield Finding(
            "near-tie",
            (),
            f"{winner!r} is not clearly ahead of {listed(tied)}, so other folds could "
            "change the winner. Keep it, but do not call it the better method.",
            "search",
        )


def _grid_edge(search: ModelSearchCV) -> Iterator[Finding]:
    for key, value in search.best_params_.items():
        if side := _edge(search, key):
            yield Finding(
                "grid-edge",
                (),
                f"The winning {describe_params({key: value})} is the {side} value tried, so "
                "a better one may lie beyond it. Next time, extend the grid on that side.",
                "search",
            )


def _failed_candidate(search: ModelSearchCV) -> Iterator[Finding]:
    names = search.cv_results_["model"]
    reasons = {names[row]: why for row, why in sorted(search.failures_.items())}
    for name, why in reasons.items():
        yield Finding(
            "failed-candidate",
            (),
            f"A setting of {name!r} could not win, because it {why.rstrip('.')}. "
            "Fix it or remove it; the leaderboard lists each failure.",
            "search",
        )


def _is_negligible(search: ModelSearchCV, gaps: np.ndarray) -> bool:
    return gaps.mean() <= _NEGLIGIBLE_LEAD * abs(search.best_score_)


def _is_within_noise(search: ModelSearchCV, gaps: np.ndarray) -> bool:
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


def _edge(search: ModelSearchCV, key: str) -> str:
    """Which end of its grid the winning value is at, if it could go further."""
    results, value = search.cv_results_, search.best_params_[key]
    rows = [
        (results["params"][row][key], results["mean_test_score"][row])
        for row in np.flatnonzero(results["model"] == search.best_name_)
        if key in results["params"][row]
    ]
    numbers = {tried for tried, _ in rows if isinstance(tried, Real)}
    if not isinstance(value, Real) or key.endswith("random_state"):
        return ""
    has_levelled_off = any(
        score >= search.best_score_ for tried, score in rows if tried != value
    )
    if len(numbers) < _FEWEST_VALUES_WITH_AN_EDGE or has_levelled_off:
        return ""
    if value == max(numbers):
        is_unlimited = any(tried is None for tried, _ in rows)
        return (
            "" if is_unlimited or (value == 1 and key.endswith(_SHARES)) else "largest"
        )
    is_floor = value == 0 or (value == 1 and key.endswith(_COUNTS))
    return "smallest" if value == min(numbers) and not is_floor else ""
