"""`read_table` beside `read_csv`: time, growth and peak memory."""

import io
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import cvhelpers as cvh
from benchmarks import page
from benchmarks.timing import megabytes, race, ratio, seconds

# The peak of a fresh process, since tracemalloc does not see the parser's buffers.
_PEAK = """
import sys, cvhelpers
def kilobytes(name):
    return int(open("/proc/self/status").read().split(name)[1].split()[0])
before = kilobytes("VmRSS:")
cvhelpers.read_table(sys.argv[1])
print(1024 * (kilobytes("VmHWM:") - before))
"""


class Shape(NamedTuple):
    """A kind of file. It is also read at ten times its longer side."""

    label: str
    kinds: str  # of its columns, in turn
    n_rows: int
    n_columns: int
    is_messy: bool = False


_MIXED = "float cents count category gaps"
_MESSY = "money category gaps cents day"
SHAPES = [
    Shape("measurements", "float", 30_000, 14),
    Shape("two-digit numbers", "two-digit", 120_000, 18),
    Shape("three decimals", "thousandths", 40_000, 12),
    Shape("mixed", f"id {_MIXED} truth date", 60_000, 16),
    Shape("free text", "id phrase count", 60_000, 3),
    Shape("small, mixed", _MIXED, 700, 12),
    Shape("wide measurements", "cents", 150, 2500),
    Shape("wide two-digit numbers", "two-digit", 250, 2500),
    Shape("wide, mixed", _MIXED, 150, 2500),
    Shape("messy", _MESSY, 40_000, 10, is_messy=True),
    Shape("wide, messy", _MESSY, 150, 500, is_messy=True),
]


def column(kind: str, n: int, rng: np.random.Generator) -> np.ndarray | pd.Series:
    """Random values of one kind."""
    days = pd.Series(
        pd.Timestamp("2021") + pd.to_timedelta(rng.integers(1500, size=n), "D")
    )
    makers = {
        "float": lambda: rng.lognormal(size=n),
        "cents": lambda: rng.normal(0, 300, n).round(2),
        "thousandths": lambda: pd.Series(rng.uniform(2, 90, n)).map("{:.3f}".format),
        "count": lambda: rng.poisson(400, n),
        "two-digit": lambda: rng.integers(10, 100, n),
        "gaps": lambda: pd.Series(rng.integers(18, 90, n), dtype="Int64").mask(
            rng.random(n) < 0.1
        ),
        "category": lambda: rng.choice(["north", "south", "east", "far west"], n),
        "id": lambda: pd.Series(rng.permutation(n)).map("case-{}".format),
        "phrase": lambda: pd.Series(rng.permutation(n)).map(
            "Late again, by {} minutes".format
        ),
        "truth": lambda: rng.random(n) < 0.3,
        "date": lambda: days,
        "day": lambda: days.dt.strftime("%d.%m.%Y"),
        "money": lambda: pd.Series(rng.uniform(1, 9000, n)).map(
            lambda value: f"{value:_.2f} €".replace(".", ",").replace("_", " ")
        ),
    }
    return makers[kind]()


def write(shape: Shape) -> bytes:
    """A messy file has a title, semicolons, decimal commas, "?" and blank rows."""
    rng, kinds = np.random.default_rng(0), shape.kinds.split()
    table = pd.DataFrame(
        {
            f"x{i}": column(kinds[i % len(kinds)], shape.n_rows, rng)
            for i in range(shape.n_columns)
        }
    )
    if not shape.is_messy:
        return table.to_csv(index=False).encode()
    lines = table.to_csv(index=False, sep=";", decimal=",", na_rep="?").splitlines()
    lines[50::50] = [f"{line}\r\n;;" for line in lines[50::50]]
    return "\r\n".join(["Orders", "", *lines]).encode()


def measure(shape: Shape) -> tuple[int, float, float, int]:
    """The file's size, our time, pandas' time and our peak memory."""
    content = write(shape)
    options = {"sep": ";", "decimal": ",", "skiprows": 2, "na_values": "?"}
    theirs = partial(pd.read_csv, **options) if shape.is_messy else pd.read_csv
    times, (table, _) = race(
        lambda: cvh.read_table(io.BytesIO(content)), lambda: theirs(io.BytesIO(content))
    )
    assert table.shape == (shape.n_rows, shape.n_columns)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.csv")).write_bytes(content)
        peak = subprocess.check_output([sys.executable, "-c", _PEAK, path])
    return len(content), *times, int(peak)


def main() -> None:
    """Regenerate the table."""
    rows = []
    for shape in SHAPES:
        side = "n_columns" if shape.n_columns > shape.n_rows else "n_rows"
        _, ours, theirs, _ = measure(shape)
        size, large, theirs_large, peak = measure(
            shape._replace(**{side: 10 * getattr(shape, side)})
        )
        rows.append(
            [
                f"{shape.label}, {shape.n_rows:,} × {shape.n_columns:,}",
                seconds(ours),
                ratio(ours / theirs),
                megabytes(size),
                ratio(large / ours),
                ratio(large / theirs_large),
                ratio(peak / size),
            ]
        )
        print(*rows[-1], sep=" | ", flush=True)
    headers = [
        "File",
        "Time",
        "Over `read_csv`",
        "Tenfold file",
        "Growth",
        "Over `read_csv`",
        "Memory",
    ]
    page.publish("speed.md", "files", page.table(headers, rows))


if __name__ == "__main__":
    main()
