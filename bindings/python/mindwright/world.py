"""A world that is a Python class."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar


class World:
    """A game for minds to play. A subclass declares it, and a new instance plays each game.

    The class attributes are the declaration of the game protocol. The action `go` is the method `do_go`, which is
    given the agent's name and the action's arguments. It fails by returning False; any other value is its result. If it
    is a generator the action lasts: `yield` lets a tick pass, and `yield 0.5` half a second.

    In each tick the world carries out the agents' orders, calls `step`, moves its clock, resumes the actions that
    last, and calls `sense` for each agent.
    """

    roles: ClassVar[Mapping[str, Any] | Sequence[str]] = {}
    metrics: ClassVar[Mapping[str, Any]] = {}
    places: ClassVar[Mapping[str, str]] = {}
    defaults: ClassVar[Mapping[str, Any] | None] = {}
    """Each setting that it takes. With None it takes any."""

    tick: float = 0.05
    """Seconds from one frame to the next. A game may change it as it goes."""

    # These are set before `start`.
    settings: dict[str, Any]
    seed: int
    random: Random
    """Seeded for this game. Take all chance from it, or from `seed`."""
    time: float
    agents: dict[str, str]
    """The role of each agent that is in the game."""
    _news: dict[str, dict[str, Any]]
    _marks: dict[str, list[float]]
    _is_over: bool

    def start(self) -> None:
        """Sets a game up. Unless it is overridden, one agent joins in each role, under that role's name."""
        for role in self.roles:
            self.join(role, role)

    def step(self) -> None:
        """Moves the world on by one tick."""

    def sense(self, agent: str) -> Mapping[str, Any] | None:
        """All that an agent perceives, by kind: one object, or a list of objects with ids. None if it is as before."""
        return None

    def measure(self) -> Mapping[str, float | bool]:
        """The metrics, were the game to end now."""
        return {}

    def backdrop(self) -> Mapping[str, Any] | None:
        """For reports: `width`, `height`, and perhaps a `colour` and the `shapes` and `labels` that stay."""
        return None

    def sprites(self) -> Iterable[Mapping[str, Any]]:
        """For reports: the shapes that move."""
        return ()

    def labels(self) -> Iterable[Mapping[str, Any]]:
        """For reports: the words that move or change, such as a score."""
        return ()

    def close(self) -> None:
        """Called once after each game, however it has ended."""

    def join(self, agent: str, role: str) -> None:
        """Brings an agent into the game."""
        if not isinstance(agent, str):
            raise TypeError(f"an agent's name is a str, not {agent!r}")
        if agent in self.agents or agent in self._news:
            raise ValueError(f"the agent {agent!r} is in the game already, or has left it in this tick")
        if role not in self.roles:
            raise ValueError(f"{type(self).__name__} has no role {role!r}; it has {', '.join(self.roles)}")
        self.agents[agent] = role
        self._news_of(agent)["role"] = role

    def leave(self, agent: str) -> None:
        """Takes an agent out of the game, and stops its actions."""
        self._news_of(agent)["left"] = True
        del self.agents[agent]

    def reward(self, agent: str, amount: float) -> None:
        """Rewards an agent, for minds that learn."""
        news = self._news_of(agent)
        news["reward"] = news.get("reward", 0.0) + float(amount)

    def tell(self, agent: str, kind: str, /, **attributes: Any) -> None:
        """Gives an agent an event."""
        self._news_of(agent).setdefault("events", []).append({**attributes, "kind": kind})

    def mark(self, place: str, x: float, y: float) -> None:
        """Says where one of the declared `places` is in this game."""
        self._marks[place] = [x, y]

    def end(self) -> None:
        """Makes this tick the last."""
        self._is_over = True

    def _news_of(self, agent: str) -> dict[str, Any]:
        if agent not in self.agents:
            raise ValueError(f"there is no agent {agent!r} in the game")
        return self._news.setdefault(agent, {})
