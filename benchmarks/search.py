"""ModelSearchCV beside its peers, on the same folds. Words as arguments pick rows."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from cvmatrix.cvmatrix import CVMatrix
from lightgbm import LGBMClassifier
from scipy.stats import gmean
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_iris
from sklearn.decomposition import PCA
from sklearn.ensemble import (
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

import cvhelpers as cvh
from benchmarks import data, page
from benchmarks.timing import megabytes, peak_bytes, race, ratio, seconds

ALPHAS = np.logspace(-3, 3, 50)
GRIDS = {
    "tree": (
        DecisionTreeClassifier(random_state=0),
        {"max_depth": [3, 4, 5], "criterion": ["gini", "entropy"]},
    ),
    "logistic": (
        LogisticRegression(max_iter=1000),
        {"C": [0.001, 0.01, 0.1, 1, 10, 100]},
    ),
    "SVM": (SVC(), {"C": [0.1, 1, 10], "gamma": [0.01, 0.1]}),
    "k-NN": (
        KNeighborsClassifier(),
        {"n_neighbors": [3, 5, 11, 21], "weights": ["uniform", "distance"]},
    ),
}
ENSEMBLES = {
    "random forest": (RandomForestClassifier(random_state=0), "n_estimators"),
    "extra trees": (ExtraTreesClassifier(random_state=0), "n_estimators"),
    "gradient boosting": (GradientBoostingClassifier(random_state=0), "n_estimators"),
    "histogram boosting": (HistGradientBoostingClassifier(random_state=0), "max_iter"),
    "LightGBM": (LGBMClassifier(verbose=-1), "n_estimators"),
    "XGBoost": (XGBClassifier(), "n_estimators"),
}


@dataclass
class Work:
    """One search, for both sides to run."""

    label: str
    rows: tuple[Any, Any]
    steps: list[Any]
    model: Any
    grid: dict[str, Any]
    cv: int = 5
    n_jobs: int | None = None
    peer: str = "GridSearchCV"

    def __post_init__(self) -> None:
        self.folds = cvh.make_folds(*self.rows, self.cv)
        scoring = "accuracy" if is_classifier(self.model) else "neg_mean_squared_error"
        self.options = {
            "cv": self.folds,
            "scoring": scoring,
            "refit": False,
            "n_jobs": self.n_jobs,
        }
        if self.n_jobs == 2 and isinstance(self.model, LGBMClassifier):
            # Or it takes every core in each worker, and the times measure that fight.
            self.model = clone(self.model).set_params(n_jobs=1)
        if self.steps:
            named = [(f"step{i}", step) for i, step in enumerate(self.steps)]
            self.model = Pipeline([*named, ("model", self.model)])
            self.grid = {
                k if "__" in k else f"model__{k}": v for k, v in self.grid.items()
            }

    def ours(self) -> np.ndarray:
        search = cvh.ModelSearchCV({"m": (self.model, self.grid)}, **self.options)
        return search.fit(*self.rows).cv_results_["mean_test_score"]

    def theirs(self) -> np.ndarray:
        if self.peer == "cvmatrix":
            return _by_cvmatrix(*self.rows, self.folds)
        search = GridSearchCV(self.model, self.grid, **self.options)
        return search.fit(*self.rows).cv_results_["mean_test_score"]


def _by_cvmatrix(X: np.ndarray, y: np.ndarray, folds: list) -> np.ndarray:
    moments = CVMatrix(
        center_X=True, center_Y=True, scale_X=True, scale_Y=False, ddof=0, copy=False
    )
    moments.fit(X, y[:, None])
    scores = []
    for _, held in folds:
        (gram, products), (x_mean, x_scale, y_mean, _) = moments.training_XTX_XTY(held)
        values, vectors = np.linalg.eigh(gram)
        weights = (
            vectors @ (vectors.T @ products / (values[:, None] + ALPHAS)) / x_scale.T
        )
        errors = X[held] @ weights + (y_mean - x_mean @ weights) - y[held, None]
        scores.append(-np.einsum("ij,ij->j", errors, errors) / len(held))
    return np.mean(scores, axis=0)


def _encode() -> BaseEstimator:
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    return make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        (
            OneHotEncoder(handle_unknown="ignore"),
            make_column_selector(dtype_exclude="number"),
        ),
    )


def sizes() -> Iterator[Work]:
    cancer = load_breast_cancer(return_X_y=True)
    for n_jobs in 1, 2:
        for name, (model, size) in ENSEMBLES.items():
            grid = {size: [40, 80, 120, 160, 200]}
            label = f"{name}, n_jobs={n_jobs}"
            yield Work(label, cancer, [], model, grid, n_jobs=n_jobs)


def depths() -> Iterator[Work]:
    for n_jobs in 1, 2:
        for name, (model, size) in ENSEMBLES.items():
            grid = {size: [50, 100, 200], "max_depth": [3, 6]}
            label = f"{name}, n_jobs={n_jobs}"
            yield Work(label, data.mixed(1000), [_encode()], model, grid, n_jobs=n_jobs)


def ridge() -> Iterator[Work]:
    search = [StandardScaler()], Ridge(), {"alpha": ALPHAS}, 10
    yield Work("diabetes", load_diabetes(return_X_y=True), *search)
    yield Work("20,000 × 50", data.linear(20_000, 50), *search)
    yield Work(
        "200,000 × 100 (against cvmatrix)",
        data.linear(200_000, 100),
        *search,
        peer="cvmatrix",
    )


def grids() -> Iterator[Work]:
    for name, search in GRIDS.items():
        yield Work(
            f"{name}, breast cancer",
            load_breast_cancer(return_X_y=True),
            [StandardScaler()],
            *search,
        )
    for name, search in GRIDS.items():
        yield Work(f"{name}, mixed table", data.mixed(5000), [_encode()], *search)


def unshared() -> Iterator[Work]:
    cancer, (texts, labels) = load_breast_cancer(return_X_y=True), data.texts(3000)
    forest = (
        RandomForestClassifier(50, random_state=0),
        {"max_depth": [3, None], "max_features": [3, 10]},
    )
    yield Work("one bare tree, no grid", cancer, [], GRIDS["tree"][0], {})
    yield Work("forest grid", cancer, [], *forest)
    yield Work("forest grid, n_jobs=2", cancer, [], *forest, n_jobs=2)
    vectors = TfidfVectorizer().fit_transform(texts)
    yield Work("logistic grid, sparse text", (vectors, labels), [], *GRIDS["logistic"])


def others() -> Iterator[Work]:
    scale, alphas = [StandardScaler()], {"alpha": ALPHAS[::3]}
    diabetes, digits = (
        load_diabetes(return_X_y=True, as_frame=True),
        load_digits(return_X_y=True),
    )
    yield Work(
        "Ridge, 17 alphas, 300 × 2,000", data.linear(300, 2000), scale, Ridge(), alphas
    )
    yield Work(
        "Ridge, 17 alphas, 3,000 × 600", data.linear(3000, 600), scale, Ridge(), alphas
    )
    yield Work("Ridge, one alpha, 3,000 × 600", data.linear(3000, 600), [], Ridge(), {})
    yield Work("Ridge, one alpha, 300 × 150", data.linear(300, 150), [], Ridge(), {})
    yield Work(
        "Ridge, 17 alphas, degree-2 diabetes",
        diabetes,
        [PolynomialFeatures(), *scale],
        Ridge(),
        alphas,
    )
    yield Work("lasso, 17 alphas, diabetes", diabetes, scale, Lasso(), alphas)
    yield Work(
        "naive Bayes, no grid, iris", load_iris(return_X_y=True), [], GaussianNB(), {}
    )
    yield Work(
        "naive Bayes, no grid, 200,000 × 100",
        _classes(200_000, 100),
        [],
        GaussianNB(),
        {},
    )
    grid = {"step1__n_components": [10, 30], "C": [0.1, 1, 10]}
    yield Work("PCA and SVM, digits", digits, [*scale, PCA()], SVC(), grid)
    yield Work("k-NN, digits (tied distances)", digits, [], *GRIDS["k-NN"])
    boosting = (
        HistGradientBoostingClassifier(early_stopping=False),
        {"max_leaf_nodes": [4, 8, 16]},
    )
    yield Work(
        "boosting, mixed table of 20,000", data.mixed(20_000), [_encode()], *boosting
    )
    for name in "random forest", "histogram boosting", "LightGBM", "XGBoost":
        model, size = ENSEMBLES[name]
        yield Work(
            f"{name}, five sizes, mixed table of 20,000, n_jobs=2",
            data.mixed(20_000),
            [_encode()],
            model,
            {size: [20, 40, 60, 80, 100]},
            n_jobs=2,
        )
    yield Work(
        "logistic, mixed table, n_jobs=2",
        data.mixed(20_000),
        [_encode()],
        *GRIDS["logistic"],
        n_jobs=2,
    )
    yield Work(
        "TF-IDF and logistic, raw text",
        data.texts(3000),
        [TfidfVectorizer()],
        *GRIDS["logistic"],
    )


def _classes(n_rows: int, n_features: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = data.linear(n_rows, n_features)
    return X, y > 0


def main(words: list[str]) -> None:
    """Time every search, or only print those whose label holds one of the words."""
    headers = ["Work", "Peer", "cvhelpers", "Speed-up", "Peer's memory", "Ours"]
    for section in sizes, depths, ridge, grids, unshared, others:
        rows, ratios = [], []
        for work in section():
            if words and not any(
                word in f"{section.__name__} {work.label}" for word in words
            ):
                continue
            (theirs, ours), (expected, scores) = race(work.theirs, work.ours)
            np.testing.assert_allclose(scores, expected, rtol=1e-8, err_msg=work.label)
            ratios.append(theirs / ours)
            # Workers' memory is out of tracemalloc's sight.
            is_traced = not (work.n_jobs or words)
            memory = [
                megabytes(peak_bytes(call)) if is_traced else ""
                for call in (work.theirs, work.ours)
            ]
            rows.append(
                [work.label, seconds(theirs), seconds(ours), ratio(ratios[-1]), *memory]
            )
            print(*rows[-1], sep=" | ", flush=True)
        if section is grids and rows:
            rows.append(
                ["**geometric mean**", "", "", f"**{ratio(gmean(ratios))}**", "", ""]
            )
        if not words:
            # Leave out the memory columns if they are empty.
            width = 6 if any(row[-1] for row in rows) else 4
            table = page.table(headers[:width], [row[:width] for row in rows])
            page.publish("speed.md", section.__name__, table)


if __name__ == "__main__":
    main(sys.argv[1:])
