"""The largest file that the form takes on this server."""

import os
import zipfile
from pathlib import Path

from ..._io.source import MOST_BYTES

# A run on two-digit numbers takes 26 times the file's size. Jupyter needs room too.
_MEMORY_PER_BYTE = 40


def most_bytes() -> int:
    """JupyterHub, on which Binder runs, gives its limit on memory in ``MEM_LIMIT``."""
    memory = os.environ.get("MEM_LIMIT", "")
    if not memory.isdecimal():
        return MOST_BYTES
    return min(MOST_BYTES, int(memory) // _MEMORY_PER_BYTE)


def refuse_size(n_bytes: int, what: str = "The file is") -> None:
    """Past its memory, a server stops the kernel and says nothing."""
    if n_bytes > (limit := most_bytes()):
        fix = "Save fewer rows or columns"
        if limit < MOST_BYTES:
            fix += ", or run the book on your own computer"
        raise ValueError(f"{what} over the limit of {limit // 10**6} MB here. {fix}.")


def refuse_large_file(path: Path) -> None:
    """A workbook is an archive, and counts at its unpacked size."""
    refuse_size(path.stat().st_size)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            n_bytes = sum(part.file_size for part in archive.infolist())
        refuse_size(n_bytes, "Unpacked, the file is")
