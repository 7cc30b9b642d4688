"""Refuse totals and notes at the end of a table."""

import re
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from .._advice import Fix, Refusal
from .options import Options

_TOTAL = re.compile(
    r"(grand |sub)?totals?\b.{0,12}"
    r"|(итого|всего)\b.{0,12}"
    r"|(sum|average|mean|totale|totaal|totalt|summe|gesamt(summe|ergebnis)?|insgesamt|suma|razem|toplam"
    r"|сумма|среднее|общий итог|разом|合\s*計|総\s*計|小\s*計|計|平均|合计|总计|합계)[:：]?",
    re.IGNORECASE,
)
_NOTE = re.compile(r"[^\W\d][:：]|^[*※†(]|(\S+\s+){4}")
_LAST_ROWS, _ROWS_TO_COMPARE = 3, 100
_FEWEST_TERMS = 5


def refuse_labelled_totals(
    columns: dict[str, np.ndarray], lines: Sequence[int], options: Options
) -> None:
    """Refuse a row near the end that calls itself a total, unlike any row above it."""
    for name, cells in columns.items():
        if cells.dtype != object or options.type_of(name) is not None:
            continue
        for left in range(min(_LAST_ROWS, len(cells)), 0, -1):
            label = cells[-left]
            if (
                _TOTAL.fullmatch(label.strip())
                and np.count_nonzero(cells == label) == 1
            ):
                _refuse_footer("a totals row", name, cells, lines, left, options)


def refuse_notes(
    columns: dict[str, np.ndarray], lines: Sequence[int], options: Options
) -> None:
    """Refuse a last row like "Source: a survey", which a spreadsheet pads with empty cells."""
    (name, first), *others = columns.items()
    if not others or first.dtype != object or options.type_of(name) is not None:
        return
    n_notes = 0
    while n_notes < len(first) - 1 and _NOTE.search(first[-1 - n_notes]):
        last = (cells[-1 - n_notes] for _, cells in others)
        if any(
            cell.strip() if isinstance(cell, str) else not np.isnan(cell)
            for cell in last
        ):
            break
        n_notes += 1
    if n_notes and not any(map(_NOTE.search, first[:-n_notes][:_ROWS_TO_COMPARE])):
        _refuse_footer("a note", name, first, lines, n_notes, options)


def _refuse_footer(
    what: str,
    name: str,
    cells: np.ndarray,
    lines: Sequence[int],
    n_rows: int,
    options: Options,
) -> NoReturn:
    raise Refusal(
        f"Line {lines[-n_rows]} looks like {what} ({cells[-n_rows].strip()!r}).",
        Fix("skipfooter", n_rows + options.skipfooter, "To drop it"),
        options.keeping(name, when="If it is data"),
    )


def refuse_bare_totals(
    columns: dict[str, np.ndarray], lines: Sequence[int], options: Options
) -> None:
    """Refuse a last row that holds the sums of the rows above it."""
    numbers = {
        name: values
        for name, values in columns.items()
        if values.dtype.kind in "if" and np.isfinite(values[-1])
    }
    sums = [name for name, values in numbers.items() if _ends_in_its_sum(values)]
    if len(sums) > len(numbers) / 2 and all(
        options.type_of(name) is None for name in sums
    ):
        raise Refusal(
            f"Line {lines[-1]} holds the sums of the rows above it.",
            Fix("skipfooter", 1 + options.skipfooter, "To drop it"),
            Fix("move", ..., "If it is data", f"pass dtype={{{sums[0]!r}: float}}"),
        )


def _ends_in_its_sum(values: np.ndarray) -> bool:
    last, above = float(values[-1]), values[:-1]
    # Most columns fail on their first rows, at no cost.
    if any(abs(value) >= abs(last) for value in above[:_FEWEST_TERMS].tolist()):
        return False
    terms = above[np.abs(above) > 0]
    if len(terms) < _FEWEST_TERMS or np.abs(terms).max() >= abs(last):
        return False
    return bool(abs(terms.sum(dtype=float) - last) <= 1e-6 * abs(last))
