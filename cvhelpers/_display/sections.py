"""What a report says, in the order that it is read: the answer, then the evidence."""

from functools import partial

import numpy as np

from .._advice import Advice, Fix
from .._checks.finding import Topic
from .._formatting import counted, describe_params, format_alike
from .._metrics.metric import Metric
from .._scoring.intervals.sample import FEWEST_UNITS
from . import phrases
from .lines import Answer, Fact, Line, Picture, Section, Table
from .outcome import Outcome
from .plots import plot_folds, plot_leaderboard
from .predictions import show_predictions

_LEADERBOARD_ROWS = 8
_MOST_NAMES, _MOST_NAMES_ON_A_PAGE = 8, 300
_FEWEST_TEST_ROWS = 30


def sections(report: Outcome, is_whole: bool) -> list[Section]:
    """Serious findings stand above the answer, and each note beside its topic."""
    doubts = _about(report, "score")
    return [
        *([Section("Before you trust the score", doubts)] if doubts else []),
        Section("Result", _result(report)),
        Section("Scores", [*_scores(report), show_predictions(report)]),
        Section(
            "Data", _data(report, _MOST_NAMES_ON_A_PAGE if is_whole else _MOST_NAMES)
        ),
        Section("Search", _search(report, is_whole)),
        *([Section("What the metrics mean", _glossary(report))] if is_whole else []),
    ]


def _about(report: Outcome, topic: Topic) -> list[Line]:
    return [finding for finding in report.findings if finding.topic == topic]


def _result(report: Outcome) -> list[Line]:
    test, metric = report.test, report.search.metrics_[0]
    lines: list[Line] = [Answer(_answer(report))]
    if report.data.time is not None:
        lines.append(phrases.horizon(report))
    lines.append(_explain(metric))
    if report.baseline_name == "constant guess" and not np.isnan(report.baseline.value):
        lines.append("The constant guess gives every row the same prediction.")
    if report.split is None:
        lines.append(
            "There is no test set. The score is for the whole search, repeated in "
            f"{counted(len(report.folds), 'outer fold')} on rows that it had not seen. "
            "The chosen model was then fitted on all rows, and was not itself tested."
        )
    elif _is_small(report):
        units = report.scored.units
        found = (
            f"The test set has few {units.kind} ({len(units)}), so the score is rough."
        )
        lines.append(
            Advice(found, Fix("test_size", None, "Next time, for a small table"))
        )
    if metric.sign * test.value <= metric.sign * report.baseline.value:
        lines.append(f"The model does not beat the {report.baseline_name}.")
    elif report.has_clear_lead:
        lines.append("The model's lead over that guess is more than chance explains.")
    elif report.has_clear_lead is not None:
        lines.append("The lead is uncertain: chance could explain it.")
    if not _about(report, "score"):
        lines.append(
            "The checks found no serious problem. They cannot see what was done to the "
            "table beforehand, such as oversampling, or whether each feature is known "
            "when you predict."
        )
    return lines


def _explain(metric: Metric) -> str:
    better = f"{'Higher' if metric.sign > 0 else 'Lower'} is better."
    if not metric.meaning:
        return better
    return f"{metric.label[0].upper()}{metric.label[1:]} is {metric.meaning}. {better}"


def _glossary(report: Outcome) -> list[Line]:
    explained = (metric for metric in report.metrics.values() if metric.meaning)
    return list(dict.fromkeys(map(_explain, explained)))


def _answer(report: Outcome) -> str:
    test, baseline = report.test, report.baseline
    verb = "is expected to predict" if report.split is None else "predicts"
    target = phrases.target(report)
    if n_classes := len(report.data.classes):
        target += f" ({n_classes:,} classes)"
    text = (
        f"The chosen model, {phrases.winner(report)}, {verb} {target} "
        f"with {test} on {_scored_rows(report)}"
    )
    if np.isnan(baseline.value):
        return f"{text}; {baseline.note}."
    value = format_alike(test.value, baseline.value)[1]
    return f"{text}, against {value} for the {report.baseline_name}."


