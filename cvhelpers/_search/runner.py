"""Share a search's fits among workers, and collect their scores."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from .._data.arrays import Features, Vector
from .._metrics.metric import Metric
from .._splitting.given_folds import Fold, Folds
from .family import Family
from .fold import Outcome, score_fold
from .frozen import warn_of_frozen_steps
from .shortcuts import shortcut_for

SECONDS_BEFORE_BAR = 2

Job = tuple[list[Family], Features, Vector, Fold, list[Metric]]


def progress(total: int, unit: str, is_shown: bool = True) -> tqdm:
    """A progress bar that appears only on long work.

    A notebook cannot erase a bar below another, so only the outermost is shown.
    """
    # disable=False would overrule TQDM_DISABLE.
    hidden = {} if is_shown else {"disable": True}
    return tqdm(total=total, unit=unit, delay=SECONDS_BEFORE_BAR, leave=False, **hidden)


def score_families(
    families: list[Family],
    X: Features,
    y: Vector,
    folds: Folds,
    metrics: list[Metric],
    n_jobs: int | None,
    has_bar: bool,
) -> tuple[np.ndarray, dict[int, str]]:
    """Scores by (setting, fold, metric), and the reason for each setting that failed."""
    n_settings = sum(len(family.sweep) for family in families)
    scores = np.full((n_settings, len(folds), len(metrics)), np.nan)
    for family in families:
        shortcut = shortcut_for(family, metrics)
        known = (
            shortcut.score_all_folds(family, X, y, folds, metrics) if shortcut else None
        )
        if known is not None:
            scores[list(family.sweep)] = known.transpose(1, 0, 2)
    is_left = ~np.isfinite(scores).all(axis=2)
    if not is_left.any():
        return scores, {}

    warn_of_frozen_steps(families)  # No shortcut takes such a step.
    batches = [
        (number, batch)
        for number in range(len(folds))
        for batch in _batches(_only(families, is_left[:, number]), metrics, n_jobs)
    ]
    jobs = [(batch, X, y, folds[number], metrics) for number, batch in batches]
    failures: dict[int, str] = {}
    with progress(int(is_left.sum()), "fit", has_bar) as bar:
        for (number, _), outcomes in zip(batches, _run(jobs, n_jobs), strict=True):
            for row, outcome in outcomes:
                if isinstance(outcome, str):
                    failures.setdefault(row, f"failed on fold {number + 1}: {outcome}")
                scores[row, number] = np.nan if isinstance(outcome, str) else outcome
                bar.update()
    return scores, failures


def _run(jobs: list[Job], n_jobs: int | None) -> Iterable[Iterable[Outcome]]:
    if effective_n_jobs(n_jobs) == 1:
        return (score_fold(*job) for job in jobs)
    try:
        parallel = Parallel(n_jobs=n_jobs, return_as="generator")
    except ValueError:  # The multiprocessing backend returns all results at the end.
        parallel = Parallel(n_jobs=n_jobs)
    return parallel(delayed(_run_whole)(job) for job in jobs)


def _run_whole(job: Job) -> list[Outcome]:
    return list(score_fold(*job))


def _only(families: list[Family], is_wanted: np.ndarray) -> list[Family]:
    """The families with only their wanted settings."""
    if is_wanted.all():
        return families
    sweeps = ({r: p for r, p in f.sweep.items() if is_wanted[r]} for f in families)
    return [replace(f, sweep=s) for f, s in zip(families, sweeps, strict=True) if s]


def _batches(
    families: list[Family], metrics: list[Metric], n_jobs: int | None
) -> list[list[Family]]:
    """Cut one fold's work small enough to keep workers busy, yet share its steps."""
    n_workers = effective_n_jobs(n_jobs)
    if n_workers == 1:
        return [families] if families else []
    by_first_step = defaultdict(list)
    for family in families:
        sweeps = [{row: params} for row, params in family.sweep.items()]
        if shortcut_for(family, metrics):
            sweeps = [family.sweep]
        for sweep in sweeps:
            key = family.keys[0] if family.keys else min(sweep)
            by_first_step[key].append(replace(family, sweep=sweep))
    return [
        sharing[start::n_workers]
        for sharing in by_first_step.values()
        for start in range(min(n_workers, len(sharing)))
    ]
