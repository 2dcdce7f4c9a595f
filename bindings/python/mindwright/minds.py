"""What a mind that is written in Python is given in each turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from ._guest.names import unknown
from ._guest.values import plain

if TYPE_CHECKING:
    from ._guest.picture import Kind, Picture
    from ._native import Seam

__all__ = ["Action", "Me", "Thing"]


class Thing:
    """An object or an event that an agent perceives. An attribute is None while it has no value.

    It is the same `Thing` for as long as it is perceived, and stays up to date. It also has `id`, `kind` and `gone`,
    unless the world has attributes of those names.
    """

    def __init__(self, number: int | None, kind: Kind) -> None:
        self._number, self._kind, self._is_gone = number, kind, False
        self._values: dict[str, list[Any]] = {}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_values" not in vars(self):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> Any:
        """An attribute whose name Python cannot write after a dot."""
        name, kind = name.replace("-", "_"), self._kind
        values = self._values.get(name)
        if kind.attributes.get(name):
            return list(values or ())
        if values:
            return values[-1]
        if name in kind.attributes:
            return None
        own = {"id": self._number, "kind": kind.name, "gone": self._is_gone}
        if name in own or kind.is_open:
            return own.get(name)
        raise AttributeError(unknown(f"`{kind.name}` has no attribute", name, kind.attributes))

    def __dir__(self) -> Iterable[str]:
        return {*self._kind.attributes, *self._values, "id", "kind", "gone"}

    def __repr__(self) -> str:
        def brief(value: object) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(brief, value))}]"
            return f"#{value._number}" if isinstance(value, Thing) else repr(value)

        shown = (f" {name}={brief(self[name])}" for name, values in self._values.items() if values)
        return f"<{self._kind.name}{''.join(shown)}>"


class Action:
    """An action that a mind has started. It is true once it is done. A generator waits for it with `yield`."""

    def __init__(self, agent: Me, name: str, number: int) -> None:
        self.name = name
        self.status: Literal["running", "done", "failed", "cancelled"] = "running"
        self.value: Any = None
        """Its result, once it is done."""
        self._agent, self._number = agent, number

    @property
    def running(self) -> bool:
        return self.status == "running"

    def cancel(self) -> None:
        """Stops it. Nothing happens if it has ended."""
        if self.running:
            self._agent._seam.cancel(self._number)

    def __bool__(self) -> bool:
        return self.status == "done"

    def __repr__(self) -> str:
        return f"<{self.name}: {self.status}>"


class _Names:
    """Finds `it.name` and `it["name"]` with a method, which a copy of its object takes along."""

    def __init__(self, find: Callable[[str], Any]) -> None:
        self.__find = find

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__find(name)

    def __getitem__(self, name: str) -> Any:
        return self.__find(name)


class Me:
    """One agent, as its mind sees it. In a name, `_` stands for `-`."""

    def __init__(self, role: str, picture: Picture, seam: Seam, seed: int) -> None:
        self.role = role
        self.see = _Names(picture.see)
        """`see.room` is the list of all things of a kind, oldest first; or for a kind with at most one, it or None."""
        self.act = _Names(self._starter)
        """`act.go("hall")` or `act.go(room="hall")` starts an action, and gives its `Action`."""
        self.now = 0.0
        """Seconds since the agent joined."""
        self.events: list[Thing] = []
        """Those that have come since the mind last ran."""
        self.reward = 0.0
        """The sum of the rewards since the mind last ran."""
        self.random = Random(seed)
        """Seeded for this agent and game."""
        self._picture, self._seam = picture, seam
        self._lines: list[str] = []

    def log(self, *values: object) -> None:
        """Writes a line to the trace."""
        self._lines.append(" ".join(map(str, values)) + "\n")

    def _mistaken(self, *_: object, **__: object) -> None:
        raise TypeError(
            "a mind is given the agent, and not an observation; make a mind of a policy with"
            " `mindwright.gym.policy(world, policy)`, or an environment's `encoding.mind(policy)`"
        )

    __getitem__ = __array__ = _mistaken

    def _starter(self, name: str) -> Callable[..., Action]:
        def start(*unnamed: object, **named: object) -> Action:
            given: list[tuple[str | None, object]] = []
            for value in unnamed:
                given.append((None, plain(value, _link)))
            for key, value in named.items():
                if value is not None:
                    given.append((key, value if type(value) is str else plain(value, _link)))
            number = self._seam.start(name, given)
            action = self._picture.running[number] = Action(self, name, number)
            return action

        return start


def _link(value: object) -> tuple[int]:
    if not isinstance(value, Thing) or value._number is None:
        raise TypeError(f"a mind can give numbers, flags, text, objects that it sees and lists, but not {value!r}")
    return (value._number,)
