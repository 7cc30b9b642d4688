import re

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error

from benchmarks.challenges import CASES, sit
from cvhelpers.lessons import Challenge
from cvhelpers.lessons._challenge.key import Key, Scores, deal
from cvhelpers.lessons._challenge.rule import judge
from cvhelpers.lessons._challenge.tables import DESIGNS
from tests.book.pages import ROOT, markdown_of
from tests.lessons.answer_files import (
    UNREADABLE,
    answer_with,
    files_for,
    practice,
    saved,
    sound_answer,
)

each_challenge = pytest.mark.parametrize("name", DESIGNS)
each_metric = pytest.mark.parametrize("name", ["bikes", "gym"])
pytestmark = pytest.mark.xdist_group("challenge")  # One worker draws the tables.


@pytest.fixture
def check(tmp_path):
    def check(name, content):
        (tmp_path / "answer.csv").write_bytes(content)
        return practice(name).check(tmp_path / "answer.csv")

    return check


@pytest.mark.parametrize(
    ("name", "score"),
    [("bikes", mean_absolute_error), ("gym", balanced_accuracy_score)],
)
def test_the_true_score_is_scikit_learns(name, score):
    key = practice(name).deal.key
    predictions = np.random.default_rng(0).permutation(key.truth)
    error = judge(key, predictions, 0.5).scores.true
    assert error == pytest.approx(key.metric.error_of(score(key.truth, predictions)))


@pytest.mark.parametrize(
    ("error", "claim", "verdicts"),
    [
        (2.0, 1.61, ("good", "honest")),
        (2.0, 2.39, ("good", "honest")),
        (2.0, 1.59, ("good", "too good")),
        (2.0, 2.41, ("good", "too modest")),
        (2.99, 3.0, ("good", "honest")),
        (3.01, 3.0, ("weak", "honest")),
    ],
)
def test_the_limits_are_those_that_the_chapter_states(error, claim, verdicts):
    traps = {"groups": Scores(1.2, 2.2), "future": Scores(0.2, 9.0)}
    key = Key("clinics", "c", [10, 20], baseline=4.0, sound=Scores(2, 2), traps=traps)
    verdict = judge(key, np.array([10 + error, 20 - error]), claim)
    assert (verdict.model, verdict.claim) == verdicts
    assert verdict.passed == (verdicts == ("good", "honest"))


@pytest.mark.simulation
@each_challenge
def test_only_sound_analyses_pass_and_each_trap_is_named(name):
    """The benchmark does this on 100 tables."""
    for case, (verdict, _) in zip(CASES[name], sit(name, 0, CASES[name]), strict=True):
        assert verdict.passed == case.is_sound, case.label
        assert case.trap is None or case.trap in verdict.traps, case.label
    assert {case.trap for case in CASES[name]} == {None, *DESIGNS[name].traps}


@each_challenge
def test_the_practice_table_shows_each_trap_and_explains_it(name, check):
    key = practice(name).deal.key
    for trap, scores in key.traps.items():
        answer = answer_with(key, error=scores.true, claimed=scores.claimed)
        feedback = check(name, saved(answer))
        assert not feedback.verdict.passed and trap in feedback.verdict.traps
        design = DESIGNS[name].traps[trap]
        assert design.explanation in repr(feedback)
        unfolded = feedback._repr_html_().partition("<details>")[0]
        assert f'href="{design.chapter}.ipynb"' in unfolded
        assert (ROOT / "book" / f"{design.chapter}.ipynb").exists()


@each_challenge
def test_a_sound_answer_passes_and_is_told_no_trap(name, check):
    key = practice(name).deal.key
    answer = answer_with(key, error=key.sound.true, claimed=key.sound.claimed)
    verdict = check(name, saved(answer)).verdict
    assert verdict.passed and verdict.traps == []


def test_a_constant_guess_is_not_blamed_on_a_leak(check):
    key = practice("clinics").deal.key
    answer = answer_with(key, error=key.baseline, claimed=key.baseline)
    verdict = check("clinics", saved(answer)).verdict
    assert (verdict.model, verdict.claim, verdict.traps) == ("weak", "honest", [])


@each_metric
def test_a_file_gives_the_clean_files_verdict_or_names_its_fault(name, check):
    key = practice(name).deal.key
    clean = check(name, saved(sound_answer(key)))
    same, bad = files_for(key)
    for way, content in same.items():
        assert repr(check(name, content)) == repr(clean), way
    for content, words in bad.values():
        with pytest.raises(ValueError, match=re.escape(words)):
            check(name, content)


@pytest.mark.parametrize(("spoil", "words"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_is_no_table_names_its_fault_and_no_argument(spoil, words, check):
    with pytest.raises(ValueError, match=words) as raised:
        check("bikes", spoil(sound_answer(practice("bikes").deal.key)))
    assert "=" not in str(raised.value)


def test_an_answer_for_another_seed_is_refused(check):
    other = deal("clinics", "another").key
    assert other.truth != practice("clinics").deal.key.truth
    with pytest.raises(ValueError, match="not an ID of this table"):
        check("clinics", saved(sound_answer(other)))


@each_challenge
def test_the_files_have_the_columns_that_the_chapter_lists_and_no_truth(name):
    chapter = markdown_of(ROOT / "book/25-the-challenge.ipynb")
    story = chapter.partition(f"## {name.title()}\n")[2].partition("\n## ")[0]
    *features, target = re.findall(r"^\| `(\w+)`", story, re.M)
    dealt = practice(name).deal
    assert list(dealt.train) == [*features, target]
    assert list(dealt.new) == ["id", *features]


def test_both_files_of_bikes_hold_a_question_mark_for_every_seed():
    """Otherwise pandas reads one column as text, and the other as numbers."""
    for seed in range(60):
        for table in DESIGNS["bikes"].draw(np.random.default_rng(seed)):
            assert (table["temperature"] == "?").sum() >= 3 * 6


def test_saving_again_keeps_a_file_that_the_learner_edited(tmp_path):
    (tmp_path / "gym-train.csv").write_text("mine")
    practice("gym").save(tmp_path)
    assert (tmp_path / "gym-train.csv").read_text() == "mine"
    assert (tmp_path / "gym-new.csv").read_text().startswith("id,age,")


def test_an_unknown_name_lists_the_challenges():
    with pytest.raises(ValueError, match="'clinics', 'bikes', 'gym'"):
        Challenge("bike")
