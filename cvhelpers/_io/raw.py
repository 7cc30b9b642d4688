"""A table that is cut into columns, before each one has its type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from .layout import Layout


@dataclass(frozen=True)
class RawTable:
    """The columns of a text file or a workbook, by position."""

    layout: Layout
    # Texts, or numbers or booleans where every cell was plainly one.
    columns: list[np.ndarray]
    lines: Sequence[int]  # of each row, counted from 1
    # Gives some first cells, as written, of the columns that are numbers already.
    first_texts: Callable[[], list[np.ndarray]] = list
    # A workbook's columns again, with stored numbers spelt so that no mark is in doubt.
    unambiguous: dict[int, np.ndarray] = field(default_factory=dict)
    sep: str | None = None  # None for a workbook

    def first_line(self, is_chosen: np.ndarray) -> int:
        """The line of the first of the chosen rows."""
        return self.lines[int(np.argmax(is_chosen))]

    def lines_of_names(self) -> list[int]:
        """The lines that repeat the header."""
        pairs = zip(self.layout.names, self.columns, strict=False)
        is_header = np.all([cells == name for name, cells in pairs if name], axis=0)
        return [self.lines[row] for row in np.flatnonzero(is_header).tolist()]
