"""Minds that are loaded to run in your own loop."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from . import _native
from ._recipe import Parameters, Profiles, Recipe, whole
from .crowd import Crowd, Mind, Reloaded
from .errors import Error, _warn
from .values import StrPath


class Cast:
    """The minds of your game, compiled once and checked against the percepts and actions that it declares.

    Its arguments are those of `Scenario`, for a scenario whose `world` has `roles`. For one mind, see `load`.
    It holds its files as they were when it was made, and so does its pickle. Threads may share it.
    """

    def __init__(
        self,
        source: StrPath | Mapping[str, Any],
        *,
        files: Mapping[str, str] | None = None,
        folder: StrPath | None = None,
        parameters: Parameters | None = None,
        profiles: Profiles = (),
        limits: Mapping[str, int] | None = None,
    ) -> None:
        self._recipe = Recipe.of(source, files, folder).changed(parameters, profiles, limits).single()
        self._native, self._profiles = _native.Cast(self._recipe), _found(self._recipe.profiles)
        _warn(self._native.warnings())

    def _reopened(self) -> Cast:
        cast = _opened(self._recipe, self._recipe.here())
        _warn(cast._native.warnings())
        return cast

    @property
    def roles(self) -> list[str]:
        """The roles that the game declares."""
        return self._native.roles()

    def crowd(self, seed: int | None = None) -> Crowd:
        """A crowd with no agents yet. The same seed and the same calls give the same orders."""
        return Crowd(self, self._native.crowd(whole("seed", seed)))

    def spawn(self, role: str | None = None, *, seed: int | None = None) -> Mind:
        """One mind, in a crowd of its own. The role may go unsaid if there is one."""
        crowd = self.crowd(seed)
        return Mind(crowd, crowd.spawn(0, role).id)

    def restore(self, saved: bytes) -> Crowd:
        """The crowd that `Crowd.save` gave these bytes for. Minds that have been patched keep what still fits."""
        if isinstance(saved, str | os.PathLike):
            raise TypeError("give the bytes that `save` gave; for a file of them, `Path(name).read_bytes()`")
        native, patched = self._native.restore(bytes(memoryview(saved)))
        return Crowd(self, native, Reloaded._of(patched))

    def restore_mind(self, saved: bytes) -> Mind:
        """The same for `Mind.save`."""
        crowd = self.restore(saved)
        if len(crowd) != 1:
            raise Error(f"this save holds {len(crowd)} agents; `restore` gives them as a crowd")
        return Mind(crowd, *crowd)

    def __reduce__(self) -> tuple[Any, ...]:
        text, folder, files = self._native.sources()
        frozen = replace(
            self._recipe, text=text, folder=folder, files=tuple(files), is_sealed=True, profiles=self._profiles
        )
        return _opened, (self._recipe, frozen)

    def __deepcopy__(self, _: object) -> Cast:
        return self

    def __repr__(self) -> str:
        return f"<Cast of {', '.join(self.roles)}>"


def _found(profiles: Iterable[str]) -> tuple[str, ...]:
    """The paths that the engine holds them under, which stay right wherever it is opened again."""
    return tuple(os.path.realpath(path) if os.path.isfile(path) else path for path in profiles)


def _opened(origin: Recipe, recipe: Recipe) -> Cast:
    cast = Cast.__new__(Cast)
    cast._recipe, cast._native, cast._profiles = origin, _native.Cast(recipe), _found(recipe.profiles)
    return cast


def load(
    mind: StrPath,
    source: str | None = None,
    *,
    percepts: Mapping[str, Any] | None = None,
    events: Mapping[str, Any] | None = None,
    actions: Mapping[str, Any] | None = None,
    lasting: Iterable[str] = (),
    limits: Mapping[str, int] | None = None,
    **agent: Any,
) -> Cast:
    """Compiles one mind, of any technique, with no scenario. `spawn` then gives instances of it.

    If nothing is declared, it may be told anything and order anything. Otherwise the mind and each of your calls are
    checked against the declaration, so a misspelt name is an error.

    Args:
        mind: Its file, whose extension gives the technique.
        source: Its text. `mind` is then only a name for it, such as "guard.lua".
        percepts: Each kind's attributes and their types, inside a list if there may be many of it.
        events: The same, for what passes.
        actions: Each action's arguments and their types.
        lasting: The actions that run until you end them.
        limits: Such as `{"step_work": 10_000}`.
        agent: Any other keys of a scenario's agent, such as `settings`, `pace_ms` or `player`.
    """
    path = Path(mind)
    if source is None and "\n" in str(path):
        raise TypeError('give a name before a mind\'s text, as in `load("guard.lua", text)`')
    if path.suffix == ".toml" or (source is None and path.is_dir()):
        raise Error(f"{path} is not a mind; `Cast` opens a scenario")
    declared = {"percepts": percepts, "events": events, "actions": actions}
    is_open = all(part is None for part in declared.values())
    role = declared | {"lasting": [lasting] if isinstance(lasting, str) else list(lasting), "open": is_open}
    table = {
        "title": path.stem,
        "world": {"roles": {"agent": role}},
        "agents": [{"role": "agent", "mind": path} | agent],
    }
    return Cast(table, files=None if source is None else {path.as_posix(): source}, limits=limits)
