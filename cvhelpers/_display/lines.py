"""The kinds of thing that a report is made of."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from .._checks.finding import Finding


@dataclass(frozen=True)
class Answer:
    """The one sentence that a reader must not miss."""

    text: str


@dataclass(frozen=True)
class Fact:
    """A line that starts with its name."""

    name: str
    text: str


@dataclass(frozen=True)
class Table:
    """Rows of text under a caption."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    # The (row, column) of cells that stand out.
    marked: Collection[tuple[int, int]] = ()


@dataclass(frozen=True)
class Picture:
    """A plot under a caption. Text leaves it out."""

    caption: str
    plot: Callable[..., object]  # takes ``ax``
    inches: tuple[float, float] = (5.2, 2.4)


Line = Answer | Fact | Table | Picture | Finding | str


@dataclass(frozen=True)
class Section:
    """Lines under a heading."""

    heading: str
    lines: list[Line]
