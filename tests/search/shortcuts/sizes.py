"""What the tests of grids over a model's size share."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

import cvhelpers as cvh

SCORING = {
    0: ["r2", "neg_median_absolute_error"],
    2: ["accuracy", "roc_auc", "neg_log_loss", "f1_macro"],
    3: ["balanced_accuracy", "roc_auc_ovr", "neg_log_loss"],
}


def size_of(model):
    return "n_estimators" if "n_estimators" in model.get_params() else "max_iter"


def table(rng, n_classes=0, n_rows=90):
    X = rng.normal(size=(n_rows, 4)).round(1)
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows)
    if n_classes:
        y = np.array(list("cab"))[pd.qcut(y, n_classes, labels=False)]
    return X, y


def sizes_fitted(monkeypatch, model, grid, X, y, **options):
    """The size of each ensemble that a search on three folds fits."""
    last = model[-1] if isinstance(model, Pipeline) else model
    sizes, fit = [], type(last).fit

    def counted(self, X, y, **arguments):
        sizes.append(getattr(self, size_of(self)))
        return fit(self, X, y, **arguments)

    with monkeypatch.context() as patch:
        patch.setattr(type(last), "fit", counted)
        cvh.ModelSearchCV({"m": (model, grid)}, cv=3, refit=False, **options).fit(X, y)
    return sizes
