"""The paragraph that describes a run, to paste into a paper."""

from collections.abc import Iterator
from numbers import Integral

import numpy as np

from .._formatting import counted, listed
from .._search.estimator import never_ran
from . import phrases
from .candidates import as_code
from .outcome import Outcome

_MOST_NAMES = 30


def describe_method(report: Outcome) -> str:
    """Data, split, candidates, search, result and seeds, in that order."""
    parts = _data, _split, _candidates, _search, _result, _seeds
    return " ".join(sentence for part in parts for sentence in part(report))


def _data(report: Outcome) -> Iterator[str]:
    yield f"The data had {counted(len(report.data), 'row')}."
    yield f"We predicted {phrases.target(report)} ({phrases.task(report, _MOST_NAMES)})."
    yield f"The candidates were given {phrases.features(report, _MOST_NAMES)}."
    if report.left_out:
        yield f"We left out {phrases.left_out(report, _MOST_NAMES)}."
    if report.data.groups is not None:
        yield f"The rows belonged to {phrases.groups(report)}."
    if report.data.time is not None:
        yield f"The rows had {phrases.time(report)}."


def _split(report: Outcome) -> Iterator[str]:
    if report.split is None:
        yield f"We used nested cross-validation with {phrases.split(report)}"
    else:
        yield f"We split the rows into {phrases.split(report)}"


def _candidates(report: Outcome) -> Iterator[str]:
    search = report.search
    n_candidates = len(set(search.cv_results_["model"]))
    yield (
        f"We tried {counted(len(search.cv_results_['params']), 'setting')} of "
        f"{counted(n_candidates, 'candidate')}."
    )
    yield report.candidates
    yield "Other parameters had their default values."
    if report.preparation:
        yield "The features were prepared in a pipeline, which was fitted on training rows only."
        yield report.preparation
        yield from report.adjustments
        if report.split is None:
            yield "Which columns to use, and as what type, was decided once from all rows."


def _search(report: Outcome) -> Iterator[str]:
    search, data = report.search, report.data
    n_folds = counted(len(search.folds_), "fold")
    if not isinstance(search.cv, Integral):
        source = (
            f"from {as_code(search.cv)}"
            if hasattr(search.cv, "split")
            else "that we listed"
        )
        folds = f"{n_folds} {source}"
    elif data.time is None:
        folds = f"{n_folds}, drawn by the same rule"
    else:
        folds = f"{n_folds} that move forward in time"
        if data.gap:
            folds += ", with the same gap"
    rows = "" if report.split is None else " of the training rows"
    yield (
        f"The search scored each setting by {report.test.metric} in cross-validation"
        f"{rows}, on {folds}."
    )
    if callable(search.refit):
        name = getattr(search.refit, "__name__", type(search.refit).__name__)
        yield f"A function of our own, {name}, chose the winner."
    else:
        yield "The best mean score won."
    if search.failures_:
        yield f"{counted(len(search.failures_), 'setting')} failed, and could not win."
    if names := never_ran(search):
        yield f"No setting of {listed(names)} ran on every fold, so we have no result for it."


def _result(report: Outcome) -> Iterator[str]:
    test, winner = report.test, phrases.winner(report)
    n_others = report.n_models_tested - 1
    if report.split is None:
        how = (
            "all those predictions together"
            if report.is_pooled
            else "each fold, and took the mean"
        )
        yield (
            "We repeated the search inside each outer fold, and its refitted winner "
            f"predicted that fold's held-out rows. We scored {how}: {test}."
        )
        yield f"The candidate {phrases.outer_winners(report)}."
        if failed := report.outer_failures:
            yield f"Settings of {listed(failed)} failed there, and could not win."
        if n_others:
            yield f"We also scored {counted(n_others, 'other model')} on the same rows."
    else:
        scored = "scored it once on the test set"
        if n_others:
            others = counted(n_others, "other model")
            scored = f"scored it on the test set, on which we also scored {others}"
        yield f"We refitted the winner, {winner}, on all training rows and {scored}: {test}."
    if report.data.time is not None:
        yield phrases.horizon(report)
    if not np.isnan(test.low):
        yield f"We made the {test.note}."
    if not np.isnan(report.baseline.value):
        yield f"The {report.baseline_name} scored {report.baseline}."
    if report.split is None:
        yield (
            f"The final model, {winner}, won the same search on all rows and was refitted "
            "on them. It has no test score of its own."
        )


def _seeds(report: Outcome) -> Iterator[str]:
    seed = report.search.random_state
    yield (
        "We set no seed for the run."
        if seed is None
        else f"The seed of the run was {as_code(seed)}."
    )
    if report.unseeded:
        yield f"We gave no seed to {listed(report.unseeded)}."
    cv = report.search.cv
    if getattr(cv, "random_state", 0) is None and getattr(cv, "shuffle", True):
        yield "We gave no seed to the splitter."
    yield f"We used {report.versions}."
