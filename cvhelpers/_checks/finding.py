"""What a check returns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Literal

from .._advice import Advice, Fix
from .._data.columns import Column
from .._formatting import listed

Topic = Literal["score", "task", "split", "columns", "search"]


@dataclass(frozen=True, repr=False)
class Finding:
    """Something to know before trusting a score.

    Attributes
    ----------
    code : str
        The kind of finding, such as ``"target-leak"``.
    columns : tuple
        The names of the columns concerned, or their positions in an array.
    message : str
        What was seen, the risk and the fix.
    topic : {"score", "task", "split", "columns", "search"}
        What it is about, which is also where a report shows it.
    is_serious : bool
        Whether it casts doubt on the score. The other findings are notes.
    """

    code: str
    columns: tuple[Hashable, ...]
    message: str
    topic: Topic = "score"

    @property
    def is_serious(self) -> bool:
        return self.topic == "score"

    def __repr__(self) -> str:
        return f"[{self.code}] {self.message}"


def serious_first(findings: list[Finding]) -> list[Finding]:
    """The serious findings, then the notes, each in the order given."""
    return sorted(findings, key=lambda finding: not finding.is_serious)


def finding(code: str, *parts: str | Fix | None, topic: Topic = "score") -> Finding:
    """A finding that is about no column: what was found, and then the fixes."""
    return Finding(code, (), Advice(*parts), topic)


def column_finding(
    code: str,
    columns: list[Column],
    found: str,
    *fixes: str | Fix | None,
    topic: Topic = "score",
) -> Iterator[Finding]:
    """One finding that names these columns, or none if there are none."""
    if columns:
        names = tuple(column.name for column in columns)
        yield Finding(code, names, Advice(f"{listed(names)}: {found}", *fixes), topic)
