"""What a challenge's table is made of, and what its analyses share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from ..metrics import Metric

# An analysis gets the training rows and the new rows. It gives a claim and predictions.
Result = tuple[float, np.ndarray]
Analysis = Callable[[pd.DataFrame, pd.DataFrame], Result]

SHUFFLED = ShuffleSplit(1, test_size=0.2, random_state=0)


@dataclass(frozen=True)
class Trap:
    """An analysis with one of the book's mistakes, and what it tells the learner."""

    name: str
    analysis: Analysis
    spoils: tuple[str, ...]  # "model", "claim" or both
    explanation: str
    chapter: str


@dataclass(frozen=True)
class Design:
    """``draw`` gives the training rows and the new rows, both with the target."""

    target: str
    metric: Metric
    draw: Callable[[np.random.Generator], tuple[pd.DataFrame, pd.DataFrame]]
    sound: Analysis
    method: str  # the sound analysis, in words
    traps: dict[str, Trap]  # A teacher's stored keys hold these names.


def prepared(model: BaseEstimator) -> Pipeline:
    """The model, behind the steps that chapter 21 gives to numbers and to text."""
    for_numbers = make_pipeline(SimpleImputer(), StandardScaler())
    prepare = make_column_transformer(
        (for_numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    return make_pipeline(prepare, model)


def forest() -> RandomForestRegressor:
    """A model that can memorize. It is small, since a class needs many tables."""
    return RandomForestRegressor(10, max_features=0.5, random_state=0)


def claim_and_predict(
    model: BaseEstimator,
    X: pd.DataFrame,
    y: pd.Series,
    folds: object,
    scoring: str,
    new: pd.DataFrame,
) -> Result:
    """The mean score of the folds, and the predictions after a fit on all rows."""
    model = prepared(model)
    claim = abs(cross_val_score(model, X, y, cv=folds, scoring=scoring).mean())
    return float(claim), model.fit(X, y).predict(new[X.columns])
