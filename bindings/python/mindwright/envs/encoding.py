"""What a learner's numbers mean, and a trained policy as a mind."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from .._recipe import whole
from ..errors import Error
from ..minds import Action, Me, Thing
from ._declared import Kind, Role, check_names
from .actions import Actions
from .observations import Observations, is_list

_MOST_ROWS = 100_000


@dataclass(frozen=True)
class Options:
    """What an environment takes by keyword for a learner. A field's key is `KIND.ATTRIBUTE` or `ACTION.ARGUMENT`.

    Attributes:
        reward: `"world"` for the rewards that the world gives, or a metric for its change in each step; or a weight for
            each of several.
        pace_ms: The time between turns, or a distribution of it as in a scenario. By default the scenario's for the
            role; failing that, a tick of the world's clock, or 50.
        player: Human limits: `True` for those that the scenario gives the role; or a profile, a skill or a table.
        actions: The names of those that the space is to have. By default, all.
        rows: For a kind of percept, how many objects or events an observation has room for; for an array, how many
            items. By default, what two short random games suggest.
        ranges: The least and the most of a number, in place of what the world says.
        values: All that an argument may be.
    """

    reward: str | Mapping[str, float] = "world"
    pace_ms: float | Mapping[str, float] | None = None
    player: bool | str | float | Mapping[str, Any] = False
    actions: Collection[str] | None = None
    rows: Mapping[str, int] = field(default_factory=dict)
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    values: Mapping[str, Collection[Any]] = field(default_factory=dict)


def unsized(role: Role) -> list[str]:
    """The kinds and the attributes whose size a world does not declare."""
    arrays = [kind.key(it) for kind in role.percepts for it in kind.fields if is_list(it)]
    return [kind.name for kind in role.percepts if kind.count == "many"] + arrays


class Encoding:
    """A role's spaces. It needs no environment, and can be pickled beside a policy.

    Attributes:
        rows: The sizes that it was made with. Give them to another environment for spaces of the same shape.
    """

    def __init__(self, role: Role, options: Options, rows: Mapping[str, int]) -> None:
        def keys(kinds: Iterable[Kind]) -> list[str]:
            return [kind.key(it) for kind in kinds for it in kind.fields]

        chosen = [options.actions] if isinstance(options.actions, str) else options.actions
        if chosen is not None and len(chosen) == 0:
            raise Error(f"`actions` leaves the role `{role.name}` with no action")
        check_names(f"the role `{role.name}` has no action", chosen or (), (it.name for it in role.actions))
        check_names("`rows` cannot have", options.rows, [*(it.name for it in role.percepts), *unsized(role)])
        check_names("`ranges` cannot have", options.ranges, keys(role.percepts + role.actions))
        check_names("`values` cannot have", options.values, keys(role.actions))
        for key, values in options.values.items():
            if isinstance(values, str) or not isinstance(values, Collection) or len(values) == 0:
                raise Error(f"the values of `{key}` are a list of at least one, not {values!r}")
        self.rows = {**rows, **{key: whole(f"rows[{key!r}]", it) or 0 for key, it in options.rows.items()}}
        if max(self.rows.values(), default=0) > _MOST_ROWS:
            raise Error(f"an observation has room for at most {_MOST_ROWS:,} of a kind, but `rows` is {self.rows}")
        self.observations = Observations(role, self.rows, options.ranges)
        self.actions = Actions(role, chosen, self.rows, options.ranges, options.values)
        self._role = role

    def mind(self, policy: Callable[..., Any], *, overlap: bool = False) -> Callable[[Me], Any]:
        """A mind for a scenario's agent, which asks `policy` for an action in each of its turns.

        `policy` takes an observation, and the action mask if it has a parameter `mask`. A class is made anew for each
        agent and game, for a policy with a memory. `overlap` is as in the environment.
        """
        if not callable(policy):
            raise TypeError(f"a policy is a function from an observation to an action, not {policy!r:.80}")
        return _Policy(self, policy, overlap)


@dataclass(frozen=True, eq=False)
class _Policy:
    encoding: Encoding
    policy: Callable[..., Any]
    overlap: bool

    def __call__(self, me: Me) -> Generator[Action | None, Any, None]:
        policy = self.policy() if isinstance(self.policy, type) else self.policy
        role, actions, wants_mask = self.encoding._role, self.encoding.actions, False
        links = {kind.key(it) for kind in role.actions for it in kind.fields if it.holds == "link"}
        with suppress(TypeError, ValueError):
            wants_mask = "mask" in inspect.signature(policy).parameters
        while True:
            things = {kind.name: _things(me, kind) for kind in role.percepts}
            percepts = {kind.name: [_plain(it, kind) for it in things[kind.name]] for kind in role.percepts}
            extra = {"mask": actions.mask(percepts)} if wants_mask else {}
            chosen = actions.decode(policy(self.encoding.observations.encode(percepts), **extra), percepts)
            if chosen is None:
                yield None
                continue
            name, arguments = chosen
            by_id = {thing._number: thing for each in things.values() for thing in each}
            given = {key: by_id.get(it, it) if f"{name}.{key}" in links else it for key, it in arguments.items()}
            action = me.act[name](**given)
            yield None if self.overlap else action


def _things(me: Me, kind: Kind) -> list[Thing]:
    if kind.count == "event":
        return [event for event in me.events if event._kind.name == kind.name]
    seen = me.see[kind.name]
    return sorted(seen, key=lambda it: it._number or 0) if isinstance(seen, list) else [] if seen is None else [seen]


def _plain(thing: Thing, kind: Kind) -> dict[str, Any]:
    def unlinked(value: Any) -> Any:
        if isinstance(value, list):
            return [unlinked(item) for item in value]
        return value._number if isinstance(value, Thing) else value

    return {"_id": thing._number} | {it.name: unlinked(thing[it.name]) for it in kind.fields}
