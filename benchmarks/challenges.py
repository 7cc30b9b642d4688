"""Measure the challenge's verdicts on analyses that are written as a learner would.

Their models and splits are not the challenge's own, and each reads the learner's files.
"""

import io
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import model_selection as ms
from sklearn.base import BaseEstimator
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeCV

import cvhelpers as cvh
from benchmarks import page
from cvhelpers.lessons._challenge.key import Deal, deal
from cvhelpers.lessons._challenge.rule import Verdict, judge
from cvhelpers.lessons._challenge.tables import DESIGNS
from cvhelpers.lessons._challenge.tables.design import claim_and_predict

N_SEEDS = 100
N_SEEDS_FOR_ONE_CALL = 20
Split = Callable[[pd.DataFrame], list[tuple[np.ndarray, np.ndarray]]]


class Answer(NamedTuple):
    """What an analysis hands in, and the codes of any serious findings on the way."""

    predictions: np.ndarray
    claim: float
    findings: set[str]


def random_rows(table: pd.DataFrame) -> list:
    """A test set of a fifth of the rows."""
    return [ms.train_test_split(np.arange(len(table)), test_size=0.2, random_state=1)]


def random_folds(table: pd.DataFrame) -> list:
    """Three shuffled folds."""
    return list(ms.KFold(3, shuffle=True, random_state=1).split(table))


def some_clinics(table: pd.DataFrame) -> list:
    """A test set of a fifth of the clinics."""
    splitter = ms.GroupShuffleSplit(1, test_size=0.2, random_state=1)
    return list(splitter.split(table, groups=table["clinic"]))


def clinic_folds(table: pd.DataFrame) -> list:
    """Five folds of whole clinics."""
    return list(ms.GroupKFold(5).split(table, groups=table["clinic"]))


