import json
import os
import re
import shutil
import sys

import pandas as pd
import pytest

from cvhelpers.lessons._challenge.key import deal
from cvhelpers.lessons.homework.__main__ import main
from cvhelpers.lessons.homework.folder import ClassFolder
from cvhelpers.lessons.homework.grade import COLUMNS, save
from cvhelpers.lessons.homework.handed_in import CODE_AND_REPORTS
from tests.book.pages import ROOT
from tests.lessons.answer_files import answer_with, saved, sound_answer

NAMES = ["=1+1", "../山田, 花"]
pytestmark = pytest.mark.xdist_group("homework")  # One worker makes the class.


def make(folder, names):
    listed = folder.with_name("students.txt")
    listed.write_text("\r\n\r\n".join(names), "utf-8-sig", newline="")
    main(["make", str(listed), str(folder)])


def grade(folder):
    main(["grade", str(folder)])
    return pd.read_csv(folder / "grades.csv", dtype=str, keep_default_na=False)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    make(folder := tmp_path_factory.mktemp("class") / "homework", NAMES)
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made, tmp_path / "homework")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*")}


def test_each_student_gets_six_files_of_their_own_and_no_secret(made):
    handouts = contents(made / "handouts")
    assert sorted({path.parts[0] for path in handouts}) == ["=1+1", "山田-花"]
    assert len(set(handouts.values())) == len(handouts) == 12
    secret = ClassFolder(made).secret().encode()
    assert not any(secret in content for content in handouts.values())


def test_the_tables_follow_from_the_secret_and_the_name(made, tmp_path):
    secret, other = ClassFolder(made).secret(), ClassFolder(tmp_path).secret()
    _, key = next(ClassFolder(made).keys())
    assert key == deal("clinics", f"{secret} {NAMES[0]}").key
    assert key.truth != deal("clinics", f"{other} {NAMES[0]}").key.truth


def test_a_late_student_changes_nobodys_tables(folder):
    before = contents(folder / "handouts")
    make(folder, ["007", *NAMES])
    after = contents(folder / "handouts")
    assert len(after) == 18 and before.items() < after.items()
    assert list(ClassFolder(folder).students()) == [*NAMES, "007"]


def test_every_table_gets_a_row_whatever_was_handed_in(folder, capsys):
    keys = [key for _, key in ClassFolder(folder).keys()]  # noqa: SIM118
    groups = keys[0].traps["groups"]
    answers = [sound_answer(key) for key in keys]
    files = {
        "@a.csv": saved(
            answer_with(keys[0], error=groups.true, claimed=groups.claimed)
        ),
        "deep/er/b.txt": saved(answers[1], sep=";", decimal=","),
        "b again.csv": saved(answers[1]),
        "b handout.csv": (folder / "handouts/=1+1/bikes-new.csv").read_bytes(),
        "c.csv": saved(answers[2]).ljust(10**8),
        "d1.csv": saved(answers[3]),
        "d2.csv": saved(answers[3].assign(claim=1)),
        "e.csv": saved(answers[4], "utf-16"),
        "stray.csv": saved(answers[5].drop(columns="id")),
        "practice.csv": b"id,prediction,claim\ngym-00000000-0001,1,0.5",
        "code.py": b"print(1)",
        "__MACOSX/._f.csv": b"\0",
    }
    for name, content in files.items():
        (folder / "answers" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "answers" / name).write_bytes(content)

    grades = grade(folder)
    assert (
        list(grades["student"]) == [f"'{n}" for n in NAMES for _ in range(3)] + [""] * 2
    )
    assert list(grades["passed"]) == ["no", "yes"] + [""] * 6
    assert list(grades.loc[0, ["model", "claim", "possible_traps", "file"]]) == [
        *("good", "too good", "the same clinics on both sides", "'@a.csv")
    ]
    problems = [
        "all this student's. Not used: b handout.csv",
        "over 5 MB",
        "different answers",
        "not UTF-8",
        "No file",
    ]
    problems += ["practice table", "No table's IDs"]
    for words, problem in zip(problems, grades["problem"][1:], strict=True):
        assert words in problem
    assert grades["file"].iloc[-1] == "stray.csv"
    summary = "1 passed, 1 did not, 3 could not be graded, and 1 have no file"
    assert summary in capsys.readouterr().out


def grade_first_student(folder, files_from):
    """Hand in the files that this function makes of three sound answers."""
    answers = [sound_answer(key) for _, key in ClassFolder(folder).keys()]  # noqa: SIM118
    for name, content in files_from(*answers[:3]).items():
        (folder / "answers" / name).write_bytes(content)
    return grade(folder)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda t: saved(t.head(5)),
        lambda t: saved(t.assign(prediction=None)),
        lambda t: saved(t.drop(columns="claim")),
        lambda t: saved(t.rename(columns={"prediction": "days"})),
        lambda t: saved(t, "utf-16"),
        lambda t: saved(t, header=False),
        lambda t: saved(t.set_axis(["id", "days", "mae"], axis=1)),
    ],
)
def test_a_draft_is_not_graded_in_place_of_a_faulty_final_answer(spoil, folder):
    row = grade_first_student(
        folder, lambda t, *_: {"draft.csv": saved(t), "final.csv": spoil(t)}
    ).iloc[0]
    assert row["passed"] == "" and row["file"] == "draft.csv; final.csv"
    assert "different answers" in row["problem"] and "final.csv: " in row["problem"]


