"""Find what stands between the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sized
from itertools import islice

from .cells import is_datum, is_word
from .layout import ONE_COLUMN
from .options import RUNS_OF_SPACES

# On a tie the first wins. The comma is last, as it also stands in numbers and in text.
_SEPARATORS = ";\t|,"
_MOST_LINES, _FEWEST_LINES, _MOST_BYTES = 200, 5, 5000
# A cell between any spaces, and one that may hold single spaces.
_WORD = re.compile(r'"[^"]*"(?![^ \t\n])|[^ \t\n]+')
_PHRASE = re.compile(r'"[^"]*"(?![^ \t\n])|[^ \t\n]+(?: [^ \t\n]+)*')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NAME_WITH_A_COMMA = re.compile(r'[^,"\d]+, [^,"\d]+')


def find_separator(content: bytes, quotechar: str | None) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    lines = _first_lines(content)
    fits = {
        sep: _n_alike(
            csv.reader(lines, delimiter=sep, quotechar=quotechar, skipinitialspace=True)
        )
        for sep in _SEPARATORS
        if any(sep in line for line in lines)
    }
    sep = max(fits, key=fits.__getitem__, default=_SEPARATORS[0])
    # Titles stand in the first lines, and can hold any character.
    rows = lines[len(lines) // 2 :]
    is_in_rows = any(sep in _DECIMAL_COMMA.sub("", row) for row in rows)
    has_runs = sep != "\t" and _n_alike(map(_PHRASE.findall, rows)) > len(rows) / 2
    if has_runs or not is_in_rows:
        n_cut_by_spaces = _n_alike(map(_spaced_cell(lines).findall, lines))
        if n_cut_by_spaces > fits.get(sep, 0) and (
            has_runs or _are_words_cells(lines, rows)
        ):
            return RUNS_OF_SPACES
    if len(lines) > 2 and "," not in lines[0] and sep == ",":
        _refuse_names_with_commas(lines)
    return sep


def with_tabs(content: bytes) -> bytes:
    """The same table, with one tab for each run of spaces between its cells."""
    cell, tabbed = _spaced_cell(_first_lines(content)), io.BytesIO()
    for line in io.BytesIO(content):
        tabbed.write("\t".join(cell.findall(line.decode())).encode() + b"\n")
    return tabbed.getvalue()


def _first_lines(content: bytes) -> list[str]:
    lines, n_bytes = [], 0
    for line in islice(filter(bytes.strip, io.BytesIO(content)), _MOST_LINES):
        lines.append(line.decode())
        n_bytes += len(line)
        if n_bytes > max(_MOST_BYTES, _FEWEST_LINES * len(line)):
            break
    return lines


def _n_alike(rows: Iterable[Sized]) -> int:
    """How many of the rows have the same number of cells, and more than one."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.values(), default=0)


def _spaced_cell(lines: list[str]) -> re.Pattern[str]:
    """Single spaces stay inside cells, as in "New York", unless they part the columns."""
    phrases = [cells for line in lines if len(cells := _PHRASE.findall(line)) > 1]
    has_names = phrases and not any(map(is_datum, phrases[0]))
    if has_names and _n_alike(phrases) == len(phrases) >= len(lines) / 2:
        return _PHRASE
    return max(_PHRASE, _WORD, key=lambda cell: _n_alike(map(cell.findall, lines)))


def _are_words_cells(lines: list[str], rows: list[str]) -> bool:
    """Whether single spaces part columns, and not the words of one column."""
    words = [_WORD.findall(row) for row in rows]
    if _n_alike(words) < len(rows):
        return False
    are_quoted = all('" "' in row for row in rows)
    has_numbers = any(
        not any(map(is_word, column)) for column in zip(*words, strict=True)
    )
    top = next(line for line in lines if len(_WORD.findall(line)) == len(words[0]))
    has_names = not any(map(is_datum, _WORD.findall(top)))
    if not all(is_datum(row.strip()) for row in rows):
        return (are_quoted or has_numbers) and (has_names or top is lines[0])
    if has_names:
        raise ValueError(
            f"{rows[0].strip()!r} could be one cell or several. If spaces part the columns, "
            f"pass sep={RUNS_OF_SPACES!r}. {ONE_COLUMN}"
        )
    return False


def _refuse_names_with_commas(lines: list[str]) -> None:
    if all(map(_NAME_WITH_A_COMMA.fullmatch, lines[1:])):
        raise ValueError(
            f"{lines[1].strip()!r} could be one cell or two. If commas part the columns, "
            f"pass sep=','. {ONE_COLUMN}"
        )
