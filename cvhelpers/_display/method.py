"""The paragraph that describes a run, to paste into a paper."""

from collections.abc import Iterator
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from .._formatting import counted, describe_params, listed
from .._splitting.holdout import describe_rule
from .candidates import as_code

if TYPE_CHECKING:
    from .report import Report

_MOST_NAMES = 30


def describe_method(report: "Report") -> str:
    """Data, split, candidates, search, result and seeds, in that order."""
    parts = _data, _split, _candidates, _search, _result, _seeds
    return " ".join(sentence for part in parts for sentence in part(report))


def describe_winner(report: "Report") -> str:
    """The chosen candidate with its parameters."""
    name, params = report.search.best_name_, describe_params(report.search.best_params_)
    return f"{name} ({params})" if params else str(name)


def describe_split(report: "Report") -> str:
    """How the scored rows were held out."""
    run, split = report.run, report.split
    if split is not None:
        train = counted(len(split.train), "training row")
        return f"{train} and {counted(len(split.test), 'test row')}. {split.method}"
    text = counted(len(run.folds), "outer fold")
    if run.data.time is not None:
        text += f" over the latest {counted(len(run.scored), 'row')}"
    text += f", in place of a test set. {describe_rule(run.data)}"
    if run.data.gap:
        text += (
            f" A gap of {counted(run.data.gap, 'time')} lies before each outer fold."
        )
    return text


def describe_left_out(report: "Report", most: int) -> str:
    """The columns that were left out, each with its reason."""
    reasons = [f"{listed([name])} ({why})" for name, why in report.left_out.items()]
    more = f" and {len(reasons) - most:,} more" if len(reasons) > most else ""
    return ", ".join(reasons[:most]) + more


def _data(report: "Report") -> Iterator[str]:
    run = report.run
    yield (
        f"We predicted {run.describe_target()} ({run.describe_task(_MOST_NAMES)}) in "
        f"{counted(len(run.data), 'row')}."
    )
    yield f"The candidates were given {run.describe_features(_MOST_NAMES)}."
    if report.left_out:
        yield f"We left out {describe_left_out(report, _MOST_NAMES)}."
    if run.data.groups is not None:
        yield f"The rows belong to {run.describe_groups()}."
    if run.data.time is not None:
        yield f"The rows have {run.describe_time()}."


def _split(report: "Report") -> Iterator[str]:
    if report.split is None:
        yield f"We used nested cross-validation with {describe_split(report)}"
    else:
        yield f"We split the rows into {describe_split(report)}"


def _candidates(report: "Report") -> Iterator[str]:
    search, run = report.search, report.run
    n_candidates = len(set(search.cv_results_["model"]))
    yield (
        f"We tried {counted(len(search.cv_results_['params']), 'setting')} of "
        f"{counted(n_candidates, 'candidate')}."
    )
    yield run.candidates
    yield "Other parameters had their default values."
    if run.preparation:
        yield "Each model ended a pipeline, whose steps were fitted on training rows only."
        yield run.preparation
        yield from report.adjustments
        if report.split is None:
            yield "Which columns to use, and as what type, was decided once from all rows."


def _search(report: "Report") -> Iterator[str]:
    search, data = report.search, report.run.data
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


def _result(report: "Report") -> Iterator[str]:
    test, winner = report.test, describe_winner(report)
    n_others = report.n_models_tested - 1
    if report.split is None:
        how = (
            "all those predictions together"
            if report.run.is_pooled
            else "each fold, and took the mean"
        )
        yield (
            "We repeated the search inside each outer fold, and its refitted winner "
            f"predicted that fold's held-out rows. We scored {how}: {test}."
        )
        yield f"The winners of the outer folds were {report.run.describe_outer_winners()}."
        if failed := report.run.outer_failures:
            yield f"Settings of {listed(failed)} failed there, and could not win."
        if n_others:
            yield f"We also scored {counted(n_others, 'other model')} on the same rows."
    else:
        scored = "scored it once on the test set"
        if n_others:
            others = counted(n_others, "other model")
            scored = f"scored it on the test set, on which we also scored {others}"
        yield f"We refitted the winner, {winner}, on all training rows and {scored}: {test}."
    if not np.isnan(test.low):
        yield f"We made the {test.note}."
    if not np.isnan(report.baseline.value):
        yield f"The {report.baseline_name} scored {report.baseline}."
    if report.split is None:
        yield (
            f"The final model, {winner}, won the same search on all rows and was refitted "
            "on them. It has no test score of its own."
        )


def _seeds(report: "Report") -> Iterator[str]:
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
    yield f"We used {report.run.versions}."
