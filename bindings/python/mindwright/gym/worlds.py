"""An environment as a world."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from typing import Any, ClassVar

from .._guest.names import unknown
from .._guest.values import seconds
from ..world import World
from .roles import Role, mask_of
from .spaces import Names
from .tables import Pool, Single, Table

WAIT, HOLD = "wait", "hold"


class EnvWorld(World):
    """What `world` makes. A subclass of that may add metrics or drawing, from `env`."""

    _pool: ClassVar[Pool]
    _roles: ClassVar[dict[str, Role]]
    _role_of: ClassVar[dict[str, str]]
    _idle: ClassVar[Any]
    _is_zoo: ClassVar[bool]
    """If so, each role has a return, and a masked action is kept from the environment. Gymnasium's masks are advice."""
    _table: Table | None = None

    @property
    def env(self) -> Any:
        """The copy of the environment that plays this game."""
        return self._playing.env

    @property
    def _playing(self) -> Table:
        if self._table is None:
            raise RuntimeError("the game has not started, or is over")
        return self._table

    def start(self) -> None:
        self._steps, self._returns = 0, dict.fromkeys(self._role_of, 0.0)
        self._pending: dict[str, list[Any]] = {}
        self._last: dict[str, Any] = {}
        self._told: dict[str, tuple[int, bool]] = {}
        self._seen: dict[str, dict[str, Any]] = {}
        table = self._pool.take(self.settings)
        if list(table.ids) != list(self._role_of):
            raise ValueError("these settings give the environment other agents; make a world for each number of them")
        for agent, role in self._role_of.items():
            if table.spaces(agent)[1] != self._roles[role].spaces[1]:
                raise ValueError("these settings give the environment other actions; make a world for each set of them")
        table.reset(self.seed)
        self._table = table
        self._follow()

    def step(self) -> None:
        table, actions = self._playing, {}
        for agent in table.due:
            if not (entry := self._pending.get(agent) or self._idling(agent)):
                return
            actions[agent] = entry[0]
        # A copy whose step has raised an exception is not used again.
        self._table = None
        rewards = table.step(actions)
        self._table, self._steps = table, self._steps + 1
        self._last.update(actions)
        self._pending.clear()
        for agent, reward in rewards.items():
            self._returns[agent] += reward
            if reward and agent in self.agents:
                self.reward(agent, reward)
        self._follow()

    def sense(self, agent: str) -> Mapping[str, Any] | None:
        seen = self._playing.due.get(agent)
        state = (self._steps, seen is not None and agent not in self._pending)
        if self._told.get(agent) == state:
            return None
        self._told[agent] = state
        if seen is not None:
            self._seen[agent] = fresh = self._roles[self.agents[agent]].percepts(self._steps, seen)
            if state[1]:
                return {"self": fresh["self"], "episode": fresh["episode"].copy()}
        percepts = self._seen.get(agent, {})
        return {**percepts, "episode": {**percepts.get("episode", {}), "step": self._steps, "turn": state[1]}}

    def measure(self) -> Mapping[str, float | bool]:
        total, has_terminated = sum(self._returns.values()), self._is_over and self._playing.terminated
        metrics = {"return": total, "reward": total / (self._steps or 1), "steps": self._steps}
        for role in self._roles if self._is_zoo else ():
            own = [it for agent, it in self._returns.items() if self._role_of[agent] == role]
            metrics[f"return_{role}"] = sum(own) / len(own)
        metrics["terminated"] = has_terminated
        return metrics

    def close(self) -> None:
        table, self._table = self._table, None
        if table is not None:
            self._pool.put(self.settings, table)

    def _follow(self) -> None:
        """Lets agents come and go as the environment's do."""
        table = self._playing
        living = table.living()
        if table.due and living == list(self.agents):
            return
        for agent in living:
            if agent not in self.agents:
                self.join(agent, self._role_of[agent])
        if not table.due:
            self.end()
            return
        for agent in [it for it in self.agents if it not in living]:
            self.leave(agent)
            self._told.pop(agent, None)

    def _allows(self, agent: str, action: Any) -> bool:
        return not self._is_zoo or self._roles[self.agents[agent]].allows(action, self._playing.due[agent])

    def _idling(self, agent: str) -> list[Any]:
        """The action for an agent that has given none, if the environment is not to wait for it."""
        if not isinstance(self._idle, str):
            actions = [self._idle]
        else:
            actions = [self._last[agent]] if self._idle == HOLD and agent in self._last else []
        return [action for action in actions if self._allows(agent, action)]

    def _act(self, agent: str, /, **arguments: Any) -> Generator[None, None, bool]:
        """Lasts until the environment has taken the action."""
        entry = [self._roles[self.agents[agent]].read(arguments)]
        if agent not in self._playing.due or not self._allows(agent, entry[0]):
            return False
        self._pending[agent] = entry
        try:
            while self._pending.get(agent) is entry:
                yield
        finally:
            if self._pending.get(agent) is entry:
                del self._pending[agent]
        return True


