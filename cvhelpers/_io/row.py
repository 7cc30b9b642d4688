"""One row of a file."""

from typing import NamedTuple


class Row(NamedTuple):
    """Its cells, and where it stands."""

    line: int  # where it starts, counted from 1
    cells: list[str]
    n_lines: int = 1
