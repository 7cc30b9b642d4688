"""Turn the ``scoring`` argument into metrics that suit the target."""

import contextlib
import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import joblib
import numpy as np
from sklearn import metrics as sk

from .._advice import Fix, Refusal
from .._data.arrays import Vector
from .._formatting import plain
from .metric import Metric, Scorer
from .predictions import given_predictions
from .table import METRICS, SCORER_NAMES

Scoring = str | Scorer | Sequence[str] | Mapping[str, str | Scorer] | None

# Above this share of one class, a constant guess has a flattering accuracy.
_MOST_FOR_ACCURACY = 0.8
_SLIP_SIMILARITY = 0.87
# The leaderboard's own columns. In cv_results_ too, "score" is the deciding metric.
_TAKEN_NAMES = ("model", "params", "score", "std", "note")


def read_scoring(scoring: Scoring) -> list[Metric]:
    """The metrics that were asked for, if any. The first one decides."""
    if scoring is None:
        return []
    if callable(scoring):
        return [_from_scorer(scoring)]
    if isinstance(scoring, Mapping) and scoring:
        return [
            _from_entry(key, entry, is_first=position == 0)
            for position, (key, entry) in enumerate(scoring.items())
        ]
    names = [scoring] if isinstance(scoring, str) else scoring
    if not isinstance(names, list | tuple) or {type(name) for name in names} != {str}:
        raise ValueError(
            f"scoring={scoring!r}: give a name, a scorer, a list of names, or a dict "
            "of names and scorers."
        )
    return [_from_name(name) for name in names]


def default_metric(class_sizes: np.ndarray, obstacle: str = "") -> Metric:
    """The metric to use when none was asked for.

    ``obstacle`` names a fold on which only the plainest metrics have a meaning.
    """
    if not len(class_sizes):
        name, reason = "root_mean_squared_error", "it is in the units of the target"
        if obstacle:
            name, reason = "mean_squared_error", f"{obstacle} has no RMSE"
    elif (share := class_sizes.max() / class_sizes.sum()) <= _MOST_FOR_ACCURACY:
        name, reason = (
            "accuracy",
            f"no class has over {_MOST_FOR_ACCURACY:.0%} of the rows",
        )
    elif obstacle:
        name, reason = "accuracy", f"{obstacle} has no balanced accuracy"
    else:
        name, reason = (
            "balanced_accuracy",
            f"a constant guess has an accuracy of {share:.0%}",
        )
    return replace(METRICS[name], key=name, reason=f"chosen as {reason}")


def for_target(
    metric: Metric,
    y: Vector,
    classes: np.ndarray,
    class_sizes: np.ndarray,
    pos_label: object,
) -> Metric:
    """The metric, checked against the training target and ready to score."""
    if pos_label is not None and pos_label not in classes.tolist():
        raise ValueError(
            f"pos_label={pos_label!r} is not one of the classes {classes.tolist()}."
        )
    if metric.is_custom:
        return _with_direction(metric, y, classes)
    _check_suits(metric, classes)
    metric.check_target(y)
    if metric.scorer:
        return metric
    if metric.make_scorer is not None and len(classes) <= 2:
        why = "as requested"
        if pos_label is None:
            pos_label, why = positive_class(classes, class_sizes)
        return replace(
            metric,
            scorer=metric.make_scorer(pos_label=pos_label),
            pos_label=pos_label,
            reason=f"as requested; {pos_label!r} is the positive class, {why}",
        )
    return replace(metric, scorer=sk.get_scorer(SCORER_NAMES[metric.name]))


def positive_class(classes: np.ndarray, class_sizes: np.ndarray) -> tuple[object, str]:
    """The default positive one of two classes, and why."""
    if set(classes.tolist()) <= {0, 1}:
        return plain(classes.dtype.type(1)), "by convention"
    rarer = classes[-1] if class_sizes[-1] <= class_sizes[0] else classes[0]
    return plain(rarer), "as the rarer"


