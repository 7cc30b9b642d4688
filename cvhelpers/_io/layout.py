"""Find the table among a file's rows: its header, its columns and where it ends."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

from .._formatting import counted
from .cells import is_datum, is_missing, is_word
from .options import Options

# The layout is judged from the first rows: this many, or fewer if they are wide.
_MOST_ROWS, _FEWEST_FULL_ROWS, _MOST_CELLS = 200, 4, 2000
_MOST_DATA_IN_A_TITLE = 2
_MOST_LINES_OF_NOTES = 5
ONE_COLUMN = (
    "If the file has one column, pass a separator that is not in it, such as sep='|'."
)


class Row(NamedTuple):
    """One row of a file."""

    line: int  # where it starts, counted from 1
    cells: list[str]
    n_lines: int = 1


@dataclass(frozen=True)
class Layout:
    """Where the table starts, and what its columns are called."""

    names: list[str]  # empty where the file gives none
    header_line: int  # 0 if there is no header
    first_rows: list[Row]  # below the header, stripped


def find_layout(rows: Iterable[Row], options: Options) -> Layout:
    """Read only as many rows as it takes."""
    header = options.header
    if not isinstance(header, str | None):
        rows = (row for row in rows if row.line > header)
    first = first_rows(_wanted(rows, options))
    if not isinstance(header, str | None) and (
        not first or first[0].line != header + 1
    ):
        raise ValueError(
            f"header={header}, but line {header + 1} is blank, skipped or absent."
        )
    if not first:
        raise ValueError("The file is empty.")
    if header is None:
        return Layout([""] * len(first[0].cells), 0, first)
    top = _header_row(first) if header == "infer" else 0
    layout = Layout(first[top].cells, first[top].line, first[top + 1 :])
    if not layout.first_rows:
        raise ValueError("The file has column names but no rows.")
    if repeated := [
        name for name, n in Counter(layout.names).items() if name and n > 1
    ]:
        raise ValueError(
            f"Two columns are named {repeated[0]!r} on line {layout.header_line}. Rename one "
            "in the file. If that line holds no names, pass header=None."
        )
    _refuse_units(layout, options)
    return layout


def first_rows(rows: Iterable[Row]) -> list[Row]:
    """The first few rows, stripped."""
    first, widths, n_cells = [], Counter[int](), 0
    for line, cells, _ in rows:
        first.append(Row(line, [cell.strip() for cell in cells]))
        widths[len(cells)] += 1
        n_cells += len(cells)
        is_enough = n_cells > _MOST_CELLS and widths[max(widths)] >= _FEWEST_FULL_ROWS
        if is_enough or len(first) == _MOST_ROWS:
            break
    return first


def table_rows(rows: Iterable[Row], layout: Layout, options: Options) -> Iterator[Row]:
    """The rows of data. Each has a cell for every name, and nothing beyond the header."""
    width = len(layout.names)
    n_named = max((i + 1 for i, name in enumerate(layout.names) if name), default=width)
    below = (row for row in _wanted(rows, options) if row.line > layout.header_line)
    kept = _without_last(below, options.skipfooter)
    row = None
    for row in kept:
        n_cells = len(row.cells)
        if n_cells < n_named or (
            n_cells > width and "".join(row.cells[width:]).strip()
        ):
            n_left = 1 + len(list(islice(kept, _MOST_LINES_OF_NOTES)))
            fix = f"skiprows=[{row.line - 1}] to drop it, or another sep= or header="
            if n_left <= _MOST_LINES_OF_NOTES:
                fix = f"skipfooter={n_left + options.skipfooter} if it is a note"
            raise ValueError(
                f"Line {row.line} has {counted(n_cells, 'cell')}, but the header has "
                f"{width}. Fix that line, or pass {fix}."
            )
        yield row
    if row is None:
        raise ValueError(f"skipfooter={options.skipfooter} leaves no rows.")


def _wanted(rows: Iterable[Row], options: Options) -> Iterator[Row]:
    """Only a row with nothing in it is blank. One of marks such as "-" is a row."""
    skipped = {line + 1 for line in options.skiprows}
    return (
        row
        for row in rows
        if row.line not in skipped and any(map(str.strip, row.cells))
    )


def _without_last(rows: Iterable[Row], count: int) -> Iterator[Row]:
    waiting: deque[Row] = deque()
    for row in rows:
        waiting.append(row)
        if len(waiting) > count:
            yield waiting.popleft()


def _header_row(rows: list[Row]) -> int:
    """Skip the titles: lines with clearly fewer cells than the rows below them."""
    filled = [[i for i, cell in enumerate(row.cells) if cell] for row in rows]
    n_filled = _commonest(map(len, filled))
    n_cells = _commonest(len(row.cells) for row in rows)
    several = [row for row, places in zip(rows, filled, strict=True) if len(places) > 1]
    if len(several) > 1 and not any(map(is_datum, several[0].cells)):
        n_filled = max(n_filled, 2)  # The second column may be mostly empty.
    first, last = min(map(min, filled)), _commonest(map(max, filled))

    def is_header(position: int) -> bool:
        places = filled[position]
        if len(rows[position].cells) < min(n_cells, n_filled):
            return False
        # One name may be lacking, over a column of row numbers.
        if len(places) >= max(n_filled - 1, min(n_filled, 2)):
            return True
        # So may several on the left, where a title would stand.
        is_on_the_right = places[0] > first and places == [*range(places[0], last + 1)]
        return is_on_the_right and not _names_data(rows[position + 1 : position + 3])

    top = next(filter(is_header, range(len(rows))), 0)
    if _looks_like_data(rows, top):
        raise ValueError(
            f"Line {rows[top].line} looks like data, not column names. Pass header=None if "
            "there are no names, or else their line, counted from 0 "
            f"(header={rows[top].line - 1} for this one).{_if_one_column(rows, top)}"
        )
    return top


def _commonest(values: Iterable[int]) -> int:
    """On a tie, the one that occurs last: titles come first."""
    return Counter([*values][::-1]).most_common(1)[0][0]


def _names_data(rows: list[Row]) -> bool:
    """Whether the first of two rows has a word above a number or a date."""
    if len(rows) < 2:
        return False
    pairs = zip(rows[0].cells, rows[1].cells, strict=False)
    return any(is_datum(below) and is_word(above) for above, below in pairs)


def _looks_like_data(rows: list[Row], top: int) -> bool:
    n_data = [sum(map(is_datum, row.cells)) for row in rows[: top + 1]]
    if max(n_data[:top], default=0) > _MOST_DATA_IN_A_TITLE:
        return True
    names, below = rows[top].cells, [row.cells for row in rows[top + 1 :]]
    if n_data[top]:  # Years can be names, beside a word that names other numbers.
        is_among_names = _names_data(rows[top : top + 2])
        return not is_among_names or n_data[top] >= sum(map(is_datum, below[0]))
    if any(_names_data([rows[top], row]) for row in rows[top + 1 :]):
        return False
    # With no word above them, a mark such as NA is a missing one of the numbers below.
    return any(
        name and is_missing(name) and is_datum(cell)
        for cells in below
        for name, cell in zip(names, cells, strict=False)
    )


def _if_one_column(rows: list[Row], top: int) -> str:
    """Advice for what may be one name above cells that hold a comma, such as 1,5."""
    above = rows[top - 1]
    if top and len(above.cells) == 1 and len(rows[top].cells) == 2:
        return f" {ONE_COLUMN}"
    return ""


def _refuse_units(layout: Layout, options: Options) -> None:
    """Refuse a first row of words above columns that otherwise hold numbers or dates."""
    (line, cells, _), *below = layout.first_rows
    if len(cells) < 2 or any(map(is_datum, cells)):
        return
    columns = zip_longest(*(row.cells for row in below), fillvalue="")
    found = [
        (name, cell, n_data)
        for name, cell, column in zip(layout.names, cells, columns, strict=False)
        if (n_data := _n_data_below_unit(cell, column))
        and not options.is_text(name)
        and cell not in options.missing_in(name)
    ]
    if sum(n_data for *_, n_data in found) >= 2:
        name, cell, _ = found[0]
        raise ValueError(
            f"Line {line} looks like units or more names: it has {cell!r} above the values "
            f"of {name!r}. Pass skiprows=[{line - 1}] to drop that line, or "
            f"header={line - 1} to take the names from it. If it is data, pass "
            f"na_values={[cell]} or dtype={{{name!r}: str}}."
        )


def _n_data_below_unit(cell: str, column: tuple[str, ...]) -> int:
    # A unit may hold a digit, as m2 does. With more, it is a code like those below it.
    if not is_word(cell) or re.search(r"\d{3}", cell) or any(map(is_word, column)):
        return 0
    return sum(map(is_datum, column))
