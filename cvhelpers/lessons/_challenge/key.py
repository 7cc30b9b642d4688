"""Draw a table, and keep what is needed to judge its answers."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from .._html import digest
from .metrics import Metric
from .tables import DESIGNS
from .tables.design import Analysis

_FORMAT = 1


@dataclass(frozen=True)
class Scores:
    """The error that an analysis claims, and its true error on the new rows."""

    claimed: float
    true: float


@dataclass(frozen=True)
class Key:
    """The hidden side of one table: the truth, and how our own analyses fare on it."""

    challenge: str
    code: str  # Each ID starts with it, so an answer file says which table it is for.
    truth: list[int]
    baseline: float
    sound: Scores
    traps: dict[str, Scores]

    @property
    def metric(self) -> Metric:
        """The challenge's metric."""
        return DESIGNS[self.challenge].metric

    @property
    def ids(self) -> list[str]:
        """The IDs of the new rows, in the order of the truth."""
        return [f"{self.code}-{n:04}" for n in range(1, len(self.truth) + 1)]

    def save(self, path: Path) -> None:
        """Store it, so that grading does not depend on drawing the same table again."""
        path.write_text(json.dumps({"format": _FORMAT} | asdict(self)), "utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a stored key."""
        stored = json.loads(path.read_text("utf-8"))
        if stored.pop("format") != _FORMAT:
            raise ValueError(
                f"{path} is from a later version of cvhelpers. Upgrade it."
            )
        traps = {name: Scores(**scores) for name, scores in stored["traps"].items()}
        return cls(**stored | {"sound": Scores(**stored["sound"]), "traps": traps})


@dataclass(frozen=True)
class Deal:
    """What the learner gets, and its key."""

    train: pd.DataFrame
    new: pd.DataFrame
    key: Key

    def files(self) -> dict[str, str]:
        """The text of each of the learner's files, by its name."""
        tables = {"train": self.train, "new": self.new}
        return {
            f"{self.key.challenge}-{part}.csv": table.to_csv(
                index=False, lineterminator="\n"
            )
            for part, table in tables.items()
        }

    def write(self, folder: Path, *, overwrite: bool = True) -> None:
        """Write the learner's files."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in self.files().items():
            if overwrite or not (folder / name).exists():
                (folder / name).write_text(text, "utf-8", newline="")


def deal(challenge: str, seed: str) -> Deal:
    """Draw the table of this seed. Its effects, its scale and its rows all depend on it."""
    design = DESIGNS[challenge]
    entropy = hashlib.sha256(f"{challenge} {seed}".encode()).hexdigest()
    rng = np.random.default_rng(int(entropy, 16))
    train, new = design.draw(rng)
    truth, metric = new.pop(design.target), design.metric

    def scores_of(analysis: Analysis) -> Scores:
        claim, predictions = analysis(train, new)
        return Scores(metric.error_of(claim), metric.error(truth, predictions))

    key = Key(
        challenge,
        code=f"{challenge}-{digest(new.to_csv(lineterminator=' '))}",
        truth=truth.tolist(),
        baseline=metric.error(truth, train[design.target].median()),
        sound=scores_of(design.sound),
        traps={name: scores_of(trap.analysis) for name, trap in design.traps.items()},
    )
    return Deal(train, new.assign(id=key.ids)[["id", *new]], key)
