"""All that a scenario is opened from, as plain data."""

from __future__ import annotations

import operator
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from . import _toml
from ._guest.finding import Held, held_in, hold
from .errors import Error
from .values import StrPath

Parameters: TypeAlias = Mapping[str, Any]
"""By name, a value; or for a sweep several, as a list, a range or an array."""
Profiles: TypeAlias = StrPath | Iterable[StrPath]


def whole(name: str, value: Any, least: int = 0) -> int | None:
    """Checks an argument that is a count or a seed, unless it is `None`."""
    if value is None:
        return None
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"`{name}` is a whole number, not {value!r}")
    if not least <= operator.index(value) < 2**64:
        raise Error(f"`{name}` is a whole number from {least} to 2**64 - 1, not {value}")
    return operator.index(value)


def limit_words(limits: Mapping[str, int] | None) -> tuple[str, ...]:
    return tuple(f"{name}={whole(name, limit, 1)}" for name, limit in (limits or {}).items())


def _words(name: str, given: Any) -> tuple[str, ...]:
    given = _toml.plain(given)
    if isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    is_several = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    values = [_toml.plain(value) for value in (given if is_several else [given])]
    for value in values:
        if not isinstance(value, int | float | str):
            raise TypeError(f"the parameter `{name}` takes numbers, text or flags, not {value!r}")
    return tuple(str(value).lower() if isinstance(value, bool) else str(value) for value in values)


def _name_of(table: Mapping[str, Any]) -> str:
    world = table.get("world")
    named = world.get("name", world.get("python")) if isinstance(world, Mapping) else world
    name = table.get("title") or getattr(named, "__name__", named if isinstance(named, str) else "")
    return "-".join(re.findall(r"\w+", str(name).lower()))[:40].removesuffix("scenario").strip("-") or "game"


@dataclass(frozen=True)
class Recipe:
    """src/recipe.rs reads these fields."""

    reference: str
    text: str | None = None
    folder: str = "."
    files: tuple[tuple[str, str], ...] = ()
    # Whether those are all that the folder has, whatever is on the disk.
    is_sealed: bool = False
    parameters: tuple[tuple[str, tuple[str, ...]], ...] = ()
    profiles: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()
    human: tuple[str, str | None] | None = None
    # The live worlds and minds that its text names.
    held: tuple[Held, ...] = ()
    # The working folder that its relative paths start from.
    home: str = field(default_factory=os.getcwd)

    @staticmethod
    def of(source: StrPath | Mapping[str, Any], files: Mapping[str, str] | None, folder: StrPath | None) -> Recipe:
        if isinstance(source, str | os.PathLike):
            if files is not None or folder is not None:
                raise TypeError("`files` and `folder` go with a scenario that is a dict")
            return Recipe(os.fspath(source))
        if not isinstance(source, Mapping):
            raise TypeError(f"a scenario is a path, a built-in name or a dict, not a `{type(source).__name__}`")
        reference, folder = _name_of(source) + ".toml", os.path.abspath(folder or ".")
        source = dict(hold(source))
        for name, text in (files or {}).items():
            if not isinstance(text, str):
                raise TypeError(f"`files` gives each name its text, and {name!r} has a `{type(text).__name__}`")
        texts = tuple((_toml.plain(name), text) for name, text in (files or {}).items())
        return Recipe(reference, _toml.dumps(source), folder, texts, held=tuple(held_in(source)))

    def changed(
        self, parameters: Parameters | None = None, profiles: Profiles = (), limits: Mapping[str, int] | None = None
    ) -> Recipe:
        if not isinstance(parameters, Mapping | None):
            raise TypeError(f"`parameters` is a dict of values by name, not a `{type(parameters).__name__}`")
        given = {name: _words(name, values) for name, values in (parameters or {}).items()}
        added = tuple(os.fspath(it) for it in ([profiles] if isinstance(profiles, str | os.PathLike) else profiles))
        recipe = self.here()
        return replace(
            recipe,
            parameters=tuple((dict(recipe.parameters) | given).items()),
            profiles=recipe.profiles + added,
            limits=recipe.limits + limit_words(limits),
        )

    def here(self) -> Recipe:
        """The same recipe, for the present working folder."""
        if self.home == os.getcwd():
            return self

        def found(name: str, *inner: str) -> str:
            path = os.path.join(self.home, name)
            return path if os.path.isfile(path) or os.path.isfile(os.path.join(path, *inner)) else name

        return replace(
            self,
            reference=found(self.reference, "scenario.toml") if self.text is None else self.reference,
            parameters=tuple(
                (name, tuple(found(it) if "." in it else it for it in values)) for name, values in self.parameters
            ),
            profiles=tuple(map(found, self.profiles)),
            home=os.getcwd(),
        )

    def single(self) -> Recipe:
        """Refuses one that gives a parameter several values."""
        for name, values in self.parameters:
            if len(values) > 1 or re.fullmatch(r"([-+.\de]+:){2}[-+.\de]+", "".join(values)):
                raise Error(f"one game takes one value of `{name}`; a playtest takes several")
        return self
