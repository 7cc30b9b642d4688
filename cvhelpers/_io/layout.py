"""Find the table among a file's rows: its header, its columns and where it ends."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from .._formatting import counted
from .cells import is_datum, is_word
from .header import ONE_COLUMN, header_row, refuse_units
from .options import Options
from .row import Row

# The layout is judged from the first rows: this many, or fewer if they are wide.
_MOST_ROWS, _FEWEST_FULL_ROWS, _MOST_CELLS = 200, 4, 2000
_MOST_LINES_OF_NOTES = 5


@dataclass(frozen=True)
class Layout:
    """Where the table starts, and what its columns are called."""

    names: list[str]  # empty where the file gives none
    header_line: int  # 0 if there is no header
    first_rows: list[Row]  # below the header, stripped
    has_title: bool = False


def find_layout(
    rows: Iterable[Row], options: Options, allows_row_names: bool = False
) -> Layout:
    """Read only as many rows as it takes."""
    header = options.header
    if not isinstance(header, str | None):
        rows = (row for row in rows if row.line > header)
    first = _first_rows(_wanted(rows, options))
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
    if allows_row_names and _has_row_names(first, is_header_given=header != "infer"):
        first[0].cells.insert(0, "")
    top = header_row(first) if header == "infer" else 0
    layout = Layout(
        first[top].cells, first[top].line, first[top + 1 :], has_title=top > 0
    )
    if not layout.first_rows:
        raise ValueError("The file has column names but no rows.")
    if repeated := [
        name for name, n in Counter(layout.names).items() if name and n > 1
    ]:
        raise ValueError(
            f"Two columns are named {repeated[0]!r} on line {layout.header_line}. Rename one "
            "in the file. If that line holds no names, pass header=None."
        )
    refuse_units(layout.names, layout.first_rows, options)
    return layout


def _has_row_names(rows: list[Row], is_header_given: bool) -> bool:
    """Whether, as R writes a table, the header has no cell at all for the first column."""
    names, *below = (row.cells for row in rows)
    if {len(cells) for cells in below} != {len(names) + 1} or not any(
        c[-1] for c in below
    ):
        return False
    is_header = (
        len(names) > 1 and all(map(is_word, names)) and any(map(is_datum, below[0]))
    )
    return is_header_given or is_header


def _first_rows(rows: Iterable[Row]) -> list[Row]:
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

    def is_ragged(row: Row) -> bool:
        n_cells = len(row.cells)
        return n_cells < n_named or (
            n_cells > width and any(map(str.strip, row.cells[width:]))
        )

    row = None
    for row in kept:
        if is_ragged(row):
            rest = list(islice(kept, _MOST_LINES_OF_NOTES))
            fix = f"{options.skipping(row.line)} to drop it"
            if row.line == layout.first_rows[0].line or width == 1:
                fix += ", or another sep= or header="
            elif len(rest) < _MOST_LINES_OF_NOTES and all(map(is_ragged, rest)):
                fix = f"skipfooter={1 + len(rest) + options.skipfooter} if it is a note"
            raise ValueError(
                f"Line {row.line} has {counted(len(row.cells), 'cell')}, but the header has "
                f"{width}. Fix that line, or pass {fix}."
                + (f" {ONE_COLUMN}" if width == 1 else "")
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
