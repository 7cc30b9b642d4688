"""Every other public call, small and large, beside the nearest plain-library call."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats
from sklearn import model_selection as sk
from sklearn.linear_model import LogisticRegression, Ridge

import cvhelpers as cvh
from benchmarks import data, page
from benchmarks.timing import megabytes, peak_bytes, race, seconds

Call = Callable[[], Any]
Row = tuple[str, Call, str, Call | None]
GRID = {"alpha": np.logspace(-2, 2, 10), "fit_intercept": [True]}


def on_numbers(n_rows: int) -> Iterator[Row]:
    X, y = data.linear(n_rows, 20)
    labels, rng = y > 0, np.random.default_rng(0)
    groups, time = rng.integers(n_rows // 10, size=(2, n_rows))
    copies = rng.integers(n_rows, size=n_rows)
    X_copied, y_copied = X[copies], y[copies]

    def by_groups() -> list[np.ndarray]:
        return [X[side] for side in next(sk.GroupShuffleSplit(1).split(X, y, groups))]

    yield (
        "`holdout`",
        lambda: cvh.holdout(X, y),
        "`train_test_split`",
        lambda: sk.train_test_split(X, y),
    )
    yield (
        "`holdout`, groups",
        lambda: cvh.holdout(X, labels, groups=groups),
        "`GroupShuffleSplit`",
        by_groups,
    )
    yield "`holdout`, time", lambda: cvh.holdout(X, y, time=time), "", None
    yield "`holdout`, copied rows", lambda: cvh.holdout(X_copied, y_copied), "", None
    yield (
        "`make_folds`",
        lambda: cvh.make_folds(X, labels),
        "`StratifiedKFold`",
        lambda: [*sk.StratifiedKFold(shuffle=True).split(X, labels)],
    )
    yield (
        "`make_folds`, groups",
        lambda: cvh.make_folds(X, y, groups=groups),
        "`GroupKFold`",
        lambda: [*sk.GroupKFold().split(X, y, groups)],
    )
    yield "`audit`", lambda: cvh.audit(X, y), "", None

    ridge, logistic = (
        Ridge().fit(X[:500], y[:500]),
        LogisticRegression(max_iter=9999).fit(X[:500], labels[:500]),
    )

    def bootstrap() -> object:
        return stats.bootstrap(
            [(ridge.predict(X) - y) ** 2],
            np.mean,
            n_resamples=1000,
            batch=10,
            method="percentile",
        )

    yield (
        "`evaluate`, RMSE",
        lambda: cvh.evaluate(ridge, cvh.Part(X, y)),
        "SciPy's `bootstrap`",
        bootstrap,
    )
    yield (
        "`evaluate`, AUC",
        lambda: cvh.evaluate(logistic, cvh.Part(X, labels), scoring="roc_auc"),
        "",
        None,
    )
    if n_rows > 100_000:
        return
    search = cvh.ModelSearchCV({"a": (Ridge(), GRID), "b": Ridge(9)}).fit(X, y)
    report = cvh.select_model(X, y, search.candidates)
    yield (
        "`nested_cv`, Ridge",
        lambda: cvh.nested_cv(search, X, y),
        "`GridSearchCV` in `cross_val_score`",
        lambda: sk.cross_val_score(sk.GridSearchCV(Ridge(), GRID), X, y),
    )
    yield "`compare`", lambda: cvh.compare(search, "a", "b"), "", None
    yield "`Report.to_html`, with its plots", report.to_html, "", None

    def plots() -> None:
        cvh.plot_curve(search, model="a", ax=Figure().subplots())
        cvh.plot_grid(search, *GRID, model="a", ax=Figure().subplots())

    yield "`plot_curve` and `plot_grid`", plots, "", None


def on_a_mixed_table(n_rows: int) -> Iterator[Row]:
    X, y = data.mixed(n_rows, 15, 5)
    yield (
        "`holdout`, mixed table",
        lambda: cvh.holdout(X, y),
        "`train_test_split`",
        lambda: sk.train_test_split(X, y, stratify=y),
    )
    yield "`audit`, mixed table", lambda: cvh.audit(X, y), "", None
    if n_rows > 100_000:
        return
    yield (
        "`select_model`, defaults, 2 classes",
        lambda: cvh.select_model(X, y),
        "",
        None,
    )
    quantity = X["x2"].fillna(0) ** 2 + 3 * y
    yield (
        "`select_model`, defaults, regression",
        lambda: cvh.select_model(X, quantity),
        "",
        None,
    )
    bands = pd.qcut(quantity, 10, labels=False)
    yield (
        "`select_model`, defaults, 10 classes",
        lambda: cvh.select_model(X, bands),
        "",
        None,
    )


def main(words: list[str]) -> None:
    """Time every call, or only print those whose label holds one of the words."""
    rows = []
    for n_rows in 1_000, 100_000, 1_000_000:
        for source in on_numbers, on_a_mixed_table:
            for label, ours, peer_name, peer in source(n_rows):
                if words and not any(word in label for word in words):
                    continue
                times, _ = race(*filter(None, [ours, peer]))
                beside = f"{peer_name}: {seconds(times[1])}" if peer else ""
                rows.append(
                    [
                        label,
                        f"{n_rows:,}",
                        seconds(times[0]),
                        megabytes(peak_bytes(ours)),
                        beside,
                    ]
                )
                print(*rows[-1], sep=" | ", flush=True)
    if not words:
        labels = [row[0] for row in rows]
        rows.sort(key=lambda row: labels.index(row[0]))
        page.publish(
            "speed.md",
            "calls",
            page.table(["Call", "Rows", "Time", "Memory", "Peer"], rows),
        )


if __name__ == "__main__":
    main(sys.argv[1:])
