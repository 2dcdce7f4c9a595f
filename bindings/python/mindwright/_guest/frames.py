"""Plays a `World` as the game's side of the game protocol."""

from __future__ import annotations

import inspect
import json
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from random import Random
from types import GeneratorType
from typing import Any

from ..world import World
from .faults import Mistake, is_given_up
from .names import advice
from .values import line, seconds

Json = dict[str, Any]

_INSTANT = 1e-7
"""Times that are closer than this are the same, whatever rounding has done."""

_decode = json.JSONDecoder().raw_decode


def _word(name: str) -> str:
    return name.replace("-", "_")


class Loaded:
    """A world's class, checked against its own declaration."""

    def __init__(self, world: object, origin: str) -> None:
        if not (isinstance(world, type) and issubclass(world, World)):
            raise Mistake(f"{world!r:.80} is not a subclass of mindwright.World", "give the class, not an instance")
        self._class, self.origin = world, origin
        self._methods = {name[3:]: getattr(world, name) for name in dir(world) if name.startswith("do_")}
        self._unused = set(self._methods)
        roles = world.roles
        if isinstance(roles, (list, tuple)) and roles and all(isinstance(name, str) for name in roles):
            roles = {name: {"open": True} for name in roles}
        if isinstance(roles, Mapping):
            roles = {name: self._role(it) if isinstance(it, Mapping) else it for name, it in roles.items()}
            if roles and self._unused:
                message = f"`do_{min(self._unused)}` carries out an action that no role declares"
                raise Mistake(message, "add it to a role's `actions`", self._methods[min(self._unused)])
        declared = {"roles": roles, "metrics": world.metrics, "places": world.places, "defaults": world.defaults}
        self.greeting = line({"mindwright": 1, **declared})

    def copy(self) -> Frames:
        return Frames(self._class, self.origin)

    def _role(self, role: Mapping[str, Any]) -> Json:
        """Its actions last if their methods are generators."""
        actions = role.get("actions", {})
        if not isinstance(actions, Mapping):
            return dict(role)
        if "lasting" in role:
            raise Mistake("a world in Python declares no `lasting`", "an action lasts if its method is a generator")
        for action, arguments in actions.items():
            self._check(action, arguments)
        names = {_word(name): name for name in [*(self._methods if role.get("open") else ()), *actions]}
        self._unused -= set(names)
        lasting = [name for word, name in names.items() if inspect.isgeneratorfunction(self._methods[word])]
        return {**role, "lasting": lasting}

    def _check(self, action: str, arguments: object) -> None:
        method, given = self._methods.get(_word(action)), arguments if isinstance(arguments, Mapping) else {}
        wanted = f"def do_{_word(action)}({', '.join(['self', 'agent', *map(_word, given)])}):"
        if not callable(method):
            message = f"{self._class.__name__} has no method for the action `{action}`"
            raise Mistake(message, f"write `{wanted}`", self._class)
        needed = [name for name, it in given.items() if not _is_optional(it)]
        for names in given, needed:
            try:
                inspect.signature(method).bind(None, None, **dict.fromkeys(map(_word, names)))
            except TypeError as error:
                help = f"write `{wanted}`, with a default for each optional argument"
                raise Mistake(f"`do_{_word(action)}` does not fit its action: {error}", help, method) from None


def _is_optional(holds: object) -> bool:
    if isinstance(holds, Mapping):
        return bool(holds.get("optional")) or _is_optional(holds.get("type"))
    return isinstance(holds, str) and holds.endswith("?")


@dataclass
class _Lasting:
    steps: Generator[object, Any, object]
    due: float = 0.0


class Frames:
    """Takes each line that the minds' side says, and gives the next frame."""

    def __init__(self, world: type[World], origin: str) -> None:
        self._class, self.origin = world, origin
        self._world: World | None = None
        self._lasting: dict[tuple[str, int], _Lasting] = {}
        self._draws = False

    def __call__(self, said: str) -> str:
        if is_given_up(self.origin):
            raise Mistake("the game was stopped by an earlier exception")
        message, _ = _decode(said)
        frame: Json = {}
        if self._world is None or "start" in message:
            world = self._start(message["start"])
            if self._draws:
                frame["backdrop"] = world.backdrop()
        else:
            world = self._world
            self._advance(world, message["orders"])
        for agent in list(world.agents):
            if (percepts := world.sense(agent)) is not None:
                news = world._news_of(agent)
                news["percepts"], news["whole"] = percepts, True
        frame["time"], frame["agents"] = world.time, world._news
        frame["metrics"], frame["places"] = world.measure(), world._marks
        if self._draws:
            frame.update(sprites=list(world.sprites()), labels=list(world.labels()))
        frame["over"] = world._is_over
        reply = line(frame)
        world._news, world._marks = {}, {}
        if world._is_over:
            self.close()
        return reply

    def close(self) -> None:
        world, lasting, self._world, self._lasting = self._world, self._lasting, None, {}
        try:
            for action in lasting.values():
                action.steps.close()
        finally:
            if world is not None:
                world.close()

    def _start(self, start: Json) -> World:
        self.close()
        world = self._class()
        world.settings, world.seed, world.random = start["settings"], start["seed"], Random(start["seed"])
        world.time, world.agents, world._news, world._marks, world._is_over = 0.0, {}, {}, {}, False
        self._world, self._draws = world, start["draw"]
        world.start()
        return world

    def _advance(self, world: World, orders: list[Json]) -> None:
        for order in orders:
            if "cancel" in order:
                if action := self._lasting.pop((order["agent"], order["cancel"]), None):
                    action.steps.close()
            elif order["agent"] in world.agents:
                self._begin(world, order)
        world.step()
        world.time = round(world.time + seconds(world.tick, "`tick`"), 9)
        for key, action in list(self._lasting.items()):
            if key[0] in world.agents and action.due <= world.time + _INSTANT:
                self._resume(world, key, action)
        for key in [key for key in self._lasting if key[0] not in world.agents] if self._lasting else ():
            self._lasting.pop(key).steps.close()

    def _begin(self, world: World, order: Json) -> None:
        name, key = f"do_{_word(order['do'])}", (order["agent"], order["id"])
        if (method := getattr(world, name, None)) is None:
            known = [it[3:] for it in dir(world) if it.startswith("do_")]
            raise Mistake(f"{self._class.__name__} has no action `{order['do']}`", advice(order["do"], known))
        given = order["with"]
        if "-" in "".join(given):
            given = {_word(argument): it for argument, it in given.items()}
        result = method(order["agent"], **given)
        if not isinstance(result, GeneratorType):
            _finish(world, key, result)
        elif order.get("lasts"):
            self._resume(world, key, self._lasting.setdefault(key, _Lasting(result)))
        else:
            raise Mistake(
                f"`{name}` gives a generator, but is not one itself", "write `return (yield from ...)`", method
            )

    def _resume(self, world: World, key: tuple[str, int], action: _Lasting) -> None:
        try:
            wait = next(action.steps)
        except StopIteration as ending:
            result = ending.value
        else:
            try:
                action.due = world.time if wait is None else world.time + seconds(wait, "what an action yields")
            except ValueError as error:
                action.steps.throw(error)
            return
        del self._lasting[key]
        _finish(world, key, result)


def _finish(world: World, key: tuple[str, int], result: Any) -> None:
    agent, number = key
    if agent not in world.agents:
        return
    if result is not True and hasattr(result, "tolist"):
        result = result.tolist()
    if result is False:
        world._news_of(agent).setdefault("failed", []).append(number)
    else:
        world._news_of(agent).setdefault("done", []).append({"id": number, "value": None if result is True else result})
