"""Simulated test sets whose true score is known exactly."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import integrate, signal, special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

import cvhelpers as cvh
from cvhelpers._metrics.predictions import Predictions
from cvhelpers._metrics.scoring import read_scoring
from cvhelpers._scoring.intervals import NoInterval, interval
from cvhelpers._search.problem import choose_metrics, with_task

Draw = Callable[[np.random.Generator], cvh.Part]


class FirstColumn(RegressorMixin, BaseEstimator):
    """Predicts the first feature."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        return X[:, 0]


class LogOdds(ClassifierMixin, BaseEstimator):
    """Reads the first feature as the log odds of class 1."""

    classes_ = np.array([0, 1])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (X[:, 0] > 0).astype(int)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return special.expit(X[:, :1] * [-1, 1])


@dataclass(frozen=True)
class Scenario:
    """A way to draw test sets, and the true score of the model on them."""

    label: str
    scoring: str
    truth: float
    draw: Draw
    model: BaseEstimator
    # The coverage that the tests hold the 95% interval to, if any.
    target: tuple[float, float] | None = None

    def test_sets(self, n_sets: int) -> Iterator[cvh.Part]:
        """The same test sets on every call."""
        rng = np.random.default_rng(0)
        return (self.draw(rng) for _ in range(n_sets))

    def intervals(self, n_sets: int) -> Iterator[tuple[float, float]]:
        """The interval of each test set that gets one, seeded by its number.

        `evaluate` gives the same ends, but spends most of its time on the score itself.
        """
        requested, metric = read_scoring(self.scoring), None
        for seed, part in enumerate(self.test_sets(n_sets)):
            rows = with_task(part, None, requested)
            metric = metric or choose_metrics(requested, rows, [], None)[0]
            predictions = Predictions(self.model, rows.X)
            with contextlib.suppress(NoInterval):
                yield interval(metric, predictions, rows, 0.95, seed)[:2]

    def measure(self, n_sets: int = 4000) -> tuple[float, float, float]:
        """Coverage among the intervals given, the share refused, the median width."""
        low, high = np.array([*self.intervals(n_sets)]).T
        held = np.mean((low <= self.truth) & (self.truth <= high))
        return held, 1 - len(low) / n_sets, np.median(high - low)


def noise(rng: np.random.Generator, n: int, kind: str) -> tuple[np.ndarray, dict]:
    """Errors of variance 1, with the groups or time that they depend on."""
    name, _, number = kind.partition(" ")
    errors = rng.standard_normal(n)
    if name == "t":
        df = int(number)
        return rng.standard_t(df, n) * np.sqrt((df - 2) / df), {}
    if name == "groups":
        groups = np.arange(n) % int(number)
        shared = rng.standard_normal(int(number))[groups]
        return (errors + shared) / np.sqrt(2), {"groups": groups}
    if name == "ar":
        rho = float(number)
        errors[1:] *= np.sqrt(1 - rho**2)
        return signal.lfilter([1], [1, -rho], errors), {"time": np.arange(n)}
    return errors, {}


def regression(
    label: str,
    scoring: str,
    n: int,
    kind: str,
    target: tuple[float, float] | None = None,
) -> Scenario:
    """The model explains half of the variance."""

    def draw(rng: np.random.Generator) -> cvh.Part:
        X = rng.standard_normal((n, 1))
        errors, structure = noise(rng, n, kind)
        return cvh.Part(X, X[:, 0] + errors, **structure)

    truth = {"r2": 0.5, "mean_absolute_error": np.sqrt(2 / np.pi)}.get(scoring, 1.0)
    return Scenario(label, scoring, truth, draw, FirstColumn(), target)


def classes(
    label: str,
    scoring: str,
    n: int,
    share: float,
    gap: float,
    kind: str = "normal",
    target: tuple[float, float] | None = None,
) -> Scenario:
    """Two normal clouds, ``gap`` apart, cut in the middle."""

    def draw(rng: np.random.Generator) -> cvh.Part:
        y = (rng.random(n) < share).astype(int)
        errors, structure = noise(rng, n, kind)
        return cvh.Part((gap * (errors + gap * (y - 0.5)))[:, None], y, **structure)

    recall = special.ndtr(gap / 2)
    hits, false_alarms = share * recall, (1 - share) * (1 - recall)

    def over_positives(function: Callable[[float], float]) -> float:
        """The mean of a function of a positive row's distance from its cloud's middle."""
        return integrate.quad(lambda z: function(z) * stats.norm.pdf(z), -12, 12)[0]

    def precision_at(z: float) -> float:
        above = share * special.ndtr(-z)
        return above / (above + (1 - share) * special.ndtr(-z - gap))

    truth = {
        "roc_auc": special.ndtr(gap / np.sqrt(2)),
        "precision": hits / (hits + false_alarms),
        "f1": 2 * hits / (hits + share + false_alarms),
        "log_loss": over_positives(lambda z: np.logaddexp(0, -gap * (z + gap / 2))),
        "brier_score": over_positives(
            lambda z: special.expit(-gap * (z + gap / 2)) ** 2
        ),
        "average_precision": over_positives(precision_at),
        "f1_macro": hits / (hits + share + false_alarms)
        + (1 - share) * recall / (2 - share - hits - false_alarms),
    }.get(scoring, recall)
    return Scenario(label, scoring, truth, draw, LogOdds(), target)


