"""A class's folder, and what is stored in it."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._challenge.key import Key
from .._challenge.tables import DESIGNS

# A student can draw the table of any seed, so the secret must be too long to guess.
_SECRET_LENGTH = 32


@dataclass(frozen=True)
class ClassFolder:
    """Students get only their own folder in ``handouts``."""

    root: Path

    @property
    def handouts(self) -> Path:
        """A folder for each student."""
        return self.root / "handouts"

    @property
    def answers(self) -> Path:
        """Where the teacher puts what was handed in."""
        return self.root / "answers"

    @property
    def private(self) -> Path:
        """The secret, the list of students and the keys."""
        return self.root / "private"

    def secret(self) -> str:
        """The stored secret. The first call draws it."""
        path = self.private / "secret.txt"
        if not path.exists():
            if self.handouts.exists():
                raise ValueError(
                    f"{path} is missing, and a new secret would give other tables than "
                    "the handouts. Put it back, or start a new folder."
                )
            self.private.mkdir(parents=True, exist_ok=True)
            path.write_text(secrets.token_hex(_SECRET_LENGTH // 2), "utf-8")
        if len(secret := path.read_text("utf-8-sig").strip()) < _SECRET_LENGTH:
            raise ValueError(
                f"The secret in {path} has under {_SECRET_LENGTH} characters, so a "
                "student could guess it. Start a new folder to get a random one."
            )
        return secret

    def students(self) -> dict[str, str]:
        """Each student's name, with the name of their folder."""
        path = self.private / "students.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    def add(self, student: str, folder: str, keys: list[Key]) -> None:
        """Store a student's keys. The list comes last, so a stopped run can go on."""
        for key in keys:
            key.save(self.private / f"{folder}.{key.challenge}.json")
        listed = json.dumps(self.students() | {student: folder}, ensure_ascii=False)
        (self.private / "students.json").write_text(listed, "utf-8")

    def keys(self) -> Iterator[tuple[str, Key]]:
        """Each student's name, with each of their keys."""
        for student, folder in self.students().items():
            for challenge in DESIGNS:
                yield student, Key.load(self.private / f"{folder}.{challenge}.json")
