"""Users' values as plain data."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .._native import plain_line


def plain(value: Any, other: Callable[[object], object]) -> object:
    """Numbers, flags, text and lists, from those or from arrays such as NumPy's. `other` converts all else."""
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(f"a world cannot be given the number {value}")
    if isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [plain(item, other) for item in value]
    return plain(value.tolist(), other) if hasattr(type(value), "tolist") else other(value)


def seconds(value: Any, what: str) -> float:
    """A time that a user gave as `what`."""
    if type(value) is float and 0 <= value < 1e12:
        return value
    if isinstance(value, bool) or not hasattr(type(value), "__float__") or not 0 <= value < 1e12:
        raise ValueError(f"{what} must be a number of seconds from 0, not {value!r}")
    return float(value)


def _simpler(value: Any) -> object:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterator):
        return list(value)
    raise TypeError("it is not plain data")


_encode = json.JSONEncoder(allow_nan=False, default=_simpler, separators=(",", ":")).encode


def line(message: Mapping[str, Any]) -> str:
    """A message of the game protocol. An error says which part of it cannot be sent."""
    try:
        return plain_line(message) or _encode(message)
    except (TypeError, ValueError):
        path, value = _culprit(message, ())
        if not path:
            raise
    raise ValueError(f"`{'.'.join(path)}` is {value!r:.80}; give finite numbers, flags, text, lists and dicts")


def _culprit(value: Any, path: tuple[str, ...]) -> tuple[tuple[str, ...], object]:
    parts = value.items() if isinstance(value, Mapping) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts if len(path) < 8 else ():
        try:
            _encode(part)
        except (TypeError, ValueError):
            return _culprit(part, (*path, str(key)))
    return path, value
