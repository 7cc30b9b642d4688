"""What a finished search shows about the winner."""

from collections.abc import Iterator
from numbers import Real

import numpy as np

from .._advice import in_python
from .._formatting import describe_params, listed
from .._search.candidates import SearchSpace
from .._search.estimator import ModelSearchCV, best_row, fold_scores_of, never_ran
from .._search.frozen import frozen_steps
from .finding import Finding, finding
from .lead import is_within_noise

_FEWEST_VALUES_WITH_AN_EDGE = 3
# The endings of parameters that cannot go above 1, and of those that cannot go below it.
_SHARES = ("ratio", "sample", "features")
_COUNTS = ("depth", "neighbors", "leaf", "degree")


def search_findings(search: ModelSearchCV, n_models_tested: int) -> list[Finding]:
    """Judge the winner beside its rivals on the same folds."""
    return [
        *_reused_test_set(n_models_tested),
        *_near_tie(search),
        *_grid_edge(search),
        *_failed_candidate(search),
    ]


def frozen_step(space: SearchSpace) -> Iterator[Finding]:
    """Candidates with a step that may have seen the held-out rows."""
    if message := frozen_steps(space.families):
        yield finding("frozen-step", message)


def unseeded_candidate(names: list[str]) -> Iterator[Finding]:
    """Candidates that the run's seed does not reach."""
    if names:
        yield finding(
            "unseeded-candidate",
            f"{listed(names)}: has random_state=None, so another run may give other "
            "scores. Give it a seed.",
            topic="search",
        )


def failed_in_outer_folds(
    search: ModelSearchCV, failures: dict[str, str]
) -> Iterator[Finding]:
    """Candidates that fit all rows, but not the fewer rows of an outer fold."""
    failed_anyway = set(search.cv_results_["model"][list(search.failures_)])
    for name, why in failures.items():
        if name not in failed_anyway:
            yield finding(
                "failed-candidate",
                f"Inside the outer folds, a setting of {name!r} {why.rstrip('.')}. So the "
                "score is for a search without that setting.",
                in_python("fix it or remove it"),
                topic="score" if name == search.best_name_ else "search",
            )


def _reused_test_set(n_models_tested: int) -> Iterator[Finding]:
    if n_models_tested > 1:
        yield finding(
            "reused-test-set",
            f"These test rows have now scored {n_models_tested} different models. If you "
            "choose among them by their test scores, the chosen score is too good. "
            "Report every attempt.",
            in_python("compare them as candidates of one run", "Next time"),
        )


def _near_tie(search: ModelSearchCV) -> Iterator[Finding]:
    results, winner = search.cv_results_, search.best_name_
    scores = fold_scores_of(search)
    gaps = scores[search.best_index_] - scores
    scored = dict.fromkeys(results["model"][~np.isnan(results["mean_test_score"])])
    rivals = [name for name in scored if name != winner]
    if tied := [
        n for n in rivals if is_within_noise(search, gaps[best_row(search, n)])
    ]:
        yield finding(
            "near-tie",
            f"{winner!r} is not clearly ahead of {listed(tied)}, so other folds could "
            "change the winner. Keep it, but do not call it the better method.",
            topic="search",
        )


def _grid_edge(search: ModelSearchCV) -> Iterator[Finding]:
    for key, value in search.best_params_.items():
        if side := _edge(search, key):
            yield finding(
                "grid-edge",
                f"The winning {describe_params({key: value})} is the {side} value tried, so "
                "a better one may lie beyond it.",
                in_python("extend the grid on that side", "Next time"),
                topic="search",
            )


def _failed_candidate(search: ModelSearchCV) -> Iterator[Finding]:
    names = search.cv_results_["model"]
    reasons = {names[row]: why for row, why in sorted(search.failures_.items())}
    for name, why in reasons.items():
        what = f"A setting of {name!r} could not win, because it"
        if name in never_ran(search):
            what = f"{name!r} did not run, so it was not compared with the others. It"
        yield finding(
            "failed-candidate",
            f"{what} {why.rstrip('.')}.",
            in_python("fix it or remove it; the leaderboard lists each failure"),
            topic="search",
        )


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
