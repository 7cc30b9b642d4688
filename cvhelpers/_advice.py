"""Advice as data. Python and the book's form each put a fix into their own words."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Fix:
    """One thing to do: give an option a value, or take an action that has a name."""

    option: str
    value: object = ...  # The dots leave the value to the user.
    when: str = ""  # a condition or a purpose, which opens the sentence
    python: str = ""  # the words, where they are not "pass option=value"

    def sentence(self, action: str) -> str:
        """The condition, and then these words for the action."""
        text = f"{self.when}, {action}" if self.when else action
        return f"{text[0].upper()}{text[1:]}."

    def __str__(self) -> str:
        if self.value is ...:
            return self.sentence(self.python or f"change {self.option}=")
        return self.sentence(self.python or f"pass {self.option}={self.value!r}")


def in_python(words: str, when: str = "") -> Fix:
    """A fix that only code can make, which the form leaves out."""
    return Fix("python", when=when, python=words)


class Advice(str):
    """A message in Python's words that keeps its parts: plain sentences and fixes."""

    parts: list[str | Fix]

    def __new__(cls, *parts: str | Fix | None) -> Self:
        given = [part for part in parts if part]
        advice = super().__new__(cls, " ".join(map(str, given)))
        advice.parts = given
        return advice


class Refusal(ValueError):
    """An error whose arguments are the parts of an `Advice`."""

    def __str__(self) -> str:
        return Advice(*self.args)
