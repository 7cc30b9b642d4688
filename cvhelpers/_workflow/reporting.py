"""Put the baselines and the findings beside the score. Neither steers anything."""

import warnings
from collections import Counter
from numbers import Integral

from .._checks.audit import column_findings, row_findings
from .._checks.finding import serious_first
from .._checks.lead import no_better_than_baseline, one_class_scored
from .._checks.search import (
    failed_in_outer_folds,
    frozen_step,
    search_findings,
    unseeded_candidate,
)
from .._defaults.readers import NEW_CATEGORY
from .._display.candidates import describe_candidates, describe_versions
from .._display.outcome import Names
from .._display.report import Report
from .._scoring.baseline import score_baseline, score_previous_value
from .._scoring.held_out import HeldOut, OuterFolds
from .._scoring.lead import has_clear_lead
from .._scoring.reuse import record_use
from .._scoring.scores import score_all
from .._search.estimator import ModelSearchCV
from .._search.seeds import unseeded_candidates
from .._splitting.holdout import Split
from .plan import Plan


def make_report(
    search: ModelSearchCV,
    plan: Plan,
    split: Split | None,
    held_out: HeldOut,
    names: Names,
) -> Report:
    """Score the held-out predictions, and gather all that a reader needs."""
    metric, seed, defaults = plan.metrics[0], search.random_state, plan.defaults
    try:
        with warnings.catch_warnings():
            # Held-out rows may hold new categories, and their score counts that.
            warnings.filterwarnings("ignore", NEW_CATEGORY)
            scores = score_all(
                held_out, plan.train, plan.metrics, search.pos_label_, seed
            )
    except ValueError as error:
        raise ValueError(
            f"The search chose {search.best_name_!r}, but the held-out rows could not be "
            f"predicted and scored by {metric.label}. Check that each candidate can take "
            f"new values, and predicts only what that metric allows. The cause: {error}"
        ) from error
    _, test = scores[metric.report_key]
    n_models_tested = record_use(held_out.rows, held_out.predictions, stacklevel=3)
    baseline = score_baseline(held_out, plan.train, plan.folds, metric, seed)
    is_clear = has_clear_lead(held_out, metric, test, baseline)
    unseeded = unseeded_candidates(plan.space)
    findings = [
        *column_findings(plan.train, plan.columns, "default" if defaults else "own"),
        *row_findings(held_out.data, has_own_folds=not isinstance(search.cv, Integral)),
        *one_class_scored(held_out),
        *no_better_than_baseline(search, test, baseline, is_clear),
        *search_findings(search, n_models_tested),
        *frozen_step(plan.space),
        *unseeded_candidate(unseeded),
    ]
    outer = held_out if isinstance(held_out, OuterFolds) else None
    if outer:
        findings += failed_in_outer_folds(search, outer.failures)
    return Report(
        split=split,
        search=search,
        test=test,
        scores={name: score for name, (_, score) in scores.items()},
        baseline=baseline.test,
        baseline_name=baseline.name,
        previous_value=score_previous_value(held_out, metric, seed),
        findings=serious_first(findings),
        left_out=plan.left_out,
        adjustments=defaults.adjustments if defaults else [],
        unseeded=unseeded,
        n_models_tested=n_models_tested,
        names=names,
        data=held_out.data,
        features=[column.name for column in plan.used],
        metrics={name: metric for name, (metric, _) in scores.items()},
        scored=held_out.rows,
        predicted=held_out.predictions.predicted,
        folds=held_out.folds,
        is_pooled=outer is not None and outer.is_pooled(metric),
        outer_winners=Counter(outer.winners if outer else ()),
        outer_failures=list(outer.failures if outer else ()),
        preparation=defaults.preparation if defaults else "",
        candidates=describe_candidates(plan.space, defaults),
        versions=describe_versions(plan.space),
        has_clear_lead=is_clear,
    )
