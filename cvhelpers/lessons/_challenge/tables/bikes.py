"""Bicycles rented at six stations. The model is for the next year."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit

from ..metrics import MAE
from .design import SHUFFLED, Design, Result, Trap, claim_and_predict, forest

STATIONS = ["bridge", "castle", "harbour", "market", "park", "school"]
DATES = pd.date_range("2021-01-01", "2024-12-31")


def draw(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Three years and the next one, each sorted by station and then by date."""
    scale = np.exp(rng.uniform(-0.6, 0.6))
    effects = np.array([9, -0.5, 20]) * rng.uniform(0.85, 1.15, 3)
    n = len(DATES)
    season = -np.cos(2 * np.pi * (DATES.day_of_year.to_numpy() - 20) / 365)
    temperature = 14 + 5 * season + rng.normal(0, 4.5, n)
    rain = rng.integers(0, 101, n)
    is_weekend = DATES.day_of_week >= 5
    explained = effects @ [temperature, rain, is_weekend]
    # What no forecast knew is shared by all stations, and partly by the next day.
    surprise = np.convolve(rng.uniform(-48, 48, n + 1), [1, 0.3], "valid")
    # Every year lacks some forecasts, so both files are read with the same types.
    is_lost = np.arange(n) % 100 == rng.integers(100)
    days = pd.DataFrame(
        {
            "date": DATES.strftime("%Y-%m-%d"),
            "weekend": is_weekend.astype(int),
            "temperature": np.where(is_lost, "?", np.char.mod("%.2f", temperature)),
            "rain": rain,
        }
    )

    def station(name: str) -> pd.DataFrame:
        usual = 140 + rng.uniform(-10, 10)
        rentals = scale * (usual + explained + surprise + rng.normal(0, 7, n))
        return days.assign(station=name, rentals=rentals.round().clip(0).astype(int))

    table = pd.concat(map(station, STATIONS))[["station", *days, "rentals"]]
    is_past = table["date"] < "2024"
    return table[is_past].reset_index(drop=True), table[~is_past].reset_index(drop=True)


def with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """The table, with a missing temperature in place of each question mark."""
    temperature = pd.to_numeric(table["temperature"], errors="coerce")
    return table.assign(temperature=temperature)


def forward(train: pd.DataFrame, new: pd.DataFrame, *, reads_numbers: bool) -> Result:
    """A linear model, with later dates held out."""
    if reads_numbers:
        train, new = with_numbers(train), with_numbers(new)
    train = train.sort_values(["date", "station"])
    X, y = train.drop(columns=["date", "rentals"]), train["rentals"]
    folds = TimeSeriesSplit(3, test_size=180 * len(STATIONS))
    return claim_and_predict(Ridge(), X, y, folds, MAE.scoring, new)


def shuffled(train: pd.DataFrame, new: pd.DataFrame) -> Result:
    """A forest, with random rows held out."""
    X, y = with_numbers(train).drop(columns=["date", "rentals"]), train["rentals"]
    return claim_and_predict(forest(), X, y, SHUFFLED, MAE.scoring, with_numbers(new))


DESIGN = Design(
    target="rentals",
    metric=MAE,
    draw=draw,
    sound=partial(forward, reads_numbers=True),
    method="It reads `temperature` as numbers, fits a linear model, and holds out "
    "later dates.",
    traps={
        "time": Trap(
            "the same days on both sides",
            shuffled,
            spoils=("claim",),
            explanation="A busy day is busy at every station. In a random split, the "
            "model has already seen that day at other stations. The file is sorted by "
            "station, so a split in the file's order has the same fault. Sort by "
            "`date`, and hold out later dates.",
            chapter="11-time",
        ),
        "text": Trap(
            "numbers that were read as text",
            partial(forward, reads_numbers=False),
            spoils=("model",),
            explanation="A few cells of `temperature` hold `?`, so pandas reads the "
            "whole column as text. If it is then dropped or one-hot encoded, the model "
            'loses its best feature. Read both files with `na_values="?"`, and fill '
            "the empty cells with `SimpleImputer`.",
            chapter="21-your-own-data",
        ),
    },
)