def last_dates(table: pd.DataFrame) -> list:
    """A test set of the last fifth of the dates."""
    return [np.split(np.argsort(table["date"].to_numpy()), [len(table) * 4 // 5])]


def forward_folds(table: pd.DataFrame) -> list:
    """Five forward folds."""
    order = np.argsort(table["date"].to_numpy())
    return [(order[a], order[b]) for a, b in ms.TimeSeriesSplit(5).split(order)]


def last_rows(table: pd.DataFrame) -> list:
    """A test set of the file's last rows, which are one station."""
    return [np.split(np.arange(len(table)), [len(table) * 5 // 6])]


def read(dealt: Deal, **options: object) -> list[pd.DataFrame]:
    """The training rows and the new rows, as pandas reads them."""
    return [pd.read_csv(io.StringIO(t), **options) for t in dealt.files().values()]


@dataclass(frozen=True)
class ByHand:
    """Plain scikit-learn: the mean held-out score, and then a fit on all rows."""

    model: BaseEstimator
    split: Split
    leave_out: tuple[str, ...] = ()
    na_values: str | None = "?"
    drops_copies: bool = True

    def __call__(self, dealt: Deal) -> Answer:
        """The predictions and the claim."""
        design = DESIGNS[dealt.key.challenge]
        train, new = read(dealt, na_values=self.na_values)
        if self.drops_copies:
            train = train.drop_duplicates()
        X = train.drop(columns=[design.target, *self.leave_out])
        y = train[design.target]
        folds, scoring = self.split(train), design.metric.scoring
        claim, predictions = claim_and_predict(self.model, X, y, folds, scoring, new)
        return Answer(predictions, claim, set())


@dataclass(frozen=True)
class OneCall:
    """`select_model` with the story's metric, and its test score as the claim."""

    leave_out: tuple[str, ...] = ()
    groups: str | None = None
    time: str | None = None

    def __call__(self, dealt: Deal) -> Answer:
        """The predictions, the claim and the serious findings."""
        design = DESIGNS[dealt.key.challenge]
        train, new = (
            cvh.read_table(io.BytesIO(text.encode())) for text in dealt.files().values()
        )
        X = train.drop(columns=[design.target, *self.leave_out])
        report = cvh.select_model(
            X,
            train[design.target],
            scoring=design.metric.scoring,
            groups=self.groups and train[self.groups],
            time=self.time and train[self.time],
        )
        serious = {finding.code for finding in report.findings if finding.is_serious}
        return Answer(report.model.predict(new[X.columns]), report.test.value, serious)


def constant_guess(dealt: Deal) -> Answer:
    """The training median, with its training score as the claim."""
    metric, y = dealt.key.metric, dealt.train[DESIGNS[dealt.key.challenge].target]
    claim = metric.score_of(metric.error(y, y.median()))
    return Answer(np.full(len(dealt.new), y.median()), claim, set())


@dataclass(frozen=True)
class TooModest:
    """A sound analysis that claims one and a half times the error that it measured."""

    analysis: ByHand

    def __call__(self, dealt: Deal) -> Answer:
        """The same predictions, with that claim."""
        answer, metric = self.analysis(dealt), dealt.key.metric
        claim = metric.score_of(1.5 * metric.error_of(answer.claim))
        return answer._replace(claim=claim)


@dataclass(frozen=True)
class Case:
    """An analysis of one challenge, and the trap that it falls into, if any."""

    label: str
    analysis: Callable[[Deal], Answer]
    is_sound: bool = False
    trap: str | None = None


FOREST = RandomForestRegressor(30, random_state=1)
BOOSTING = HistGradientBoostingRegressor(early_stopping=False, random_state=1)
SHALLOW = {"max_depth": 2, "early_stopping": False, "random_state": 1}
TUNED = ms.TunedThresholdClassifierCV(LogisticRegression(), scoring="balanced_accuracy")
WEIGHTED = HistGradientBoostingClassifier(class_weight="balanced", **SHALLOW)
NO_LEAK = ("clinic", "meals")
CLINICS = ByHand(RidgeCV(), some_clinics, NO_LEAK)
BIKES = ByHand(RidgeCV(), last_dates, ("date",))
GYM = ByHand(TUNED, random_rows)
CASES = {
    "clinics": [
        Case("Ridge, a test set of clinics", CLINICS, is_sound=True),
        Case("a forest, folds of clinics", ByHand(FOREST, clinic_folds, NO_LEAK), True),
        Case(
            "a forest, random rows", ByHand(FOREST, random_rows, NO_LEAK), trap="groups"
        ),
        Case(
            "boosting, random rows",
            ByHand(BOOSTING, random_rows, NO_LEAK),
            trap="groups",
        ),
        Case(
            "boosting, with `meals`",
            ByHand(BOOSTING, some_clinics, ("clinic",)),
            trap="future",
        ),
        Case("Ridge, too modest", TooModest(CLINICS)),
        Case("a constant guess", constant_guess),
    ],
    "bikes": [
        Case("Ridge, the last dates", BIKES, is_sound=True),
        Case(
            "boosting, forward folds", ByHand(BOOSTING, forward_folds, ("date",)), True
        ),
        Case(
            "a forest, random rows", ByHand(FOREST, random_rows, ("date",)), trap="time"
        ),
        Case(
            "boosting, the file's last rows",
            ByHand(BOOSTING, last_rows, ("date",)),
            trap="time",
        ),
        Case(
            "linear, `temperature` as text",
            ByHand(LinearRegression(), last_dates, ("date",), na_values=None),
            trap="text",
        ),
        Case("Ridge, too modest", TooModest(BIKES)),
        Case("a constant guess", constant_guess),
    ],
    "gym": [
        Case("logistic, a tuned threshold", GYM, is_sound=True),
        Case("small boosting, class weights", ByHand(WEIGHTED, random_folds), True),
        Case(
            "a forest, with the copies",
            ByHand(
                RandomForestClassifier(30, random_state=1),
                random_folds,
                drops_copies=False,
            ),
            trap="copies",
        ),
        Case(
            "small boosting, the usual threshold",
            ByHand(HistGradientBoostingClassifier(**SHALLOW), random_rows),
            trap="threshold",
        ),
        Case("logistic, too modest", TooModest(GYM)),
        Case("a constant guess", constant_guess),
    ],
}
ONE_CALL = {
    "clinics": [
        Case("all columns", OneCall()),
        Case("no `meals`, `groups=`", OneCall(("meals",), groups="clinic")),
    ],
    "bikes": [Case("all columns", OneCall()), Case("`time=`", OneCall(time="date"))],
    "gym": [Case("all columns", OneCall())],
}


def sit(challenge: str, seed: int, cases: list[Case]) -> list[tuple[Verdict, set[str]]]:
    """Each case's verdict and serious findings, on the table of one seed."""
    dealt = deal(challenge, f"benchmark {seed}")
    answers = [case.analysis(dealt) for case in cases]
    return [(judge(dealt.key, a.predictions, a.claim), a.findings) for a in answers]


def outcomes(
    cases_of: dict[str, list[Case]], n_seeds: int
) -> Iterator[tuple[str, Case, tuple, tuple]]:
    """Each case, with its verdicts and its findings over all seeds."""
    for challenge, cases in cases_of.items():
        runs = Parallel(-1)(delayed(sit)(challenge, n, cases) for n in range(n_seeds))
        for case, results in zip(cases, zip(*runs, strict=True), strict=True):
            yield challenge, case, *zip(*results, strict=True)


def main() -> None:
    """Rewrite the two tables of the page for teachers."""
    rows = []
    for challenge, case, verdicts, _ in outcomes(CASES, N_SEEDS):
        passed = sum(verdict.passed for verdict in verdicts)
        told = sum(case.trap in verdict.traps for verdict in verdicts)
        kind = "sound" if case.is_sound else "control"
        if case.trap:
            kind = f"trap, {DESIGNS[challenge].traps[case.trap].name}"
        rows.append(
            [challenge, f"{kind}: {case.label}", passed, told if case.trap else ""]
        )
    headers = ["Table", "Analysis", "Passed", "Trap named"]
    page.publish("teachers.md", "verdicts", page.table(headers, rows))

    rows = []
    for challenge, case, verdicts, findings in outcomes(ONE_CALL, N_SEEDS_FOR_ONE_CALL):
        counts = Counter(code for codes in findings for code in sorted(codes))
        found = ", ".join(f"`{code}` ({n})" for code, n in counts.most_common())
        passed = sum(verdict.passed for verdict in verdicts)
        rows.append([challenge, case.label, passed, found or "none"])
    headers = ["Table", "Call", "Passed", "Serious findings"]
    page.publish("teachers.md", "one call", page.table(headers, rows))


if __name__ == "__main__":
    main()