def _from_entry(key: str, entry: str | Scorer, is_first: bool) -> Metric:
    if not isinstance(key, str) or not (isinstance(entry, str) or callable(entry)):
        raise ValueError(
            f"scoring holds {key!r}: {entry!r}. Give each a text as its key, and a "
            "metric's name or a scorer as its value."
        )
    if key in _TAKEN_NAMES and not is_first:
        raise ValueError(
            f"scoring holds {key!r}, a name that the results use. Rename it."
        )
    metric = _from_name(entry) if isinstance(entry, str) else _from_scorer(entry)
    metric = replace(metric, key=key, own_name=key)
    return replace(metric, abbreviation=key) if metric.is_custom else metric


def _from_name(key: str) -> Metric:
    name = key.removeprefix("neg_")
    if name in METRICS:
        return replace(METRICS[name], key=key)
    typed = re.sub("[ -]", "_", name.lower()).removesuffix("_score")
    # Abbreviations must match in full: one letter turns MAE into MAPE.
    meant = [
        m.name
        for m in METRICS.values()
        if typed in (m.abbreviation.lower(), *m.aliases)
    ]
    meant += difflib.get_close_matches(typed, METRICS, cutoff=_SLIP_SIMILARITY)
    if typed and meant:
        raise ValueError(f"Unknown metric {key!r}. Did you mean {meant[0]!r}?")
    raise ValueError(
        f"Unknown metric {key!r}. Use a name from sklearn.metrics.get_scorer_names(), "
        "or pass a scorer from make_scorer."
    )


def _from_scorer(scorer: Scorer) -> Metric:
    for name, key in SCORER_NAMES.items():
        known = sk.get_scorer(key)
        # The hash tells scikit-learn's function from a user's of the same name.
        if repr(known) == repr(scorer) and _is_same(known, scorer):
            return METRICS[name]
    made = re.match(r"make_scorer\((\w+)", repr(scorer))
    name = made[1] if made else getattr(scorer, "__name__", "score").strip("<>")
    if getattr(sk, name, None) is scorer:
        raise ValueError(f"{name} is a metric, not a scorer. Pass its name as text.")
    abbreviation = METRICS[name].abbreviation if name in METRICS else ""
    return Metric(name, abbreviation, scorer=scorer)


def _is_same(known: Scorer, scorer: Scorer) -> bool:
    with contextlib.suppress(Exception):  # A local function cannot be hashed.
        return joblib.hash(known) == joblib.hash(scorer)
    return False


def _check_suits(metric: Metric, classes: np.ndarray) -> None:
    averaged = [
        n for n in (f"{metric.name}_macro", f"{metric.name}_ovr") if n in METRICS
    ]
    if metric.task == "classification" and not len(classes):
        found, other = "scores classes, but this is regression", "r2"
    elif metric.task == "regression" and classes.dtype.kind not in "biuf":
        found, other = "scores numbers, but the target holds labels", "accuracy"
    elif len(classes) > 2 and (averaged or metric.name not in SCORER_NAMES):
        found = f"needs two classes, and the target has {len(classes)}"
        other = averaged[0] if averaged else "balanced_accuracy"
    else:
        return
    raise Refusal(f"{metric.name!r} {found}.", Fix("scoring", other))


def _with_direction(metric: Metric, y: Vector, classes: np.ndarray) -> Metric:
    """Learn a scorer's direction by showing it a perfect and a bad prediction."""
    if len(classes):
        truth, wrong = classes.repeat(2), np.roll(classes, 1).repeat(2)
        metric = replace(metric, constants=("prior", "positive"))
    else:
        truth = np.sort(np.asarray(y, dtype=float))
        wrong = truth[::-1]
        metric = replace(metric, constants=("mean", "median", "midrange"))
    perfect = bad = np.nan
    # A scorer that needs the real model or the real X cannot be probed.
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        perfect = metric.score(given_predictions(truth, classes), truth)
        bad = metric.score(given_predictions(wrong, classes), truth)
    if perfect < bad:
        raise ValueError(
            f"The scorer {metric.name} ranks a perfect prediction below a bad one, so the "
            "worst model would win. Pass greater_is_better=False to make_scorer."
        )
    is_negated = "greater_is_better=False" in repr(metric.scorer)
    is_error = is_negated or (bad < 0 and abs(perfect) < 1e-9)
    return replace(metric, sign=-1 if is_error else 1)
