"""A scenario's games with learners in them: what the three kinds of environment share."""

from __future__ import annotations

import copy
import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native, _toml
from .._guest.faults import watching
from .._recipe import Parameters, Recipe, whole
from ..errors import Diagnostic, Error, _warn
from ..scenario import Scenario, ScenarioLike
from ._declared import Role, World, check_names
from .encoding import Encoding, Options, unsized
from .observations import Vector, leaves

_TRIAL_GAMES = 2
_TRIAL_TURNS = 60
_FEWEST_ROWS = 4

Wish = tuple[str, int, str | None, str | None]


@dataclass
class Seat:
    """A learner. Its `standing` is turn, busy, terminated or truncated; `reward` is what it has yet to be given."""

    name: str
    number: int
    encoding: Encoding
    world_weight: float
    weights: list[tuple[int, float]]
    standing: str = "terminated"
    reward: float = 0.0
    score: float = 0.0
    is_live: bool = False
    was_rewarded: bool = False

    @property
    def is_done(self) -> bool:
        return self.standing in ("terminated", "truncated")


class Games:
    """`wanted` are agents or roles: by default all, or with `is_single` only the first."""

    def __init__(
        self,
        scenario: ScenarioLike,
        wanted: Iterable[str] | None,
        options: Options,
        *,
        each: Mapping[str, Mapping[str, Any]],
        is_single: bool,
        parameters: Parameters | None,
        overlap: bool,
        percepts: bool,
        render_mode: str | None,
        render_size: int,
    ) -> None:
        check_names("there is no render mode", filter(None, [render_mode]), ["rgb_array"])
        if not 2 <= (whole("render_size", render_size) or 0) <= 4096:
            raise Error(f"`render_size` is from 2 to 4096 pixels, not {render_size}")
        Recipe("").changed(parameters).single()
        self._scenario = Scenario(scenario, parameters=parameters)
        self._overlap, self._shows_percepts, self._render_size = overlap, percepts, render_size
        self._opened = self._scenario._loaded()
        world = World.read(_native.Seats(self._opened, [], False).describe())
        names = list(world.agents) if wanted is None else [it for name in wanted for it in world.find(name)]
        given = dict.fromkeys(names[:1] if is_single else names, options)
        if not given:
            raise Error("the environment is left with no agent")
        for name, own in each.items():
            check_names(
                "`each` cannot have", [name], [it for agent in given for it in (agent, world.agents[agent][0].name)]
            )
            given |= {agent: replace(given[agent], **own) for agent in world.find(name) if agent in given}
        self._metrics, self._seconds, self._warned = world.metrics, 0.0, set[str]()
        self._wishes = [_wish(*world.agents[name], own) for name, own in given.items()]
        learners = [(world.agents[name][0], own) for name, own in given.items()]
        self.seats = [
            Seat(name, number, Encoding(*learner, rows), *_weights(learner[1].reward, world.metrics))
            for number, (name, learner, rows) in enumerate(zip(given, learners, self._sizes(learners), strict=True))
        ]
        self._is_measured = any(seat.weights for seat in self.seats)
        self._table = self._lay_table()
        _warn(self._table.take_warnings())

    def _lay_table(self) -> _native.Seats:
        table = _native.Seats(self._opened, self._wishes, self._overlap)
        for seat in self.seats:
            table.lay_out(seat.number, seat.encoding.observations._blocks)
        return table

    def _sizes(self, learners: list[tuple[Role, Options]]) -> list[dict[str, int]]:
        """Plays at random to see how much room each role needs: what never varies exactly, and else twice the most."""
        trial = [Encoding(role, own, dict.fromkeys(unsized(role), _FEWEST_ROWS)).actions for role, own in learners]
        seen = {(role.name, key): set[int]() for role, own in learners for key in unsized(role) if key not in own.rows}
        for seed in range(_TRIAL_GAMES if seen else 0):
            table, random = _native.Seats(self._opened, [(*it[:3], None) for it in self._wishes], False), Random(seed)
            with watching(self._opened.owns):
                table.start(seed)
            for _ in range(_TRIAL_TURNS):
                with watching(self._opened.owns):
                    standings = [standing for standing, _ in table.advance()[2]]
                for number in (at for at, standing in enumerate(standings) if standing == "turn"):
                    role, percepts = learners[number][0], table.percepts(number)
                    for kind in role.percepts:
                        things = percepts[kind.name]
                        seen.get((role.name, kind.name), set()).add(len(things))
                        for it in (it for it in kind.fields if (role.name, kind.key(it)) in seen):
                            seen[role.name, kind.key(it)].update(len([*leaves(one.get(it.name))]) for one in things)
                    table.answer(number, *trial[number]._draw(random, percepts) or (None, {}))
                if "turn" not in standings and "busy" not in standings:
                    break
        return [{key: _room(counts) for (name, key), counts in seen.items() if name == it.name} for it, _ in learners]

    def reset(self, seed: int) -> None:
        """Plays up to a learner's first turn. Whatever happens before that counts in the first step."""
        with watching(self._opened.owns):
            self._table.start(whole("seed", seed) or 0)
        metrics = self._table.metrics() if self._is_measured else []
        for seat in self.seats:
            seat.is_live, seat.reward, seat.score = True, 0.0, 0.0
            seat.score = _score(seat, metrics)
        self.advance()

    def answer(self, seat: Seat, action: Any) -> None:
        if not seat.is_live:
            raise Error(f"`{seat.name}` is in no game; call `reset`")
        actions = seat.encoding.actions
        chosen = actions._decode(action, {kind: self._table.ids(seat.number, kind) for kind in actions._linked})
        self._table.answer(seat.number, *chosen or (None, {}))

    def advance(self) -> None:
        """Plays until a learner has a turn, or none is left."""
        is_waiting = True
        while is_waiting:
            with watching(self._opened.owns):
                self._seconds, has_warnings, standings = self._table.advance()
            if has_warnings:
                _warn(self._table.take_warnings())
            metrics = self._table.metrics() if self._is_measured else []
            for seat, (standing, reward) in zip(self.seats, standings, strict=True):
                seat.standing = standing
                if reward is not None:
                    seat.reward, seat.was_rewarded = seat.reward + seat.world_weight * reward, True
                if seat.weights:
                    score = _score(seat, metrics)
                    seat.reward, seat.score = seat.reward + (score - seat.score), score
            words = [standing for standing, _ in standings]
            is_waiting = "turn" not in words and "busy" in words

    def observe(self, seat: Seat) -> tuple[Vector, dict[str, Any]]:
        numbers, overflow, ended = self._table.observe(seat.number)
        info: dict[str, Any] = {"seconds": self._seconds, "ended": ended}
        if (mask := self.mask(seat)) is not None:
            info["action_mask"] = mask
        if self._shows_percepts:
            info["percepts"] = self._table.percepts(seat.number)
        if overflow and (block := seat.encoding.observations._blocks[overflow[0]]).rows:
            message = f"`{seat.name}` perceives {overflow[1]} of `{block.kind}`, and its observation holds {block.rows}"
            self._warn_once(block.kind, message, f'give `rows={{"{block.kind}": N}}`')
        return np.frombuffer(numbers, np.float32), info

    def mask(self, seat: Seat) -> NDArray[np.int8] | None:
        actions = seat.encoding.actions
        mask = actions._mask({kind: self._table.ids(seat.number, kind) for kind in actions._linked})
        if mask is not None and seat.standing == "busy":
            mask[0], mask[1:] = 1, 0
        return mask

    def report(self, seat: Seat) -> tuple[Vector, float, bool, bool, dict[str, Any]]:
        """What a step gives a learner."""
        (observation, info), reward, seat.reward = self.observe(seat), seat.reward, 0.0
        if seat.is_done:
            seat.is_live, info["metrics"] = False, dict(zip(self._metrics, self._table.metrics(), strict=True))
            if seat.world_weight and not seat.weights and not seat.was_rewarded:
                advice = f"if it never does, give `reward=` one of its metrics: {', '.join(self._metrics)}"
                self._warn_once(seat.name, f"the world gave `{seat.name}` no reward in a whole game", advice)
        return observation, reward, seat.standing == "terminated", seat.standing == "truncated", info

    def _warn_once(self, key: str, message: str, advice: str) -> None:
        if key not in self._warned:
            self._warned.add(key)
            _warn([Diagnostic("warning", f"{message}; {advice}", advice)])

    def render(self) -> NDArray[np.uint8]:
        painted = self._table.paint(self._render_size)
        if painted is None:
            raise Error("this world draws no scene")
        return np.frombuffer(painted[1], np.uint8).reshape(*painted[0], 3)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_opened": None, "_table": self._table.save()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state
        game, self._opened = state["_table"], state["_opened"] or self._scenario._loaded()
        self._table = self._lay_table()
        self._table.take_warnings()
        if game is not None:
            self._table.restore(*game)

    def __deepcopy__(self, memo: dict[int, Any]) -> Games:
        """The copy shares what never changes, so that a search can make many."""
        for seat in self.seats:
            memo.setdefault(id(seat.encoding), seat.encoding)
        twin = object.__new__(Games)
        own = {"seats": copy.deepcopy(self.seats, memo), "_warned": set(self._warned), "_table": self._table.save()}
        twin.__setstate__(self.__dict__ | own)
        return twin


