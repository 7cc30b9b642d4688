"""Find the table among a file's rows: its header, its columns and where it ends."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from .._advice import Fix, Refusal
from .._formatting import counted
from .cells import is_datum, is_word
from .header import ONE_COLUMN, header_row, refuse_units
from .options import Options
from .row import Row

# The layout is judged from the first rows: this many, or fewer if they are wide.
_MOST_ROWS, _FEWEST_FULL_ROWS, _MOST_CELLS = 200, 4, 2000
_MOST_LINES_OF_NOTES, _MOST_LINES_TO_SKIP = 5, 100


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
        raise Refusal(f"Line {header + 1} is blank, skipped or absent.", Fix("header"))
    if not first:
        raise ValueError("The file is empty.")
    if header is None:
        return Layout([""] * len(first[0].cells), 0, first)
    if allows_row_names and _has_row_names(first, is_header_given=header != "infer"):
        first[0].cells.insert(0, "")
    top = header_row(first) if header == "infer" else 0
    (line, cells, _), *below = first[top:]
    if not below:
        raise ValueError("The file has column names but no rows.")
    names = _numbered(cells)
    refuse_units(first[top], names, below, options)
    if header == "infer" and names != cells:
        repeated = next(c for c, name in zip(cells, names, strict=True) if c != name)
        raise Refusal(
            f"Two columns are named {repeated!r} on line {line}. Rename one in the file.",
            Fix("header", line - 1, "To number them instead"),
            None if top else Fix("header", None, "If that line holds no names"),
        )
    return Layout(names, line, below, has_title=top > 0)


def _numbered(names: list[str]) -> list[str]:
    """Tell repeated names apart, as pandas does: x, x.1, x.2."""
    taken, counts, numbered = set(names), Counter[str](), []
    for name in names:
        new = name
        while name and counts[name] and new in taken:
            new = f"{name}.{counts[name]}"
            counts[name] += new in taken
        counts[name] += 1
        taken.add(new)
        numbered.append(new)
    return numbered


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
            raise Refusal(
                f"Line {row.line} has {counted(len(row.cells), 'cell')}, but the "
                f"{'header' if layout.header_line else 'first row'} has {width}. Correct "
                "it in the file.",
                _way_round(row, kept, is_ragged, layout, options),
                ONE_COLUMN if width == 1 else None,
            )
        yield row
    if row is None:
        raise Refusal("No rows are left above the footer.", Fix("skipfooter"))


def _way_round(
    row: Row,
    below: Iterable[Row],
    is_ragged: Callable[[Row], bool],
    layout: Layout,
    options: Options,
) -> Fix | None:
    """Drop titles and notes, all at once. A row that may hold data is never dropped."""
    titles = [above.line for above in takewhile(_is_note, layout.first_rows)]
    if titles and not layout.header_line:
        return options.skipping(*titles, when="If the first lines are a title")
    ragged, n_rows = [row], 1
    for later in below:
        n_rows += 1
        if is_ragged(later) and len(ragged) <= _MOST_LINES_TO_SKIP:
            ragged.append(later)
    if n_rows == len(ragged) <= _MOST_LINES_OF_NOTES and is_word(row.cells[0].strip()):
        return Fix("skipfooter", n_rows + options.skipfooter, "If it is a note")
    if len(ragged) <= _MOST_LINES_TO_SKIP and all(map(_is_note, ragged)):
        lines = (note.line for note in ragged)
        return options.skipping(*lines, when="If such lines are notes")
    is_first = row.line == layout.first_rows[0].line
    return Fix("sep", when="If the cells were cut wrongly") if is_first else None


def _is_note(row: Row) -> bool:
    return is_word(row.cells[0].strip()) and not "".join(row.cells[1:]).strip()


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
