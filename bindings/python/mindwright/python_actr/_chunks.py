"""Chunks, and patterns over them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

from .. import _native
from ._faults import fault


class Chunk(dict[Any, Any]):
    """Slots by name, or by place where they have none: `Chunk('add 1 to:2')` is `{0: 'add', 1: '1', 'to': '2'}`.

    The parts of a memory keep their own figures for a chunk as its attributes.
    """

    activation: float
    record: bool | None = None
    _mismatch: float = 0.0

    def __init__(self, contents: object, bound: dict[str, Any] | None = None) -> None:
        _native.read_slots(self, contents, bound)

    @property
    def data(self) -> dict[Any, Any]:
        """The slots."""
        return self

    def __repr__(self) -> str:
        unnamed = 0
        while unnamed in self:
            unnamed += 1
        named = sorted((key for key in self if key not in range(unnamed)), key=str)
        return " ".join([*(str(self[place]) for place in range(unnamed)), *(f"{key}:{self[key]}" for key in named)])


blank = partial(dict.__new__, Chunk)


def slots_of(thing: object) -> dict[Any, Any]:
    """The slots of a chunk made from `thing`: for an object, its public numbers and text."""
    if isinstance(thing, Mapping):
        return dict(thing)
    if not hasattr(thing, "__dict__"):
        raise fault(f"cannot make a chunk from {thing!r}", "give text, a dict or an object; `clear()` empties a buffer")
    return {
        name: value
        for name, value in vars(thing).items()
        if not name.startswith("_") and isinstance(value, (str, int, float))
    }


class Pattern:
    """A pattern for one chunk or object. `bound` gives values to some of its variables."""

    def __init__(self, text: str, bound: dict[str, Any] | None = None) -> None:
        self._text, self._bound = text, dict(bound or {})
        self._tests = _native.SlotPattern([(0, text)])

    def match(self, thing: object) -> dict[str, Any] | None:
        """The variables if `thing` matches, and otherwise `None`."""
        return self._tests.apply([thing], self._bound)

    def __deepcopy__(self, memo: dict[int, Any]) -> Pattern:
        return self

    def __repr__(self) -> str:
        return f"<Pattern {self._text!r}>"