def _scored_rows(report: Outcome) -> str:
    """How many rows were scored, and what kind of new rows they stand for."""
    scored, noun = report.scored, "row" if report.split is None else "test row"
    if scored.time is not None:
        gap = f" after a gap of {counted(scored.gap, 'time')}" if scored.gap else ""
        return counted(len(scored), f"later {noun}") + gap
    rows = counted(len(scored), noun)
    if scored.groups is not None:
        return f"{rows} from {counted(len(scored.units), 'unseen group')}"
    return rows


def _is_small(report: Outcome) -> bool:
    scored = report.scored
    return len(scored) < _FEWEST_TEST_ROWS or len(scored.units) < FEWEST_UNITS


def _scores(report: Outcome) -> list[Line]:
    rows: dict[str, list[str]] = {}
    reasons: dict[str, dict[str, None]] = {}
    for name, score in report.scores.items():
        value, low, high = format_alike(score.value, score.low, score.high)
        rows[repr(score)] = [  # A metric may have two keys.
            score.metric,
            "none" if np.isnan(score.value) else value,
            "none" if np.isnan(score.low) else f"{low} to {high}",
            "higher" if report.metrics[name].sign > 0 else "lower",
        ]
        if np.isnan(score.low):
            reasons.setdefault(score.note, {})[score.metric] = None
    where = "In the outer folds" if report.split is None else "On the test set"
    header = ["metric", "score", f"{report.test.confidence:.0%} interval", "better if"]
    lines: list[Line] = [Table(where, header, [*rows.values()], marked={(0, 1)})]
    for note, names in reasons.items():
        which = "every metric" if len(names) == len(rows) else ", ".join(names)
        lines.append(f"For {which}, {note.rstrip('.')}.")
    lines.append(Fact(report.baseline_name.capitalize(), str(report.baseline)))
    if report.previous_value is not None:
        gap = report.data.gap
        steps = f"{gap + 1:,} steps" if gap else "one step"
        name = f"Previous value, always from {steps} earlier"
        lines.append(Fact(name, str(report.previous_value)))
    return lines


def _data(report: Outcome, most: int) -> list[Line]:
    lines: list[Line] = [
        Fact("Target", f"{phrases.target(report)} ({phrases.task(report, most)})."),
        *_about(report, "task"),
        Fact("Predicted from", f"{phrases.features(report, most)}."),
    ]
    if report.left_out:
        lines.append(Fact("Left out", f"{phrases.left_out(report, most)}."))
    if report.adjustments:
        lines.append(Fact("Adjusted", " ".join(report.adjustments)))
    lines += _about(report, "columns")
    if report.data.groups is not None:
        lines.append(Fact("Groups", f"{phrases.groups(report)}."))
    if report.data.time is not None:
        lines.append(Fact("Time", f"{phrases.time(report)}."))
    return [*lines, Fact("Split", phrases.split(report)), *_about(report, "split")]


def _search(report: Outcome, is_whole: bool) -> list[Line]:
    search, metric = report.search, report.search.metrics_[0]
    lines: list[Line] = [
        Fact("Metric", f"{metric.heading}; {metric.reason}."),
        _leaderboard(report, is_whole),
        *_about(report, "search"),
    ]
    if report.split is None:
        lines.append(Fact("Winners", f"{phrases.outer_winners(report)}."))
    if is_whole:
        lines += [
            Picture(
                "Each candidate's best setting, on each fold",
                partial(plot_leaderboard, search),
            ),
            Picture(
                "The rows in each fold of the search",
                partial(plot_folds, search.folds_),
            ),
        ]
    return lines


def _leaderboard(report: Outcome, is_whole: bool) -> Table:
    search = report.search
    board = search.leaderboard_
    rows = "all rows" if report.split is None else "the training set"
    caption = f"Cross-validation on {rows}, {counted(len(search.folds_), 'fold')}"
    if not is_whole and len(board) > _LEADERBOARD_ROWS:
        caption += f" (each candidate's best, of {len(board)} settings)"
        board = board.drop_duplicates("model")
    board = board.assign(params=board["params"].map(describe_params))
    if not board["params"].any():
        board = board.drop(columns="params")
    numbers = board.select_dtypes("number")
    for name in numbers.columns.drop("model", errors="ignore"):
        like = numbers["score" if name == "std" else name].iloc[0]
        board[name] = format_alike(like, *numbers[name])[1:]
    return Table(caption, list(board), board.astype(str).to_numpy().tolist())
