"""What a report says, in the order that it is read: the answer, then the evidence."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from .._checks.finding import Topic
from .._formatting import counted, describe_params, format_alike
from .._metrics.metric import Metric
from .._scoring.intervals.sample import FEWEST_UNITS
from .lines import Answer, Fact, Line, Picture, Section, Table
from .method import describe_left_out, describe_split, describe_winner
from .plots import plot_folds, plot_leaderboard
from .predictions import show_predictions

if TYPE_CHECKING:
    from .report import Report

_LEADERBOARD_ROWS = 8
_MOST_NAMES, _MOST_NAMES_ON_A_PAGE = 8, 300
_FEWEST_TEST_ROWS = 30


def sections(report: "Report", is_whole: bool) -> list[Section]:
    """Serious findings stand above the answer, and each note beside its topic."""
    doubts = _about(report, "score")
    return [
        *([Section("Before you trust the score", doubts)] if doubts else []),
        Section("Result", _result(report)),
        Section("Scores", [*_scores(report), show_predictions(report.run)]),
        Section(
            "Data", _data(report, _MOST_NAMES_ON_A_PAGE if is_whole else _MOST_NAMES)
        ),
        Section("Search", _search(report, is_whole)),
        *([Section("What the metrics mean", _glossary(report))] if is_whole else []),
    ]


def _about(report: "Report", topic: Topic) -> list[Line]:
    return [finding for finding in report.findings if finding.topic == topic]


def _result(report: "Report") -> list[Line]:
    test, metric = report.test, report.search.metrics_[0]
    lines: list[Line] = [Answer(_answer(report)), _explain(metric)]
    if report.baseline_name == "constant guess" and not np.isnan(report.baseline.value):
        lines.append("The constant guess gives every row the same prediction.")
    if report.split is None:
        lines.append(
            "There is no test set. The score is for the whole search, repeated in "
            f"{counted(len(report.run.folds), 'outer fold')} on rows that it had not seen. "
            "The chosen model was then fitted on all rows, and was not itself tested."
        )
    elif _is_small(report):
        units = report.run.scored.units
        lines.append(
            f"The test set has few {units.kind} ({len(units)}), so the score is rough. "
            "For a small table, consider test_size=None."
        )
    if metric.sign * test.value <= metric.sign * report.baseline.value:
        lines.append(f"The model does not beat the {report.baseline_name}.")
    elif test.low <= report.baseline.value <= test.high:
        lines.append(
            "The interval includes the score of that guess: the lead is uncertain."
        )
    if not _about(report, "score"):
        lines.append("The checks found no serious problem.")
    return lines


def _explain(metric: Metric) -> str:
    better = f"{'Higher' if metric.sign > 0 else 'Lower'} is better."
    if not metric.meaning:
        return better
    return f"{metric.label[0].upper()}{metric.label[1:]} is {metric.meaning}. {better}"


def _glossary(report: "Report") -> list[Line]:
    explained = (metric for metric in report.run.metrics.values() if metric.meaning)
    return list(dict.fromkeys(map(_explain, explained)))


def _answer(report: "Report") -> str:
    run, test, baseline = report.run, report.test, report.baseline
    verb = "is expected to predict" if report.split is None else "predicts"
    target = run.describe_target()
    if n_classes := len(run.data.classes):
        target += f" ({n_classes:,} classes)"
    text = (
        f"The chosen model, {describe_winner(report)}, {verb} {target} "
        f"with {test} on {_scored_rows(report)}"
    )
    if np.isnan(baseline.value):
        return f"{text}; {baseline.note}."
    value = format_alike(test.value, baseline.value)[1]
    return f"{text}, against {value} for the {report.baseline_name}."


def _scored_rows(report: "Report") -> str:
    """How many rows were scored, and what kind of new rows they stand for."""
    scored, noun = report.run.scored, "row" if report.split is None else "test row"
    if scored.time is not None:
        gap = f" after a gap of {counted(scored.gap, 'time')}" if scored.gap else ""
        return counted(len(scored), f"later {noun}") + gap
    rows = counted(len(scored), noun)
    if scored.groups is not None:
        return f"{rows} from {counted(len(scored.units), 'unseen group')}"
    return rows


def _is_small(report: "Report") -> bool:
    scored = report.run.scored
    return len(scored) < _FEWEST_TEST_ROWS or len(scored.units) < FEWEST_UNITS


def _scores(report: "Report") -> list[Line]:
    rows: dict[str, list[str]] = {}
    reasons: dict[str, dict[str, None]] = {}
    for name, score in report.scores.items():
        value, low, high = format_alike(score.value, score.low, score.high)
        rows[repr(score)] = [  # A metric may have two keys.
            score.metric,
            "none" if np.isnan(score.value) else value,
            "none" if np.isnan(score.low) else f"{low} to {high}",
            "higher" if report.run.metrics[name].sign > 0 else "lower",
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
        gap = report.run.data.gap
        steps = f"{gap + 1:,} steps" if gap else "one step"
        lines.append(Fact(f"Previous value, {steps} ahead", str(report.previous_value)))
    return lines


def _data(report: "Report", most: int) -> list[Line]:
    run = report.run
    lines: list[Line] = [
        Fact("Target", f"{run.describe_target()} ({run.describe_task(most)})."),
        *_about(report, "task"),
        Fact("Predicted from", f"{run.describe_features(most)}."),
    ]
    if report.left_out:
        lines.append(Fact("Left out", f"{describe_left_out(report, most)}."))
    if report.adjustments:
        lines.append(Fact("Adjusted", " ".join(report.adjustments)))
    lines += _about(report, "columns")
    if run.data.groups is not None:
        lines.append(Fact("Groups", f"{run.describe_groups()}."))
    if run.data.time is not None:
        lines.append(Fact("Time", f"{run.describe_time()}."))
    return [*lines, Fact("Split", describe_split(report)), *_about(report, "split")]


def _search(report: "Report", is_whole: bool) -> list[Line]:
    search, metric = report.search, report.search.metrics_[0]
    lines: list[Line] = [
        Fact("Metric", f"{metric.heading}; {metric.reason}."),
        _leaderboard(report, is_whole),
        *_about(report, "search"),
    ]
    if report.split is None:
        winners = report.run.describe_outer_winners()
        lines.append(Fact("Winners of the outer folds", f"{winners}."))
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


def _leaderboard(report: "Report", is_whole: bool) -> Table:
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