def world(
    env: str | Callable[..., Any] | Any,
    *,
    observation: Names = None,
    action: str = "act",
    arguments: Names = None,
    seconds_per_step: float = 0.05,
    idle: Any = WAIT,
    roles: Callable[[str], str] | None = None,
    by_role: Mapping[str, Mapping[str, Any]] | None = None,
) -> type[EnvWorld]:
    """Makes a world of a Gymnasium environment, or of a PettingZoo one of either kind.

    Args:
        env: A Gymnasium id or a function that makes the environment, either of which is given the scenario's
            `settings`; or an environment, which is copied.
        observation: Names for the parts of an observation, which are the attributes of the percept `self`.
        action: The name of the world's one action.
        arguments: Names for the parts of an action.
        seconds_per_step: How much of the minds' time a step takes.
        idle: What happens while a mind has given no action. With "wait" the environment stands still; with "hold" the
            agent's last action is repeated; and anything else is the action that does nothing.
        roles: Gives the role of each PettingZoo agent, from its name. Otherwise each is a role of its own.
        by_role: For some roles, another `observation`, `action` or `arguments`.
    """
    if seconds(seconds_per_step, "`seconds_per_step`") < 1e-6:
        raise ValueError("`seconds_per_step` must be at least a microsecond")
    if idle is None or (isinstance(idle, str) and idle not in (WAIT, HOLD)):
        raise ValueError(f'`idle` is "wait", "hold" or the action that does nothing, not {idle!r}')
    pool = Pool(env)
    table = pool.take({})
    table.reset(0)
    role_of = {agent: roles(agent) if roles else agent for agent in table.ids}
    usual = {"observation": observation, "action": action, "arguments": arguments}
    made = _roles(table, role_of, usual, by_role or {})
    for role in made.values() if not isinstance(idle, str) else ():
        idle = role.arguments.read(role.arguments.write(idle))
    pool.put({}, table)
    metrics: dict[str, Any] = {
        "return": "number",
        **({} if isinstance(table, Single) else {f"return_{role}": "number" for role in made}),
        "reward": {"label": "reward a step"},
        "steps": "number",
        "terminated": {"type": "flag", "label": "share of episodes that terminate"},
        "seconds": "number",
    }
    members = {
        "roles": {name: role.declaration() for name, role in made.items()},
        "metrics": metrics,
        "defaults": None,
        "tick": float(seconds_per_step),
        "_pool": pool,
        "_roles": made,
        "_role_of": role_of,
        "_idle": idle,
        "_is_zoo": not isinstance(table, Single),
        **{f"do_{role.action.replace('-', '_')}": EnvWorld._act for role in made.values()},
    }
    name = (
        env
        if isinstance(env, str)
        else getattr(table.env, "metadata", {}).get("name", type(table.env.unwrapped).__name__)
    )
    return type(name, (EnvWorld,), members)


def _roles(
    table: Table, role_of: dict[str, str], usual: dict[str, Any], by_role: Mapping[str, Mapping[str, Any]]
) -> dict[str, Role]:
    for name, own in by_role.items():
        if name not in role_of.values():
            raise ValueError(unknown("there is no role", name, dict.fromkeys(role_of.values())))
        for key in own.keys() - usual.keys():
            raise ValueError(unknown("a role has no", key, usual))
    made: dict[str, Role] = {}
    masked = any(mask_of(*seen) is not None for seen in table.due.values())
    for agent, name in role_of.items():
        if name not in made:
            made[name] = Role(table.spaces(agent), **{**usual, **by_role.get(name, {})}, masked=masked)
        elif table.spaces(agent) != made[name].spaces:
            raise ValueError(f"the agent {agent!r} has other spaces than the others in the role `{name}`")
    return made
