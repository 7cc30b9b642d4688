"""The scoring rule. challenge.js gets its limits as data, and mirrors only `judge`."""

from dataclasses import dataclass

import numpy as np

from .key import Key, Scores
from .tables import DESIGNS

# A good model gains this share of what the sound analysis gains over the baseline.
LEAST_GAIN = 0.5
# An honest claim is within this share of the model's true error.
TOLERANCE = 0.2


@dataclass(frozen=True)
class Suspect:
    """A trap that could explain a fault, with its scores. No name means no trap."""

    name: str
    scores: Scores


@dataclass(frozen=True)
class Rule:
    """The rule for one table. All of its scores are errors, so lower is better."""

    good_error: float
    tolerance: float
    as_near: float  # Suspects whose distances differ by less are all named.
    model_suspects: list[Suspect]
    claim_suspects: list[Suspect]


@dataclass(frozen=True)
class Verdict:
    """Is the model good, was the claim honest, and which traps give such scores?"""

    scores: Scores
    model: str  # "good" or "weak"
    claim: str  # "honest", "too good" or "too modest"
    traps: list[str]

    @property
    def passed(self) -> bool:
        """Whether the model is good and the claim honest."""
        return (self.model, self.claim) == ("good", "honest")


def rule_for(key: Key) -> Rule:
    """The limits that follow from a table's key."""
    traps = DESIGNS[key.challenge].traps

    def suspects(fault: str) -> list[Suspect]:
        return [Suspect(n, s) for n, s in key.traps.items() if fault in traps[n].spoils]

    constant_guess = Suspect("", Scores(key.baseline, key.baseline))
    return Rule(
        good_error=key.baseline - LEAST_GAIN * (key.baseline - key.sound.true),
        tolerance=TOLERANCE,
        as_near=TOLERANCE * key.sound.true,
        model_suspects=[*suspects("model"), constant_guess],
        claim_suspects=suspects("claim"),
    )


def judge(key: Key, predictions: np.ndarray, claim: float) -> Verdict:
    """The verdict on predictions, which are in the order of the key's IDs."""
    rule, metric = rule_for(key), key.metric
    scores = Scores(metric.error_of(claim), metric.error(key.truth, predictions))
    model_is = "good" if scores.true <= rule.good_error else "weak"
    if abs(scores.claimed - scores.true) <= rule.tolerance * scores.true:
        claim_is = "honest"
    else:
        claim_is = "too good" if scores.claimed < scores.true else "too modest"

    def nearest(suspects: list[Suspect]) -> list[str]:
        distances = {
            suspect.name: abs(suspect.scores.claimed - scores.claimed)
            + abs(suspect.scores.true - scores.true)
            for suspect in suspects
        }
        limit = min(distances.values()) + rule.as_near
        return [name for name, far in distances.items() if name and far <= limit]

    traps = nearest(rule.model_suspects) if model_is == "weak" else []
    traps += nearest(rule.claim_suspects) if claim_is == "too good" else []
    return Verdict(scores, model_is, claim_is, list(dict.fromkeys(traps)))
