"""Cut the rows of data out of a text file, so that a fast parser can trust them."""

import io
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from .layout import Layout, find_layout, table_rows
from .options import RUNS_OF_SPACES, Options
from .separator import find_separator, with_tabs
from .text import Text, long_cells, rows_of


@dataclass(frozen=True)
class Body:
    """Rows of data, with no title, blank row or footer."""

    layout: Layout
    text: Text  # with a made-up header, from which pandas learns the width
    width: int  # the columns beyond this are empty and have no name
    lines: Sequence[int]  # where each row stood in the file, counted from 1


def find_body(content: bytes, options: Options) -> Body:
    """The rows below the header, each checked against it."""
    with long_cells():
        text = _with_separator(content, options)
        rows = rows_of(text, trusts_quotes=options.quotechar != "infer")
        # Between commas, a cell too many is more likely half of a number such as 1,5.
        layout = find_layout(rows, options, allows_row_names=text.sep != ",")
        return _all_at_once(text, layout, options) or _row_by_row(text, layout, options)


def _with_separator(content: bytes, options: Options) -> Text:
    quotechar = None if options.quotechar is None else '"'
    sep = options.sep or find_separator(content, quotechar)
    if sep == RUNS_OF_SPACES:
        return Text(with_tabs(content), "\t", quotechar)
    if not sep.isascii():  # The C parser takes a separator of one byte.
        return Text(content.replace(sep.encode(), b"\x1f"), "\x1f", quotechar)
    return Text(content, sep, quotechar)


def _all_at_once(text: Text, layout: Layout, options: Options) -> Body | None:
    """The common case at speed: every line below the header is one row."""
    start, width = layout.first_rows[0].line, len(layout.names)
    if options.skipfooter or any(line >= start for line in options.skiprows):
        return None
    below = _with_header(text, width, _from_line(text.content, start))
    n_lines = _count_if_regular(below, width)
    return (
        Body(layout, below, width, range(start, start + n_lines - 1))
        if n_lines
        else None
    )


def _with_header(text: Text, width: int, rows: memoryview) -> Text:
    header = text.sep.join(f"h{position}" for position in range(width)).encode()
    return Text(b"\n".join([header, rows, b""]), text.sep, text.quotechar)


def _from_line(content: bytes, line: int) -> memoryview:
    """From a line on, without the last line ends."""
    start, end = 0, len(content)
    for _ in range(line - 1):
        start = content.index(b"\n", start) + 1
    while content[end - 1 : end] == b"\n":
        end -= 1
    return memoryview(content)[start:end]


def _count_if_regular(text: Text, width: int) -> int:
    """The number of lines, if each is plainly one filled row of this width; else 0."""
    content, sep = text.content, text.sep.encode()
    kept = sep + b"\n" + (text.quotechar or "").encode()
    skeleton = content.translate(None, bytes(set(range(256)) - set(kept)))
    if n_quotes := skeleton.count(b'"'):
        n_opening = content.count(sep + b'"') + content.count(b'\n"')
        n_closing = content.count(b'"' + sep) + content.count(b'"\n')
        if not n_quotes == 2 * n_opening == 2 * n_closing:
            return 0
        skeleton = re.sub(rb'"[^"\n]*"', b"", skeleton.replace(b'""', b""))
    n_lines = skeleton.count(b"\n")
    # Only separators, empty quotes and spaces, non-breaking and wide ones too.
    blank = rb'\n(?:[%s"\s\x1c-\x1f]|\xc2\xa0|\xe3\x80\x80)*?\n' % re.escape(sep)
    is_regular = skeleton == (sep * (width - 1) + b"\n") * n_lines
    return n_lines if is_regular and not re.search(blank, content) else 0


def _row_by_row(text: Text, layout: Layout, options: Options) -> Body:
    is_kept = bytearray(text.content.count(b"\n") + 1)
    width = max((i + 1 for i, name in enumerate(layout.names) if name), default=1)
    lines = array("q")
    rows = rows_of(text, trusts_quotes=options.quotechar != "infer")
    for line, cells, n_lines in table_rows(rows, layout, options):
        lines.append(line)
        is_kept[line - 1 : line - 1 + n_lines] = b"\1" * n_lines
        while len(cells) > width and "".join(cells[width:]).strip():
            width += 1
    kept = io.BytesIO()
    kept.writelines(compress(io.BytesIO(text.content), is_kept))
    return Body(
        layout, _with_header(text, width, _from_line(kept.getvalue(), 1)), width, lines
    )
