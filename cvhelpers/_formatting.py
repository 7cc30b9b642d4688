"""Write numbers and names for people to read."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

_MOST_NAMES_LISTED = 8
_MOST_DECIMALS = 6


def plain(value: object) -> object:
    """A NumPy scalar as the Python value that it prints best as."""
    return value.item() if isinstance(value, np.generic) else value


def plain_params(params: Mapping[str, object]) -> dict[str, object]:
    """Parameters with `plain` values."""
    return {key: plain(value) for key, value in params.items()}


def format_alike(*numbers: float) -> list[str]:
    """Write numbers to the same decimal place, the first with three digits or more."""
    size = next((abs(n) for n in numbers if n and np.isfinite(n)), 1)
    decimals = 3 if 0.01 <= size <= 1 else max(0, 2 - int(np.floor(np.log10(size))))
    if decimals > _MOST_DECIMALS:
        return [f"{number:.2e}" for number in numbers]
    return [f"{number:z,.{decimals}f}" for number in numbers]


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as ``1 row`` or ``1,200 rows``."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Iterable[object], most: int = _MOST_NAMES_LISTED) -> str:
    """The first few names, quoted."""
    return joined([repr(plain(name)) for name in names], most)


def joined(phrases: list[str], most: int) -> str:
    """The first few phrases, and the number of the others."""
    more = f" and {len(phrases) - most:,} more" if len(phrases) > most else ""
    return ", ".join(phrases[:most]) + more


def describe_params(params: Mapping[str, object]) -> str:
    """Parameters as short text, such as ``C=10, gamma=0.1``."""
    pairs = zip(param_names(params), params.values(), strict=True)
    return ", ".join(f"{name}={format_param(value)}" for name, value in pairs)


def param_names(keys: Collection[str]) -> list[str]:
    """The short name of each key, or the keys in full if two would be alike."""
    names = [param_name(key) for key in keys]
    return names if len(set(names)) == len(names) else list(keys)


def param_name(key: str) -> str:
    """A grid's key without the names of the steps that lead to it."""
    return key.rpartition("__")[2]


def format_param(value: object) -> str:
    """A parameter's value on one line. A float keeps its point: 1.0 may not mean 1."""
    if isinstance(value, float):
        return repr(float(f"{value:.6g}"))
    return " ".join(str(value).split())
