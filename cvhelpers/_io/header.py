"""Tell the header from the titles above it, and from the units and data below it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile, zip_longest

from .._advice import Fix, Refusal
from .._data.date_forms import DATE
from .._data.numbers import is_number
from .cells import is_datum, is_missing, is_word
from .options import Options
from .row import Row

ONE_COLUMN = Fix("sep", "|", "If the file has one column")
_MOST_DATA_IN_A_TITLE = 2
_MOST_ROWS_OF_UNITS = 6


def header_row(rows: list[Row]) -> int:
    """Its position. Titles are lines with clearly fewer cells than the rows below them."""
    top = _first_full_row(rows)
    line = rows[top].line
    if _looks_like_data(rows, top):
        could_be_one_column = (
            top and len(rows[top - 1].cells) == 1 and len(rows[top].cells) == 2
        )
        raise Refusal(
            f"Line {line} looks like data, not column names.",
            Fix("header", None, "If there are no names"),
            Fix("header", line - 1, "If these are the names"),
            Fix("header", when="If they are on another line") if top else None,
            ONE_COLUMN if could_be_one_column else None,
        )
    # Where all is text, a header with too few names looks just like a title.
    just_above = (row for i, row in enumerate(rows[:top]) if row.line + top - i == line)
    rival = next((row for row in just_above if len(_filled(row)) > 1), None)
    if rival and not _is_above_data(rows, top):
        raise Refusal(
            f"The column names could be on line {rival.line} or on line {line}.",
            *(Fix("header", n - 1, f"For line {n}") for n in (rival.line, line)),
        )
    return top


def _filled(row: Row) -> list[int]:
    return [position for position, cell in enumerate(row.cells) if cell]


def _first_full_row(rows: list[Row]) -> int:
    filled = [*map(_filled, rows)]
    n_filled = _commonest(map(len, filled))
    n_cells = _commonest(len(row.cells) for row in rows)
    several = [row for row, places in zip(rows, filled, strict=True) if len(places) > 1]
    if len(several) > 1 and not any(map(is_datum, several[0].cells)):
        n_filled = max(n_filled, 2)  # The second column may be mostly empty.
    first, last = min(map(min, filled)), _commonest(map(max, filled))
    complete = next(i for i, places in enumerate(filled) if len(places) >= n_filled)

    def is_header(position: int) -> bool:
        places = filled[position]
        if len(rows[position].cells) < min(n_cells, n_filled):
            return False
        if position == complete:
            return True
        # One name may be lacking, over a column of row numbers.
        if len(places) >= max(n_filled - 1, 2):
            return places[-1] >= last or not _is_note_above(rows, position, complete)
        # So may several on the left, where a title would stand.
        is_on_the_right = places[0] > first and places == [*range(places[0], last + 1)]
        return is_on_the_right and not _names_data(rows[position + 1 : position + 3])

    return next(filter(is_header, range(len(rows))), 0)


def _is_note_above(rows: list[Row], position: int, complete: int) -> bool:
    """Whether a short row is one like "Operator, Ann", above the real names."""
    is_set_apart = rows[complete].line - rows[position].line > complete - position
    has_names = not any(map(is_datum, rows[complete].cells))
    return has_names and (
        is_set_apart or not _names_data(rows[position : position + 2])
    )


def _commonest(values: Iterable[int]) -> int:
    """On a tie, the one that occurs last: titles come first."""
    return Counter([*values][::-1]).most_common(1)[0][0]


def _names_data(rows: list[Row]) -> bool:
    """Whether the first of two rows has a word above a number or a date."""
    if len(rows) < 2:
        return False
    pairs = zip(rows[0].cells, rows[1].cells, strict=False)
    return any(is_datum(below) and is_word(above) for above, below in pairs)


def _is_above_data(rows: list[Row], top: int) -> bool:
    return any(_names_data([rows[top], row]) for row in rows[top + 1 :])


def _looks_like_data(rows: list[Row], top: int) -> bool:
    n_data = [sum(map(is_datum, row.cells)) for row in rows[: top + 1]]
    if max(n_data[:top], default=0) > _MOST_DATA_IN_A_TITLE:
        return True
    names, below = rows[top].cells, [row.cells for row in rows[top + 1 :]]
    if below:
        n_data[top] -= sum(map(_names_numbers, names, below[0]))
    if n_data[top]:  # Years can be names, beside a word that names other numbers.
        is_among_names = _names_data(rows[top : top + 2])
        return not is_among_names or n_data[top] >= sum(map(is_datum, below[0]))
    if _is_above_data(rows, top):
        return False
    # With no word above them, a mark such as NA is a missing one of the numbers below.
    return any(
        name and is_missing(name) and is_datum(cell)
        for cells in below
        for name, cell in zip(names, cells, strict=False)
    )


def _names_numbers(cell: str, below: str) -> bool:
    """Whether a date, or a cell such as 2020 USD, stands above a plain number."""
    is_name = DATE.fullmatch(cell) or (is_number(cell) and re.search("[A-Z]{3}", cell))
    return bool(is_name and is_number(below) and not re.search("[A-Z]{3}", below))


def refuse_units(
    header: Row, names: list[str], rows: list[Row], options: Options
) -> None:
    """Refuse first rows of words, above columns that otherwise hold numbers or dates."""
    first = rows[: _MOST_ROWS_OF_UNITS + 1]
    suspects = list(takewhile(lambda row: not any(map(is_datum, row.cells)), first))
    if not suspects and not any(
        is_datum(cell) for cell in first[0].cells if cell != "1"
    ):
        suspects = first[:1]  # A quantity that has no unit may be given the unit 1.
    if len(names) < 2 or not 0 < len(suspects) <= _MOST_ROWS_OF_UNITS:
        return
    line, cells, _ = suspects[0]
    columns = zip_longest(*(row.cells for row in rows[len(suspects) :]), fillvalue="")
    units = {
        name: cell
        for name, cell, column in zip(names, cells, columns, strict=False)
        if _is_unit_of(cell, column)
        and not options.is_text(name)
        and cell not in options.missing_in(name)
    }
    # "Ann, absent" may be an ordinary row, or the real names below a title with a comma.
    n_texts = sum(not is_missing(cell) and cell[0] not in "([" for cell in cells)
    is_ordinary = len(units) == 1 and n_texts > 1 and options.header != "infer"
    if not units or is_ordinary:
        return
    name, cell = next(iter(units.items()))
    best = max(suspects, key=_n_names)
    lines = (row.line for row in suspects)
    fixes = [
        options.skipping(*lines, when=f"To use only the names on line {header.line}"),
        Fix("header", best.line - 1, f"To use the names on line {best.line}"),
    ]
    raise Refusal(
        f"Line {line} looks like units or more names: it has {cell!r} above the values "
        f"of {repr(name) if name else 'a column with no name'}.",
        *(fixes if _n_names(header) >= _n_names(best) else reversed(fixes)),
        options.as_missing(name, [cell]) if len(units) == 1 else None,
        options.keeping(*units, when="If it is data") if all(units) else None,
    )


def _n_names(row: Row) -> int:
    return len(set(row.cells) - {""})


def _is_unit_of(cell: str, column: tuple[str, ...]) -> bool:
    # A unit may hold digits, as mg/100g does. With more, it is a code like those below it.
    # A bound such as <1, or another number with a sign, is a value.
    if not is_word(cell) or re.search(r"\d{4}|^[^\w(\[/]+[\d.,]+$", cell):
        return False
    return not any(map(is_word, column)) and any(map(is_datum, column))
