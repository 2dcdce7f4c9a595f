"""Policies as minds."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

import numpy as np

from ..minds import Action, Me
from .roles import Role
from .worlds import EnvWorld

Mind = Callable[[Me], Generator[Action | None, Any, None]]
Chooser = Callable[[], dict[str, Any]]


def _mind(world: type[EnvWorld], name: str, begin: Callable[[Me, Role], Chooser]) -> Mind:
    """`begin` is called once for each agent and game. What it gives is asked for the arguments of each action."""
    if not (isinstance(world, type) and issubclass(world, EnvWorld)):
        raise TypeError(f"give first the world that mindwright.gym.world has made, not {world!r:.80}")

    def mind(me: Me) -> Generator[Action | None, Any, None]:
        if me.role not in world._roles:
            raise ValueError(f"this mind is for {world.__name__}, which has no role `{me.role}`")
        role = world._roles[me.role]
        choose, start, see = begin(me, role), me.act[role.action], me._picture.see
        while True:
            episode: Any = see("episode")
            yield start(**choose()) if episode and episode["turn"] else None

    mind.__name__ = name
    return mind


def policy(world: type[EnvWorld], act: Callable[..., Any]) -> Mind:
    """A mind that asks `act` for each action, so that a scenario can give it a player's limits.

    `act` takes an observation as the environment gives it, and returns an action as the environment takes it. If it has
    a parameter `rng`, that is given a NumPy generator which is seeded for the agent and the game; and if it has
    `mask`, the action mask or `None`. A class is made anew for each agent and game, for a policy with a memory.
    """
    if not callable(act):
        raise TypeError(f"a policy is a function from an observation to an action, not {act!r:.80}")

    def begin(me: Me, role: Role) -> Chooser:
        own, wanted, extra = act() if isinstance(act, type) else act, set[str](), dict[str, Any]()
        with suppress(TypeError, ValueError):
            wanted.update(inspect.signature(own).parameters)
        if "rng" in wanted:
            extra["rng"] = np.random.default_rng(me.random.getrandbits(64))

        def choose() -> dict[str, Any]:
            if "mask" in wanted:
                extra["mask"] = role.mask(me.see.episode.allowed) if role.lists_allowed else None
            action = own(role.observation.read(me._picture.see("self")), **extra)
            try:
                return role.arguments.write(action)
            except (TypeError, ValueError, LookupError) as error:
                message = f"the policy returned {action!r:.80}, which is not in {role.spaces[1]}"
                is_pair = isinstance(action, tuple) and len(action) == 2
                raise ValueError(message + "; of an action and a state, return the first" * is_pair) from error

        return choose

    return _mind(world, getattr(act, "__name__", "policy"), begin)


def random_mind(world: type[EnvWorld]) -> Mind:
    """A mind that samples the action space, within the mask if there is one: the baseline to beat."""

    def begin(me: Me, role: Role) -> Chooser:
        if role.lists_allowed:
            return lambda: dict.fromkeys(role.arguments.fields, me.random.choice(me.see.episode.allowed))
        space = copy.deepcopy(role.spaces[1])
        space.seed(me.random.getrandbits(31))
        return lambda: role.arguments.write(space.sample())

    return _mind(world, "random", begin)
