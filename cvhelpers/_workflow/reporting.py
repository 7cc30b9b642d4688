"""Put the baselines and the findings beside the score. Neither steers anything."""

from collections import Counter
from numbers import Integral

from .._checks.audit import column_findings, row_findings
from .._checks.finding import serious_first
from .._checks.search import failed_in_outer_folds, search_findings, unseeded_candidate
from .._display.candidates import describe_candidates, describe_versions
from .._display.report import Report
from .._display.run import Names, Run
from .._scoring.baseline import score_baseline, score_previous_value
from .._scoring.held_out import HeldOut, OuterFolds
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
        scores = score_all(held_out, plan.train, plan.metrics, search.pos_label_, seed)
    except ValueError as error:
        raise ValueError(
            f"The search chose {search.best_name_!r}, but the held-out rows could not be "
            f"predicted and scored by {metric.label}. Check that each candidate can take "
            f"new values, and predicts only what that metric allows. The cause: {error}"
        ) from error
    _, test = scores[metric.report_key]
    n_models_tested = record_use(held_out.rows, held_out.predictions, stacklevel=3)
    baseline = score_baseline(held_out, plan.train, plan.folds, metric, seed)
    unseeded = unseeded_candidates(plan.space)
    findings = [
        *column_findings(plan.train, plan.columns, "default" if defaults else "own"),
        *row_findings(held_out.data, has_own_folds=not isinstance(search.cv, Integral)),
        *search_findings(search, test, baseline, n_models_tested),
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
        run=Run(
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
        ),
    )
