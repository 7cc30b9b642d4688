"""Measure ``select_model(test_size=None)`` against the true score of its model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import signal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import get_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import cvhelpers as cvh
from benchmarks import page

N_TABLES = 400
N_NEW_ROWS = 5000


class Rows(NamedTuple):
    """A table, with its ``groups`` or ``time`` if it has them."""

    X: np.ndarray
    y: np.ndarray
    structure: dict[str, np.ndarray]


Draw = Callable[[np.random.Generator, int], Rows]


def quantity(n_features: int, structure: str = "", bend: float = 0) -> Draw:
    """Correlated features whose effects fall off, and noise of variance 1."""

    def draw(rng: np.random.Generator, n: int) -> Rows:
        X = rng.normal(size=(n, n_features)) + 0.5 * rng.normal(size=(n, 1))
        noise, declared = rng.normal(size=n), {}
        if structure == "groups":
            groups = declared["groups"] = np.arange(n) // 4
            X += rng.normal(size=X.shape)[groups]
            noise = (noise + rng.normal(size=n)[groups]) / np.sqrt(2)
        if structure == "time":
            declared["time"] = np.arange(n)
            noise = signal.lfilter([np.sqrt(0.75)], [1, -0.5], noise)
        y = X @ 0.6 ** np.arange(n_features) + bend * np.sin(2 * X[:, 0]) + noise
        return Rows(X, y, declared)

    return draw


def classes(shares: list[float], distance: float, n_features: int = 6) -> Draw:
    """A normal cloud for each class, each moved along a feature of its own."""

    def draw(rng: np.random.Generator, n: int) -> Rows:
        y = rng.choice(len(shares), n, p=shares)
        middles = distance * np.eye(len(shares), n_features)
        return Rows(middles[y] + rng.normal(size=(n, n_features)), y, {})

    return draw


@dataclass(frozen=True)
class Setting:
    """A kind of small table, and the search that is run on it."""

    label: str
    draw: Draw
    n_rows: int
    candidates: dict

    def trial(self, seed: int) -> list[dict]:
        """For each metric: the report's estimate, and the model's score on new rows."""
        rng = np.random.default_rng(seed)
        X, y, structure = self.draw(rng, self.n_rows)
        new = self.draw(rng, N_NEW_ROWS)
        options = {"random_state": seed, **structure}
        nested = cvh.select_model(X, y, self.candidates, test_size=None, **options)
        tested = cvh.select_model(X, y, self.candidates, **options)
        rows = []
        for name, estimate in nested.scores.items():
            if name in _SCORERS:
                truth = _true_score(name, nested, new)
                rows.append(
                    {
                        "metric": name,
                        "held": estimate.low <= truth <= estimate.high,
                        "has interval": not np.isnan(estimate.low),
                        "nested": estimate.value - truth,
                        "test set": tested.scores[name].value
                        - _true_score(name, tested, new),
                    }
                )
        return rows


_SCORERS = {
    "root_mean_squared_error": ("RMSE", "neg_root_mean_squared_error"),
    "r2": ("R²", "r2"),
    "accuracy": ("accuracy", "accuracy"),
    "balanced_accuracy": ("balanced accuracy", "balanced_accuracy"),
    "roc_auc": ("AUC", "roc_auc"),
}


def _true_score(name: str, report: cvh.Report, new: Rows) -> float:
    key = _SCORERS[name][1]
    score = get_scorer(key)(report.model, new.X, new.y)
    return -score if key.startswith("neg_") else score


RIDGE = {"ridge": (Ridge(), {"alpha": np.logspace(-2, 3, 11)})}
_LASSO = {"lasso": (Lasso(), {"alpha": [0.03, 0.3]})}
_CURVED = RIDGE | {
    "tree": DecisionTreeRegressor(max_depth=3, random_state=0),
    "neighbours": (KNeighborsRegressor(), {"n_neighbors": [3, 7]}),
}
_CLOUDS = {"lda": LinearDiscriminantAnalysis(), "bayes": GaussianNB()}
_UNSTABLE = {
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "neighbours": (KNeighborsClassifier(), {"n_neighbors": [1, 5]}),
}

SETTINGS = [
    Setting("40 rows, 6 features; Ridge", quantity(6), 40, RIDGE),
    Setting("100 rows, 15 features; Ridge", quantity(15), 100, RIDGE),
    Setting("50 rows, 40 features; lasso", quantity(40), 50, _LASSO),
    Setting("70 rows, curved; Ridge, tree, k-NN", quantity(4, bend=1.5), 70, _CURVED),
    Setting("20 groups of 4; Ridge", quantity(6, "groups"), 80, RIDGE),
    Setting("100 times, AR(1) ρ = 0.5; Ridge", quantity(6, "time"), 100, RIDGE),
    Setting("40 rows, 2 classes; LDA, Bayes", classes([0.5, 0.5], 1.2), 40, _CLOUDS),
    Setting(
        "100 rows, 25% positive; LDA, Bayes", classes([0.75, 0.25], 1.5), 100, _CLOUDS
    ),
    Setting("70 rows, 2 classes; tree, k-NN", classes([0.5, 0.5], 1.5), 70, _UNSTABLE),
    Setting("60 rows, 3 classes; tree, k-NN", classes([1 / 3] * 3, 2), 60, _UNSTABLE),
]


def summarize(trials: list[list[dict]]) -> pd.DataFrame:
    """By metric: the coverage, and each estimate's bias and typical distance."""
    rows = pd.DataFrame([row for trial in trials for row in trial])
    by_metric = rows.groupby("metric", sort=False)

    def typical(distances: pd.Series) -> float:
        return np.sqrt(np.mean(distances**2))

    return pd.DataFrame(
        {
            "coverage": by_metric["held"].sum() / by_metric["has interval"].sum(),
            "bias": by_metric["nested"].mean(),
            "nested": by_metric["nested"].agg(typical),
            "test set": by_metric["test set"].agg(typical),
        }
    )


def main() -> None:
    """Regenerate the table."""
    rows = []
    for setting in SETTINGS:
        jobs = (delayed(setting.trial)(seed) for seed in range(N_TABLES))
        for name, found in summarize(Parallel(n_jobs=-1)(jobs)).iterrows():
            rows.append(
                [
                    setting.label,
                    _SCORERS[name][0],
                    f"{found['coverage']:.1%}",
                    f"{found['bias']:+z.3f}",
                    f"{found['nested']:.3f}",
                    f"{found['test set']:.3f}",
                ]
            )
    headers = ["Table; search", "Metric", "Coverage", "Bias", "Distance", "Test set's"]
    page.publish("intervals.md", "nested", page.table(headers, rows))


if __name__ == "__main__":
    main()