def percentages(
    label: str, n: int, kind: str, target: tuple[float, float] | None = None
) -> Scenario:
    """The errors do not shrink with the target, so small targets weigh the most."""

    def draw(rng: np.random.Generator) -> cvh.Part:
        y = rng.uniform(2, 20, n)
        errors, structure = noise(rng, n, kind)
        return cvh.Part((y + errors)[:, None], y, **structure)

    truth = np.sqrt(2 / np.pi) * np.log(20 / 2) / (20 - 2)
    scoring = "mean_absolute_percentage_error"
    return Scenario(label, scoring, truth, draw, FirstColumn(), target)


_CLOSE, _FAIR = (0.93, 0.98), (0.90, 1.0)
_MSE = "mean_squared_error"
_GAP_80, _GAP_97 = 2 * special.ndtri([0.8, 0.97])
_AUC_80, _AUC_96 = np.sqrt(2) * special.ndtri([0.8, 0.96])
_RARE = "300 rows, 10% positive"

SCENARIOS = [
    classes("accuracy 0.8; 114 rows", "accuracy", 114, 0.5, _GAP_80, target=_CLOSE),
    classes("accuracy 0.97; 114 rows", "accuracy", 114, 0.5, _GAP_97, target=_CLOSE),
    classes(
        f"balanced accuracy; {_RARE}",
        "balanced_accuracy",
        300,
        0.1,
        _GAP_80,
        target=_CLOSE,
    ),
    classes(f"F1; {_RARE}", "f1", 300, 0.1, _GAP_80, target=_CLOSE),
    classes(f"precision; {_RARE}", "precision", 300, 0.1, _GAP_80, target=_CLOSE),
    classes(f"recall; {_RARE}", "recall", 300, 0.1, _GAP_80, target=_CLOSE),
    classes(f"AUC 0.8; {_RARE}", "roc_auc", 300, 0.1, _AUC_80, target=_CLOSE),
    classes(f"AUC 0.96; {_RARE}", "roc_auc", 300, 0.1, _AUC_96),
    classes("AUC 0.96; 60 rows", "roc_auc", 60, 0.5, _AUC_96),
    classes(
        "log loss at accuracy 0.8; 114 rows",
        "log_loss",
        114,
        0.5,
        _GAP_80,
        target=_CLOSE,
    ),
    classes("log loss at accuracy 0.97; 114 rows", "log_loss", 114, 0.5, _GAP_97),
    classes(
        "accuracy 0.8; 20 groups of 10", "accuracy", 200, 0.5, _GAP_80, "groups 20"
    ),
    classes("AUC 0.8; 20 groups of 10", "roc_auc", 200, 0.5, _AUC_80, "groups 20"),
    classes(
        "accuracy 0.8; 200 rows, AR(1) ρ = 0.7", "accuracy", 200, 0.5, _GAP_80, "ar 0.7"
    ),
    *(
        classes(
            f"{name}; {label}", scoring, *setting, target=_CLOSE if is_tested else None
        )
        for name, scoring in {
            "specificity": "specificity",
            "average precision": "average_precision",
            "Brier score": "brier_score",
            "macro F1": "f1_macro",
        }.items()
        for label, setting, is_tested in [
            (_RARE, (300, 0.1, _GAP_80), True),
            ("accuracy 0.8, 80 rows", (80, 0.5, _GAP_80), False),
            ("accuracy 0.97, 114 rows", (114, 0.5, _GAP_97), False),
            ("20 groups of 10", (200, 0.5, _GAP_80, "groups 20"), False),
            ("200 rows, AR(1) ρ = 0.7", (200, 0.5, _GAP_80, "ar 0.7"), False),
        ]
    ),
    percentages("MAPE; 90 rows", 90, "normal", _CLOSE),
    percentages("MAPE; 30 rows", 30, "normal"),
    percentages("MAPE; 20 groups of 10", 200, "groups 20"),
    percentages("MAPE; 200 rows, AR(1) ρ = 0.7", 200, "ar 0.7"),
    regression("MSE; 90 rows", _MSE, 90, "normal", _CLOSE),
    regression("RMSE; 90 rows", "root_mean_squared_error", 90, "normal", _CLOSE),
    regression("MAE; 90 rows", "mean_absolute_error", 90, "normal", _CLOSE),
    regression("R²; 90 rows", "r2", 90, "normal", _CLOSE),
    regression("MSE; 30 rows", _MSE, 30, "normal", _FAIR),
    regression("MSE; 10 rows", _MSE, 10, "normal"),
    regression("MSE; 90 rows, t₅ errors", _MSE, 90, "t 5", _FAIR),
    regression("MSE; 90 rows, t₃ errors", _MSE, 90, "t 3"),
    regression("MSE; 20 groups of 10", _MSE, 200, "groups 20", _CLOSE),
    regression("MSE; 5 groups of 10", _MSE, 50, "groups 5"),
    regression("MSE; 200 rows, AR(1) ρ = 0.7", _MSE, 200, "ar 0.7", _FAIR),
    regression("MSE; 90 rows, AR(1) ρ = 0.9", _MSE, 90, "ar 0.9"),
]
