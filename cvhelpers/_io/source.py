"""Get a file's bytes, and refuse what is too large or is no table."""

import os
import re
from pathlib import Path
from typing import IO

from .._advice import Fix, Refusal, in_python

Source = str | os.PathLike[str] | IO[bytes]

MOST_BYTES = 500_000_000
ZIP = b"PK\x03\x04"
_SAVE = "Save the table as CSV or xlsx."
_UNPACK = "Unpack it first."
# By their first bytes.
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": f"an old .xls workbook, or one with a password. {_SAVE}",
    b"%PDF-": f"a PDF. {_SAVE}",
    b"PAR1\x15": f"a Parquet file. {_SAVE}",
    b"SQLite format 3": f"an SQLite database. {_SAVE}",
    b"\x89PNG": f"a picture. {_SAVE}",
    b"\xff\xd8\xff": f"a picture. {_SAVE}",
    b"\x1f\x8b": f"a gzip (.gz) archive. {_UNPACK}",
    b"BZh91AY": f"a bzip2 archive. {_UNPACK}",
    b"\xfd7zXZ": f"an xz archive. {_UNPACK}",
    b"7z\xbc\xaf": f"a 7z archive. {_UNPACK}",
    b"Rar!\x1a": f"a RAR archive. {_UNPACK}",
}
_MARKUP = re.compile(rb"\s*(<(\?xml|!doctype|html|table)|\[?\s*\{\s*\")", re.IGNORECASE)
_ENCODINGS = (
    Fix("encoding", "cp1252", "For Western European languages"),
    Fix("encoding", "cp1251", "For Russian"),
    Fix("encoding", "cp932", "For Japanese"),
    Fix("encoding", "utf-16", "For Excel's Unicode text"),
    "Or save it as UTF-8 CSV or xlsx.",
)


def read_bytes(source: Source) -> bytes:
    """The whole file. Its size is checked first, wherever it can be known."""
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_bytes(file)
    if not hasattr(source, "read") or not isinstance(source.read(0), bytes):
        raise TypeError("Pass a path, or a file opened in binary mode ('rb').")
    size = MOST_BYTES + 1
    if source.seekable():
        start = source.tell()
        size = source.seek(0, os.SEEK_END) - start
        source.seek(start)
        refuse_size(size)
    content = source.read(size)
    refuse_size(len(content))
    for start_of_file, what in _OTHER_FORMATS.items():
        if content.startswith(start_of_file):
            raise ValueError(f"The file is {what}")
    return content


def refuse_size(n_bytes: int, what: str = "The file is") -> None:
    """Refuse a file past the limit."""
    if n_bytes > MOST_BYTES:
        raise Refusal(
            f"{what} over the limit of {MOST_BYTES // 10**6} MB. Save fewer rows or columns.",
            in_python("or read it with pandas"),
        )


def as_utf8(content: bytes, encoding: str) -> bytes:
    """The text in UTF-8, with no byte-order mark and one kind of line end."""
    try:
        content = content.decode(encoding).removeprefix("\ufeff").encode()
    except (UnicodeError, LookupError) as error:
        found = f"The file is not {encoding} text ({error})."
        raise Refusal(found, *_ENCODINGS) from None
    if b"\0" in content:  # The parser would end a cell there.
        found = f"The file is not {encoding} text: it holds zero bytes."
        raise Refusal(found, *_ENCODINGS)
    if _MARKUP.match(content):
        raise ValueError(f"The file is HTML, XML or JSON. {_SAVE}")
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return content
