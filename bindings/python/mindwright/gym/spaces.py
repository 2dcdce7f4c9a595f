"""A space as named, typed fields: the attributes of a percept, or the arguments of an action."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from .._guest.names import unknown

Names: TypeAlias = "str | Sequence[Names] | Mapping[str, Names] | None"
"""One name for the whole, a list with names for each part, or a dict: by key, or from a name to a `Discrete`'s words."""

Fields: TypeAlias = dict[str, Any]

_MOST_WORDS = 10_000
"""A larger `Discrete` action is a number."""


class Codec(ABC):
    """`fields` gives each name's type, as a world declares it."""

    fields: Fields

    @abstractmethod
    def write(self, value: Any) -> Fields:
        """A value of the space, as plain data by name."""

    @abstractmethod
    def read(self, given: Any) -> Any:
        """The value that `given[name]` has the fields of."""


class _Plain(Codec):
    def __init__(self, name: str, holds: Any, write: Callable[[Any], Any], read: Callable[[Any], Any]) -> None:
        self.fields, self._name, self._write, self._read = {name: holds}, name, write, read

    def write(self, value: Any) -> Fields:
        return {self._name: self._write(value)}

    def read(self, given: Any) -> Any:
        return self._read(given[self._name])


class _Parts(Codec):
    def __init__(self, parts: Mapping[Any, Codec], join: Callable[[dict[Any, Any]], Any]) -> None:
        self._parts, self._join = parts, join
        names = [name for part in parts.values() for name in part.fields]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two parts of the space are both called `{twice[0]}`")
        self.fields = {name: holds for part in parts.values() for name, holds in part.fields.items()}

    def write(self, value: Any) -> Fields:
        return {name: it for key, part in self._parts.items() for name, it in part.write(value[key]).items()}

    def read(self, given: Any) -> Any:
        return self._join({key: part.read(given) for key, part in self._parts.items()})


def codec(space: Any, names: Names, usual: str, *, is_action: bool, is_top: bool = True) -> Codec:
    """`usual` is the name of what `names` leaves out. An action is kept within its bounds, and its choices are words."""

    def part(space: Any, names: Names, usual: str) -> Codec:
        return codec(space, names, usual, is_action=is_action, is_top=False)

    name = names if isinstance(names, str) else usual
    is_whole = names is None or isinstance(names, str)
    if isinstance(space, spaces.Dict) and (is_whole or isinstance(names, Mapping)):
        given, prefix = names if isinstance(names, Mapping) else {}, "" if is_top and name == usual else f"{name}_"
        for key in given.keys() - space.keys():
            raise ValueError(unknown("the space has no key", key, map(str, space.keys())))
        return _Parts({key: part(it, given.get(key), f"{prefix}{key}") for key, it in space.items()}, dict)
    if isinstance(space, spaces.Tuple) and not isinstance(names, Mapping):
        each = _listed([None] * len(space) if is_whole else names, len(space), space)
        parts = {at: part(space[at], it, f"{name}_{at}") for at, it in enumerate(each)}
        return _Parts(parts, lambda values: tuple(values.values()))
    if isinstance(space, spaces.Discrete):
        return _discrete(space, names, name, is_action)
    if isinstance(space, spaces.Text) and is_whole:
        return _Plain(name, "text", str, str)
    if isinstance(space, (spaces.Box, spaces.MultiDiscrete, spaces.MultiBinary)) and not isinstance(names, Mapping):
        if is_whole:
            return _array(space, name, is_action)
        places = list(np.ndindex(*space.shape))
        each = _listed(names, len(places), space)
        elements = {at: part(_element(space, at), it, f"{name}_{n}") for n, (at, it) in enumerate(zip(places, each))}
        return _Elements(elements, lambda values: np.array([*values.values()], space.dtype).reshape(space.shape))
    if is_whole:
        raise ValueError(f"the space {space} is not supported; wrap the environment to give a Box, Discrete or Dict")
    raise ValueError(f"{names!r} does not name the parts of {space}")


class _Elements(_Parts):
    def write(self, value: Any) -> Fields:
        return super().write(np.asarray(value))


def _listed(names: Any, count: int, space: Any) -> Sequence[Names]:
    if len(names) != count:
        raise ValueError(f"{space} needs {count} names, and is given {len(names)}: {names!r}")
    return list(names)


def _element(space: Any, at: tuple[int, ...]) -> Any:
    if isinstance(space, spaces.MultiDiscrete):
        return spaces.Discrete(space.nvec[at], start=space.start[at])
    if isinstance(space, spaces.MultiBinary):
        return spaces.MultiBinary(1)
    return spaces.Box(np.array(space.low[at]), np.array(space.high[at]), (), space.dtype)


def _discrete(space: Any, names: Names, name: str, is_action: bool) -> Codec:
    start, count = int(space.start), int(space.n)
    if isinstance(names, Mapping) and len(names) == 1:
        [(name, listed)] = names.items()
        words = [] if isinstance(listed, str) else [str(word) for word in listed or ()]
        if len(words) != count or len(set(words)) != count:
            raise ValueError(f"{space} needs {count} different words, and is given {listed!r}")
    elif names is not None and not isinstance(names, str):
        raise ValueError(f'name {space} with "NAME" or {{"NAME": [a word for each value]}}, not with {names!r}')
    elif is_action and count <= _MOST_WORDS:
        words = [str(start + at) for at in range(count)]
    else:
        return _Plain(name, "number", int, round)
    word_of = dict(enumerate(words, start))

    def write(value: Any) -> str:
        if (number := value if type(value) is int else np.asarray(value).item()) not in word_of:
            raise ValueError(f"{value!r} is not in {space}")
        return word_of[number]

    return _Plain(name, words, write, {word: number for number, word in word_of.items()}.__getitem__)


def _array(space: Any, name: str, is_action: bool) -> Codec:
    is_single = space.shape in ((), (1,))
    is_flag = is_single and (isinstance(space, spaces.MultiBinary) or space.dtype == bool)

    def write(value: Any) -> Any:
        array = np.asarray(value)
        return bool(array.item()) if is_flag else array.item() if is_single else array.tolist()

    def read(given: Any) -> Any:
        array = np.asarray(given)
        if not is_action:
            return array.astype(space.dtype).reshape(space.shape) if is_single else array.astype(space.dtype)
        if array.shape != (() if is_single else space.shape) or array.dtype.kind not in "biuf":
            raise ValueError(f"`{name}` needs numbers in the shape {space.shape}, and is given {given!r:.80}")
        array = array.reshape(space.shape)
        if isinstance(space, spaces.Box):
            array = np.clip(array, space.low, space.high)
        array = np.asarray(np.rint(array) if space.dtype.kind in "iu" else array, space.dtype)
        if not space.contains(array):
            raise ValueError(f"`{name}` is given {given!r:.80}, which is not in {space}")
        return array

    return _Plain(name, "flag" if is_flag else "number" if is_single else "array", write, read)
