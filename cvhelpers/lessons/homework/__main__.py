"""The teacher's two commands."""

import argparse
from pathlib import Path

from .folder import ClassFolder
from .grade import grade, save
from .make import make, read_names


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in a message, and not in a traceback."""
    parser = argparse.ArgumentParser(prog="python -m cvhelpers.lessons.homework")
    commands = parser.add_subparsers(dest="command", required=True)
    making = commands.add_parser("make", help="give each student their own tables")
    making.add_argument("names", type=Path, help="a text file, a name on each line")
    making.add_argument("folder", type=Path, help="the class's folder, new or old")
    grading = commands.add_parser("grade", help="grade the answers into grades.csv")
    grading.add_argument("folder", type=Path, help="the class's folder")

    given = parser.parse_args(arguments)
    folder = ClassFolder(given.folder)
    try:
        print(_make(given.names, folder) if given.command == "make" else _grade(folder))
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")


def _make(names: Path, folder: ClassFolder) -> str:
    new = make(read_names(names), folder)
    return (
        f"Students: {len(folder.students())}. New: {'; '.join(new) or 'none'}.\n"
        f"Send each their own folder from {folder.handouts}.\n"
        f"Keep {folder.private} secret, and keep a copy: grading needs it.\n"
        f"Put the files that they hand in into {folder.answers}."
    )


def _grade(folder: ClassFolder) -> str:
    grades, path = grade(folder), folder.root / "grades.csv"
    save(grades, path)
    tables = grades[grades["student"] != ""]
    passed = tables["passed"][tables["file"] != ""]
    return (
        f"Of {len(tables)} tables: {sum(passed == 'yes')} passed, "
        f"{sum(passed == 'no')} did not, {sum(passed == '')} could not be graded, "
        f"and {len(tables) - len(passed)} have no file.\n"
        f"Files with no owner: {len(grades) - len(tables)}.\n"
        f"The grades and the problems are in {path}."
    )


if __name__ == "__main__":
    main()
