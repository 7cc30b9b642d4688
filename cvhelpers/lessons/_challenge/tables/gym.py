"""Members who leave a gym. They are rare, and the table holds copies."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier

from ..metrics import BALANCED_ACCURACY
from .design import SHUFFLED, Design, Result, Trap, claim_and_predict


def draw(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Last year's members, with one to three rows each, and this year's, with one."""
    effects = np.array([-0.3, -0.4, -0.7, 0.5, 0.2]) * rng.uniform(0.5, 1.5, 5)
    effects *= rng.uniform(0.95, 1.25) / np.linalg.norm(effects)

    def members(n: int) -> pd.DataFrame:
        age, months, visits, distance, fee = hidden = rng.uniform(-1.7, 1.7, (5, n))
        table = {
            "age": (44 + 15 * age).round().astype(int),
            "months": (52 + 30 * months).round().astype(int),
            "visits": (7 + 4 * visits).round(1),
            "distance": (6 + 3.4 * distance).round(2),
            "fee": (45 + 12 * fee).round(2),
            "left": (rng.random(n) < expit(effects @ hidden - 2.6)).astype(int),
        }
        return pd.DataFrame(table)

    past = members(6000)
    joined = past.loc[past.index.repeat(rng.integers(1, 4, len(past)))]
    return joined.sample(frac=1, random_state=rng, ignore_index=True), members(5000)


def without_copies(
    train: pd.DataFrame, new: pd.DataFrame, *, moves_threshold: bool
) -> Result:
    """Logistic regression, on one row for each member."""
    train = train.drop_duplicates()
    X, y = train.drop(columns="left"), train["left"]
    # For balanced accuracy, the best threshold is the share of the positive class.
    threshold = y.mean() if moves_threshold else 0.5
    model = FixedThresholdClassifier(LogisticRegression(), threshold=threshold)
    return claim_and_predict(model, X, y, 5, BALANCED_ACCURACY.scoring, new)


def with_copies(train: pd.DataFrame, new: pd.DataFrame) -> Result:
    """A forest, with random rows held out."""
    X, y = train.drop(columns="left"), train["left"]
    model = RandomForestClassifier(10, random_state=0)
    return claim_and_predict(model, X, y, SHUFFLED, BALANCED_ACCURACY.scoring, new)


DESIGN = Design(
    target="left",
    metric=BALANCED_ACCURACY,
    draw=draw,
    sound=partial(without_copies, moves_threshold=True),
    method="It drops the copies, fits a logistic regression, and lowers the "
    "threshold to the share of members who left.",
    traps={
        "copies": Trap(
            "copies of a row on both sides",
            with_copies,
            spoils=("claim",),
            explanation="The table has a member's row once for each payment. A random "
            "split then scores the model on members that it has memorized. "
            "Use `drop_duplicates` first, and make no new copies before the split.",
            chapter="09-leakage",
        ),
        "threshold": Trap(
            "the usual threshold for a rare class",
            partial(without_copies, moves_threshold=False),
            spoils=("model",),
            explanation="Few members leave, so almost nobody gets a probability above "
            "one half. So `predict` misses most of those who leave. Plain accuracy "
            "would hide this. Choose the threshold for balanced accuracy, "
            "with `TunedThresholdClassifierCV`.",
            chapter="16-metrics-and-thresholds",
        ),
    },
)
