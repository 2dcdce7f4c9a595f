"""What one agent perceives, kept up from the changes that the engine tells."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ..minds import Action, Thing
from .names import unknown


@dataclass(frozen=True)
class Kind:
    """A kind of percept. Each of its `attributes` is true if it has several values."""

    name: str
    count: str = "many"
    attributes: dict[str, bool] = field(default_factory=dict)
    is_open: bool = True


class Picture:
    """`kinds` are those that the role declares. Names are kept with `_` for `-`."""

    def __init__(self, kinds: dict[str, Kind], is_open: bool) -> None:
        self.running: dict[int, Action] = {}
        self.events: list[Thing] = []
        self.reward = 0.0
        self._kinds, self._is_open = kinds, is_open
        self._things: dict[int, Thing] = {}
        self._by_kind: dict[str, dict[int, Thing]] = {}

    def see(self, name: str) -> list[Thing] | Thing | None:
        name = name.replace("-", "_")
        kind, things = self._kinds.get(name), self._by_kind[name].values() if name in self._by_kind else ()
        if kind is None and not self._is_open:
            raise AttributeError(unknown("this role perceives no", name, self._kinds))
        if kind and kind.count == "event":
            raise AttributeError(f"`{name}` is an event, so look for it among the agent's `events`")
        return next(iter(things), None) if name == "self" or (kind and kind.count == "one") else list(things)

    def thing(self, number: int) -> Thing:
        """A link may come just before its object does."""
        if number not in self._things:
            self._things[number] = Thing(number, Kind(""))
        return self._things[number]

    def appear(self, number: int, kind: str) -> None:
        thing = self._by_kind.setdefault(kind.replace("-", "_"), {})[number] = self.thing(number)
        thing._kind = self._kind(kind)

    def vanish(self, number: int) -> None:
        thing = self.thing(number)
        thing._is_gone = True
        self._by_kind.get(thing._kind.name.replace("-", "_"), {}).pop(number, None)
        del self._things[number]

    def set(self, number: int, attribute: str, value: object) -> None:
        (self._things.get(number) or self.thing(number))._values[attribute.replace("-", "_")] = [value]

    def add(self, number: int, attribute: str, value: object) -> None:
        self.thing(number)._values.setdefault(attribute.replace("-", "_"), []).append(value)

    def remove(self, number: int, attribute: str, value: object) -> None:
        values = self.thing(number)._values.get(attribute.replace("-", "_"), [])
        if value in values:
            values.remove(value)
        else:
            # The link is to an object that has vanished already, so `thing` has made another for it.
            values[:] = [it for it in values if _numbers(it) != _numbers(value)]
        self._forget_strays(value)

    def event(self, kind: str, attributes: list[tuple[str, object]]) -> None:
        event = Thing(None, self._kind(kind))
        for name, value in attributes:
            event._values.setdefault(name.replace("-", "_"), []).append(value)
        self.events.append(event)

    def rewarded(self, amount: float) -> None:
        self.reward += amount

    def ended(self, number: int, status: Literal["done", "failed", "cancelled"], value: object) -> None:
        if (action := self.running.pop(number, None)) is not None:
            action.status, action.value = status, value

    def _kind(self, name: str) -> Kind:
        return self._kinds.get(name.replace("-", "_")) or Kind(name)

    def _forget_strays(self, value: object) -> None:
        if isinstance(value, Thing) and value._number is not None and not value._kind.name and not value._values:
            self._things.pop(value._number, None)


def _numbers(value: Any) -> object:
    if isinstance(value, list):
        return list(map(_numbers, value))
    return (value._number,) if isinstance(value, Thing) else value