def _wish(role: Role, nth: int, options: Options) -> Wish:
    def written(value: Any) -> str | None:
        return None if value is None or value is False else json.dumps(value, default=_simpler)

    return role.name, nth, written(options.pace_ms), written(options.player)


def _simpler(value: Any) -> Any:
    if (plain := dict(value) if isinstance(value, Mapping) else _toml.plain(value)) is value:
        raise TypeError(f"a pace or a player holds numbers, text, lists and dicts, not {value!r}")
    return plain


def _weights(reward: str | Mapping[str, float], metrics: list[str]) -> tuple[float, list[tuple[int, float]]]:
    """That of the world's own rewards, and those of metrics by their place."""
    if not isinstance(reward, str | Mapping):
        raise TypeError(f"`reward` is a name, or a dict of names and weights, not {reward!r}")
    weights = {reward: 1.0} if isinstance(reward, str) else {name: float(it) for name, it in reward.items()}
    check_names("there is no metric", weights, ["world", *metrics])
    if not all(map(math.isfinite, weights.values())):
        raise Error(f"the weights of a reward must be finite, not {reward!r}")
    return weights.pop("world", 0.0), [(metrics.index(name), weight) for name, weight in weights.items()]


def _score(seat: Seat, metrics: list[float]) -> float:
    """It stays as it was while one of its metrics has no value."""
    score = sum(weight * metrics[at] for at, weight in seat.weights)
    return score if math.isfinite(score) else seat.score


def _room(counts: set[int]) -> int:
    most = max(counts, default=0)
    return most if most and len(counts) == 1 else max(_FEWEST_ROWS, 2 * most)