def test_an_answer_that_was_saved_again_with_fewer_digits_is_one_answer(folder):
    def files(table, *_):
        exact = table.assign(prediction=table["prediction"] + 1e-9 / 3)
        return {"a.csv": saved(exact), "b.csv": saved(exact, float_format="%.9g")}

    assert grade_first_student(folder, files)["passed"][0] == "yes"


def test_a_file_with_several_tables_is_named_in_each_of_their_rows(folder):
    grades = grade_first_student(folder, lambda *all_: {"a": saved(pd.concat(all_))})
    assert list(grades["file"]) == ["a"] * 3 + [""] * 3
    assert grades["problem"][:3].str.contains("not an ID of this table").all()


def test_only_the_files_that_the_teachers_page_lists_are_skipped(folder):
    page = (ROOT / "book/reference/teachers.md").read_text("utf-8")
    listed = re.findall(r"`(\.\w+)`", page)
    assert listed == CODE_AND_REPORTS
    others = [".7z", ".csv.gz", ".numbers", ".rar", ".unheard", ".xlsx"]
    for suffix in listed + others:
        (folder / f"answers/a{suffix}").write_bytes(b"\0")
    assert list(grade(folder)["file"][6:]) == [f"a{suffix}" for suffix in others]


def test_a_name_is_one_student_however_its_accent_is_stored(folder):
    make(folder, ["Jos\u00e9"])
    make(folder, ["Jose\u0301"])
    assert list(ClassFolder(folder).students()) == [*NAMES, "Jos\u00e9"]


@pytest.mark.skipif(sys.platform != "linux", reason="Others refuse such a name.")
def test_a_file_name_in_another_encoding_does_not_stop_the_grading(folder):
    (folder / "answers" / os.fsdecode(b"caf\xe9.csv")).touch()
    assert grade(folder)["file"].iloc[-1].startswith("caf")


def test_names_stay_text(tmp_path):
    names = ["=A1", "+1", "-1", "@x", "007", "3-4", 'Ñ, "Jo"', "NA", "Лев"]
    save(pd.DataFrame({"student": names, "file": ""}), tmp_path / "grades.csv")
    stored = pd.read_csv(tmp_path / "grades.csv", dtype=str, keep_default_na=False)
    assert list(stored["student"]) == [f"'{name}" for name in names[:6]] + names[6:]


def test_a_class_that_was_stored_in_format_1_is_graded(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "answers").mkdir()
    (tmp_path / "private/students.json").write_text('{"A B": "A-B"}')
    traps = {
        "clinics": ["groups", "future"],
        "bikes": ["time", "text"],
        "gym": ["copies", "threshold"],
    }
    for name, names in traps.items():
        code, scores = f"{name}-0123abcd", {"claimed": 0.1, "true": 0.4}
        key = {"format": 1, "challenge": name, "code": code, "truth": [0, 1]}
        key |= {"baseline": 0.5, "sound": scores, "traps": dict.fromkeys(names, scores)}
        (tmp_path / f"private/A-B.{name}.json").write_text(json.dumps(key))
        answer = f"id,prediction,claim\n{code}-0001,0,0.5\n{code}-0002,0,0.5\n"
        (tmp_path / f"answers/{name}.csv").write_text(answer)
    grades = grade(tmp_path)
    assert set(grades["true_score"]) == {"0.50", "0.500"}
    assert set(grades["model"] + " " + grades["claim"]) == {"weak honest"}


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["Jo Lee", "Jo Lee"], "would share a folder"),
        (["Jo Lee", "jo. lee"], "would share a folder"),
        (["山田 花"], "would share a folder"),  # with a student who has tables
        ([" "], "has no names"),
    ],
)
def test_a_bad_list_is_refused_before_anything_is_written(names, words, folder, capsys):
    before = contents(folder)
    with pytest.raises(SystemExit, match="1"):
        make(folder, names)
    assert words in capsys.readouterr().err and contents(folder) == before


def test_a_secret_that_can_be_guessed_is_refused(folder, capsys):
    (folder / "private/secret.txt").write_text("42")
    with pytest.raises(SystemExit, match="1"):
        make(folder, ["new"])
    assert "could guess it" in capsys.readouterr().err


def test_a_lost_secret_does_not_replace_the_handouts(folder, capsys):
    shutil.rmtree(folder / "private")
    before = contents(folder)
    with pytest.raises(SystemExit, match="1"):
        make(folder, NAMES)
    assert "is missing" in capsys.readouterr().err and contents(folder) == before


def test_grading_another_folder_says_so(folder, capsys):
    with pytest.raises(SystemExit, match="1"):
        grade(folder / "answers")
    assert "holds no class" in capsys.readouterr().err


def test_the_teachers_page_explains_every_column():
    page = (ROOT / "book/reference/teachers.md").read_text("utf-8")
    assert [column for column in COLUMNS if f"`{column}`" not in page] == []
