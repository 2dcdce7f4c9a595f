"""What the agents of one role perceive of an environment, and how they act in it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from .spaces import Names, codec


def mask_of(observation: Any, info: Any) -> Any:
    """The action mask, from either of the places where environments put it; or None."""
    holders = (it for it in (observation, info) if isinstance(it, Mapping) and "action_mask" in it)
    return next(holders, {}).get("action_mask")


class Role:
    def __init__(self, own: tuple[Any, Any], observation: Names, action: str, arguments: Names, masked: bool) -> None:
        self.spaces, self.action = own, action
        self.observation = codec(own[0], observation, "observation", is_action=False)
        self.arguments = codec(own[1], arguments, "value", is_action=True)
        self.lists_allowed = masked and isinstance(own[1], spaces.Discrete)

    def declaration(self) -> dict[str, Any]:
        episode: dict[str, Any] = {"step": "number", "turn": "flag"}
        if self.lists_allowed:
            episode["allowed"] = {"type": next(iter(self.arguments.fields.values())), "several": True}
        percepts = {"self": self.observation.fields, "episode": episode}
        return {"percepts": percepts, "actions": {self.action: self.arguments.fields}}

    def percepts(self, step: int, seen: tuple[Any, Any]) -> dict[str, dict[str, Any]]:
        """For an agent whose turn it is."""
        episode: dict[str, Any] = {"step": step, "turn": True}
        if self.lists_allowed:
            space, mask = self.spaces[1], mask_of(*seen)
            choices = space.start + (np.arange(space.n) if mask is None else np.flatnonzero(mask))
            episode["allowed"] = [word for it in choices for word in self.arguments.write(it).values()]
        return {"self": self.observation.write(seen[0]), "episode": episode}

    def mask(self, allowed: Any) -> Any:
        """The mask that `percepts` has listed as `allowed`, or None if the role has none."""
        if not self.lists_allowed:
            return None
        space, mask = self.spaces[1], np.zeros(self.spaces[1].n, np.int8)
        for word in allowed or ():
            mask[self.arguments.read(dict.fromkeys(self.arguments.fields, word)) - space.start] = 1
        return mask

    def read(self, arguments: Mapping[str, Any]) -> Any:
        """The environment's action, from arguments that may have `_` for `-`."""
        if arguments.keys() == self.arguments.fields.keys():
            return self.arguments.read(arguments)
        given = {name.replace("-", "_"): value for name, value in arguments.items()}
        return self.arguments.read({name: given[name.replace("-", "_")] for name in self.arguments.fields})

    def allows(self, action: Any, seen: tuple[Any, Any]) -> bool:
        space, mask = self.spaces[1], mask_of(*seen)
        return mask is None or not isinstance(space, spaces.Discrete) or bool(mask[action - space.start])
