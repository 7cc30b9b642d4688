"""Find what stands between the cells of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from .._advice import Fix, Refusal
from .._data.date_forms import DATE
from .._data.numbers import is_number
from .cells import is_datum, is_word
from .header import ONE_COLUMN
from .options import RUNS_OF_SPACES

# On a tie the first wins. The comma is last, as it also stands in numbers and in text.
_SEPARATORS = ";\t|,"
_MOST_LINES, _FEWEST_LINES, _MOST_BYTES = 200, 5, 5000
# A cell between any spaces, and one that may hold single spaces.
_WORD = re.compile(r'"[^"]*"(?![^ \t\n])|[^ \t\n]+')
_PHRASE = re.compile(r'"[^"]*"(?! ?[^ \t\n])|[^ \t\n]+(?: [^ \t\n]+)*')
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBER_AFTER_A_CLOCK = re.compile(r":\d\d \d")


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
    if _are_parted_by_spaces(lines, sep, fits.get(sep, 0)):
        return RUNS_OF_SPACES
    if len(lines) > 2 and "," not in lines[0] and sep == ",":
        _refuse_phrases_with_commas(lines)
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


def _n_alike(rows: Iterable[list[str]]) -> int:
    """How many lines lie in rows of the same number of cells, and more than one."""
    widths = Counter[int]()
    for cells in rows:
        if len(cells) > 1:
            widths[len(cells)] += 1 + "".join(cells).count("\n")
    return max(widths.values(), default=0)


def _spaced_cell(lines: list[str]) -> re.Pattern[str]:
    """Single spaces stay inside cells, as in "New York", unless they part the columns."""
    phrases = [cells for line in lines if len(cells := _PHRASE.findall(line)) > 1]
    has_names = phrases and not any(map(is_datum, phrases[0]))
    if has_names and _n_alike(phrases) == len(phrases) >= len(lines) / 2:
        return _PHRASE
    return max(_PHRASE, _WORD, key=lambda cell: _n_alike(map(cell.findall, lines)))


def _are_parted_by_spaces(lines: list[str], sep: str, n_cut_by_sep: int) -> bool:
    rows = lines[len(lines) // 2 :]  # below any title, which can hold any character
    is_sep_in_rows = any(sep in _DECIMAL_COMMA.sub("", row) for row in rows)
    if is_sep_in_rows and (sep == "\t" or all(f"{sep}  " in row for row in rows)):
        return False
    has_runs = _n_alike(map(_PHRASE.findall, rows)) > len(rows) / 2
    if is_sep_in_rows and not has_runs:
        return False
    if _n_alike(map(_spaced_cell(lines).findall, lines)) <= n_cut_by_sep:
        return False
    return (
        _are_runs_between_cells(lines, rows)
        if has_runs
        else _are_words_cells(lines, rows)
    )


def _are_runs_between_cells(lines: list[str], rows: list[str]) -> bool:
    """Some people type two spaces after a full stop, in one column of sentences."""
    cells = [list(_PHRASE.finditer(row)) for row in rows]
    if len(_PHRASE.findall(lines[0])) > 1 or any(
        is_datum(c[0]) for row in cells for c in row
    ):
        return True
    starts, ends = zip(*(row[-1].span() for row in cells), strict=True)
    return len(set(starts)) == 1 or len(set(ends)) == 1


def _are_words_cells(lines: list[str], rows: list[str]) -> bool:
    """Whether single spaces part columns, and not the words of one column."""
    words = [_WORD.findall(row) for row in rows]
    if _n_alike(words) < len(rows) or all(map(_is_one_date, rows)):
        return False
    if all(row.startswith('"') for row in rows):
        return True
    top = next(line for line in lines if len(_WORD.findall(line)) == len(words[0]))
    has_names = not any(map(is_datum, _WORD.findall(top)))
    columns = list(zip(*words, strict=True))
    n_of_data = sum(not any(map(is_word, column)) for column in columns)
    are_numbers = all(is_number(row.strip()) for row in rows)
    if n_of_data > 1 and not are_numbers:
        return has_names or top is lines[0]
    # A word that never changes is a unit or a prefix, as in "70 kg" and "Sample 1".
    words_vary = any(len(set(c)) > 1 and any(map(is_word, c)) for c in columns)
    if has_names and (are_numbers or (n_of_data and words_vary)):
        raise Refusal(
            f"{rows[0].strip()!r} could be one cell or several.",
            Fix("sep", RUNS_OF_SPACES, "If spaces part the columns"),
            ONE_COLUMN,
        )
    return False


def _is_one_date(row: str) -> bool:
    return bool(DATE.fullmatch(row.strip())) and not _NUMBER_AFTER_A_CLOCK.search(row)


def _refuse_phrases_with_commas(lines: list[str]) -> None:
    """One name above lines such as "Lee, Jo" could also be a title above two columns."""
    cells = (cell.strip() for line in lines[1:] for cell in line.split(","))
    if all(", " in line and '"' not in line for line in lines[1:]) and not any(
        map(is_datum, cells)
    ):
        raise Refusal(
            f"{lines[1].strip()!r} could be one cell or several.",
            Fix("sep", ",", "If commas part the columns"),
            ONE_COLUMN,
        )
