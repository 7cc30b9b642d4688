"""Measure the report's verdict on the lead over the baseline, where the true lead is known."""

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from benchmarks import page
from benchmarks.scenarios import FirstColumn, LogOdds, noise
from cvhelpers import Part
from cvhelpers._metrics.predictions import Predictions
from cvhelpers._metrics.scoring import read_scoring
from cvhelpers._scoring.baseline import score_baseline
from cvhelpers._scoring.held_out import HeldOut
from cvhelpers._scoring.lead import has_clear_lead
from cvhelpers._search.problem import choose_metrics, with_task

N_SETS = 1000
N_TRAINING_ROWS = 2000


@dataclass(frozen=True)
class Contest:
    """A fixed model and the baseline, on test sets of one kind."""

    label: str
    scoring: str
    n_rows: int
    kind: str = "normal"

    def trial(self, strength: float, seed: int) -> tuple[float, bool | None]:
        """The lead and the verdict on one test set. At strength 0 the true lead is 0."""
        rng = np.random.default_rng(seed)
        metrics = read_scoring(self.scoring)
        (x, declared), (error, _) = (
            noise(rng, self.n_rows, self.kind) for _ in range(2)
        )
        past = rng.standard_normal((2, N_TRAINING_ROWS))
        x, error = np.hstack([past, [x, error]])
        if metrics[0].task == "regression":
            # The model predicts twice the true effect, which is as wrong as predicting none.
            model, y = FirstColumn(), (0.25 + strength) * x + error
            X = 0.5 * x[:, None]
        else:
            model, y = LogOdds(), (strength * x + error > 0).astype(int)
            X = x[:, None]
        structure = {
            name: np.r_[np.arange(-N_TRAINING_ROWS, 0), values]
            for name, values in declared.items()
        }
        data = with_task(Part(X, y, **structure), None, metrics)
        known, held = np.split(np.arange(len(y)), [N_TRAINING_ROWS])
        train, test = data.subset(known, "training"), data.subset(held, "test")
        (metric,) = choose_metrics(metrics, train, [], None)
        held_out = HeldOut(data, [(known, held)], [Predictions(model, test.X)], test)
        score = held_out.estimate(metric, seed)
        baseline = score_baseline(held_out, train, [], metric, seed)
        lead = metric.sign * (score.value - baseline.test.value)
        return lead, has_clear_lead(held_out, metric, score, baseline)

    def false_claims(self, n_sets: int = N_SETS) -> float:
        """The share of test sets on which a lead that does not exist is called clear."""
        return float(
            np.mean([self.trial(0, seed)[1] is True for seed in range(n_sets)])
        )

    def doubts(self, n_sets: int = N_SETS) -> tuple[int, int]:
        """Of the leads of 4 standard errors or more: how many were doubted, and of how many.

        The true lead is about 4 standard errors, which are measured over the test sets.
        """
        strength = 0.5
        for _ in range(3):
            leads = [self.trial(strength, seed)[0] for seed in range(40)]
            strength *= np.clip(4 * np.std(leads) / np.mean(leads), 0.3, 2)
        leads, verdicts = zip(
            *(self.trial(strength, s) for s in range(n_sets)), strict=True
        )
        large = np.array(verdicts)[leads >= 4 * np.std(leads)].tolist()
        return large.count(False), len(large)


CONTESTS = [
    Contest(f"{name}; {label}", scoring, n_rows, kind)
    for name, scoring in {
        "RMSE": "root_mean_squared_error",
        "accuracy": "accuracy",
        "balanced accuracy": "balanced_accuracy",
        "AUC": "roc_auc",
    }.items()
    for label, n_rows, kind in [
        ("100 rows", 100, "normal"),
        ("20 groups of 10", 200, "groups 20"),
        ("200 rows, AR(1) ρ = 0.7", 200, "ar 0.7"),
    ]
]


def _row(contest: Contest) -> list[str]:
    n_doubted, n_large = contest.doubts()
    return [contest.label, f"{contest.false_claims():.1%}", f"{n_doubted} of {n_large}"]


def main() -> None:
    """Regenerate the table."""
    rows = Parallel(n_jobs=-1)(map(delayed(_row), CONTESTS))
    headers = ["Test set", "False claims", "Large leads doubted"]
    page.publish("intervals.md", "leads", page.table(headers, rows))


if __name__ == "__main__":
    main()
