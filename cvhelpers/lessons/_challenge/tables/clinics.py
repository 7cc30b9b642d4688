"""Days in a clinic after an operation. The model is for clinics that it has not seen."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold

from ..metrics import MAE
from .design import SHUFFLED, Design, Result, Trap, claim_and_predict, forest


def draw(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Old patients, who have gone home, and other clinics' patients on their first day."""
    scale = np.exp(rng.uniform(-0.3, 0.8))
    effects = np.array([1.8, -2.2, 1.2, 1.2, -0.9, 1.0]) * rng.uniform(0.8, 1.2, 6)

    def patients(clinics: range, each: int) -> pd.DataFrame:
        n = len(clinics) * each
        of_clinic = rng.uniform(-1.7, 1.7, (4, len(clinics)))
        beds, staff, distance, habit = of_clinic.repeat(each, axis=1)
        age, walk, noise = rng.uniform(-1.7, 1.7, (3, n))
        is_knee = rng.random(n) < 0.5
        explained = effects @ [beds, staff, distance, age, walk, is_knee]
        days = scale * (15 + explained + 2.2 * habit + 0.6 * noise)
        table = {
            "clinic": [f"C{number:04}" for number in np.repeat(clinics, each)],
            "beds": (140 + 60 * beds).round().astype(int),
            "staff": (12 + 4 * staff).round(1),
            "distance": (35 + 19 * distance).round(1),
            "age": (68 + 10 * age).round().astype(int),
            "walk": (300 + 110 * walk).round().astype(int),
            "joint": np.where(is_knee, "knee", "hip"),
            "days": days.round().clip(2).astype(int),
        }
        return pd.DataFrame(table).sample(frac=1, random_state=rng, ignore_index=True)

    train, new = patients(range(1, 601), 8), patients(range(601, 1201), 5)
    train.insert(7, "meals", 3 * train["days"] + rng.integers(-3, 3, len(train)))
    new.insert(7, "meals", rng.integers(0, 3, len(new)))
    return train, new


def by_clinic(
    train: pd.DataFrame, new: pd.DataFrame, *, leave_out: list[str]
) -> Result:
    """A linear model, with whole clinics held out."""
    X, y = train.drop(columns=["days", "clinic", *leave_out]), train["days"]
    folds = GroupKFold(5).split(X, groups=train["clinic"])
    return claim_and_predict(Ridge(), X, y, folds, MAE.scoring, new)


def by_patient(train: pd.DataFrame, new: pd.DataFrame) -> Result:
    """A forest, with random patients held out."""
    X, y = train.drop(columns=["days", "clinic", "meals"]), train["days"]
    return claim_and_predict(forest(), X, y, SHUFFLED, MAE.scoring, new)


DESIGN = Design(
    target="days",
    metric=MAE,
    draw=draw,
    sound=partial(by_clinic, leave_out=["meals"]),
    method="It drops `meals` and `clinic`, fits a linear model, and holds out whole "
    "clinics.",
    traps={
        "groups": Trap(
            "the same clinics on both sides",
            by_patient,
            spoils=("claim",),
            explanation="Each clinic has several patients. A random split scores the "
            "model on clinics that it knows, but the new rows are from other clinics. "
            "Dropping `clinic` is not enough, because `beds`, `staff` and `distance` "
            "also identify a clinic. Hold out whole clinics, with `GroupKFold`.",
            chapter="10-groups",
        ),
        "future": Trap(
            "a column from the future",
            partial(by_clinic, leave_out=[]),
            spoils=("model", "claim"),
            explanation="In the training rows, `meals` counts the meals of the whole "
            "stay, so it gives the answer away. A new patient has only just arrived, "
            "and has had almost none. No split can find this leak. Drop the column.",
            chapter="09-leakage",
        ),
    },
)
