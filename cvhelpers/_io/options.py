"""The arguments of `read_table`, checked before the file is opened."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from numbers import Integral

import pandas as pd

from .._advice import Fix, Refusal
from .._formatting import listed

MissingValues = Iterable[object] | float | None
Types = type | str | dict[str, type | str] | None
RUNS_OF_SPACES = r"\s+"


@dataclass(frozen=True)
class Options:
    """What the user said about the file."""

    sep: str | None
    decimal: str | None
    quotechar: str | None
    header: int | str | None
    skiprows: Collection[int]
    skipfooter: int
    na_values: MissingValues
    dtype: Types
    dayfirst: bool | None

    def __post_init__(self) -> None:
        sep, header = self.sep, self.header
        is_character = isinstance(sep, str) and len(sep) == 1 and sep not in '"\r\n'
        checks = {
            "sep": (
                is_character or sep in (None, RUNS_OF_SPACES),
                f"one character, or {RUNS_OF_SPACES!r} for runs of spaces",
            ),
            "decimal": (self.decimal in (None, ".", ","), "'.' or ','"),
            "quotechar": (self.quotechar in ("infer", '"', None), """'"' or None"""),
            "header": (
                header in (None, "infer") or _is_count(header),
                "a line, counted from 0, or None",
            ),
            "skiprows": (
                isinstance(self.skiprows, Collection)
                and all(map(_is_count, self.skiprows)),
                "a list of lines, counted from 0",
            ),
            "skipfooter": (_is_count(self.skipfooter), "a number of rows"),
        }
        for name, (is_valid, wanted) in checks.items():
            if not is_valid:
                raise ValueError(f"{name}={getattr(self, name)!r}: give {wanted}.")
        for kind in (
            self.dtype.values() if isinstance(self.dtype, dict) else [self.dtype]
        ):
            try:
                pd.api.types.pandas_dtype(kind)
            except TypeError:
                raise ValueError(
                    f"dtype holds {kind!r}: give a type, such as str."
                ) from None

    @property
    def names_any_column(self) -> bool:
        """Whether an option is given column by column."""
        return isinstance(self.dtype, dict) or isinstance(self.na_values, dict)

    def skipping(self, *lines: int, when: str) -> Fix:
        """Drop these lines too."""
        return Fix("skiprows", sorted([*self.skiprows, *(n - 1 for n in lines)]), when)

    def keeping(self, *names: str, when: str = "To keep the column as text") -> Fix:
        """Keep these columns as text too."""
        given = self.dtype if isinstance(self.dtype, dict) else {}
        types = {name: getattr(kind, "__name__", kind) for name, kind in given.items()}
        return Fix("dtype", types | dict.fromkeys(names, "str"), when)

    def as_missing(self, name: str, words: list[str]) -> Fix | None:
        """Take these words for missing too, unless one of them may hold a value."""
        if any(map(str.isdigit, "".join(words))):
            return None
        marks = [*self.missing_in(name), *words]
        given = self.na_values
        value = given | {name: marks} if isinstance(given, dict) else marks
        return Fix("na_values", value, "If that means 'missing'")

    def check_names(self, names: list[str]) -> None:
        """Refuse an option that names a column which the file lacks."""
        for option, given in {"dtype": self.dtype, "na_values": self.na_values}.items():
            if isinstance(given, dict) and (unknown := [*given.keys() - names]):
                raise Refusal(
                    f"There is no column {unknown[0]!r}, only {listed(names, 50)}.",
                    Fix(option),
                )

    def type_of(self, name: str) -> type | str | None:
        """The type that was imposed on a column, if any."""
        return self.dtype.get(name) if isinstance(self.dtype, dict) else self.dtype

    def is_text(self, name: str) -> bool:
        """Whether a column is to be kept as it is written."""
        wanted = self.type_of(name)
        return wanted is not None and pd.api.types.pandas_dtype(wanted).kind in "OU"

    def missing_in(self, name: str) -> list[object]:
        """The user's own marks for "missing" in a column."""
        given = self.na_values
        values = given.get(name) if isinstance(given, dict) else given
        if values is None:
            return []
        if isinstance(values, Iterable) and not isinstance(values, str):
            return list(values)
        return [values]


def _is_count(value: object) -> bool:
    return (
        isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 0
    )
