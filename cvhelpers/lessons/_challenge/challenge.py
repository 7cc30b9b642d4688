"""A practice table, as a notebook hands it out and checks it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from . import page
from .answers import read_answer
from .key import Key, deal
from .rule import Verdict, judge
from .tables import DESIGNS

# The site is built from the same seed, so its files and a notebook's are the same.
_PUBLIC_SEED = "practice"


class Challenge:
    """One of the practice tables of "The challenge".

    Parameters
    ----------
    name : {"clinics", "bikes", "gym"}
        Which table.
    """

    def __init__(self, name: str) -> None:
        if name not in DESIGNS:
            raise ValueError(f"There is no challenge {name!r}. Pick from {[*DESIGNS]}.")
        self.name = name
        self.deal = deal(name, _PUBLIC_SEED)

    def save(self, folder: str | PathLike[str] = ".") -> None:
        """Write ``NAME-train.csv`` and ``NAME-new.csv``, unless they are there already."""
        self.deal.write(Path(folder), overwrite=False)

    def check(self, path: str | PathLike[str]) -> "Feedback":
        """Judge an answer file, or raise a ``ValueError`` that says what is wrong with it."""
        key = self.deal.key
        return Feedback(judge(key, *read_answer(Path(path), key)), key)

    def __repr__(self) -> str:
        sizes = f"{len(self.deal.train)} training rows, {len(self.deal.new)} new rows"
        return f"{self.name}: {sizes}"

    def _repr_html_(self) -> str:
        return page.stand_in(self.name)


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict, as a notebook or a terminal shows it."""

    verdict: Verdict
    key: Key

    def __repr__(self) -> str:
        verdict, metric = self.verdict, self.key.metric
        traps = DESIGNS[self.key.challenge].traps
        return "\n".join(
            [
                "Passed." if verdict.passed else "Not passed.",
                f"True {metric.name} {metric.shown(verdict.scores.true)}: "
                f"the model is {verdict.model}.",
                f"Claimed {metric.shown(verdict.scores.claimed)}: "
                f"the claim was {verdict.claim}.",
                *(f"A possible cause: {traps[n].explanation}" for n in verdict.traps),
            ]
        )

    def _repr_html_(self) -> str:
        return page.wording_for(self.key, ".ipynb").of(self.verdict, self.key)
