"""Gives a Python function, generator or object its turns as a mind."""

from __future__ import annotations

import copy
import inspect
import json
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, cast

from ..minds import Action, Me, _link
from .faults import Mistake
from .names import advice
from .picture import Kind, Picture
from .values import plain, seconds

if TYPE_CHECKING:
    from .._native import Seam

Thought = tuple[int | None, bool | None, object, str]
"""When to wake in microseconds, the verdict and its value, and the trace."""


class Loaded:
    """A mind with its role. A class takes the scenario's settings when it is made, and anything else at each call."""

    def __init__(self, mind: Any, origin: str, description: str) -> None:
        self.origin, about = origin, json.loads(description)
        self.mind, self.role, self.is_open, self.serves = mind, about["role"], about["open"], about["serves"]
        self.settings = {name.replace("-", "_"): value for name, value in about["settings"].items()}
        self.kinds = {
            name.replace("-", "_"): Kind(
                name, count, {k.replace("-", "_"): it for k, it in fields.items()}, self.is_open
            )
            for name, (count, fields) in about["kinds"].items()
        }
        self._check()

    def spawn(self, seam: Seam, seed: int) -> Turns:
        return Turns(self, seam, seed)

    def _check(self) -> None:
        mind, is_class = self.mind, isinstance(self.mind, type)
        if not callable(mind) or (is_class and "__call__" not in dir(mind)):
            help = "a mind is a function of the agent, or a class with `def __call__(self, me)`"
            raise Mistake(f"{getattr(mind, '__name__', mind)!r:.80} cannot be called as a mind", help, mind)
        if inspect.iscoroutinefunction(mind):
            raise Mistake("a mind cannot be `async`", "write a generator, which waits with `yield`", mind)
        try:
            signature = inspect.signature(mind)
        except (TypeError, ValueError):
            return
        try:
            signature.bind(*[] if is_class else [None], **self.settings)
        except TypeError as error:
            known = list(signature.parameters)[0 if is_class else 1 :]
            wrong = next((name for name in self.settings if name not in known), None)
            help = (wrong and advice(wrong, known)) or "it is given the agent, and the scenario's `settings` by name"
            raise Mistake(f"the mind cannot be called: {error}", help, mind) from None


class Turns:
    """One agent's mind in one game."""

    def __init__(self, loaded: Loaded, seam: Seam, seed: int) -> None:
        self.origin = loaded.origin
        self.picture = Picture(loaded.kinds, loaded.is_open)
        self._me = Me(loaded.role, self.picture, seam, seed)
        is_class, settings = isinstance(loaded.mind, type), copy.deepcopy(loaded.settings)
        self._mind, self._settings = (loaded.mind(**settings), {}) if is_class else (loaded.mind, settings)
        self._is_shared, self._serves = not is_class, loaded.serves
        self._steps: Generator[object, Any, object] | None = None
        self._awaited: Action | None = None
        self._alarm: int | None = None

    def think(self, now: int) -> Thought:
        me, picture = self._me, self.picture
        awaited, alarm = self._awaited, self._alarm
        if (awaited is not None and awaited.status == "running") or (alarm is not None and now < alarm):
            return alarm, None, None, ""
        me.now, me.events, me.reward, picture.events, picture.reward = now / 1e6, picture.events, picture.reward, [], 0
        was_waiting = self._steps is not None
        result = self._run(now)
        if was_waiting and self._steps is None and (_verdict(result)[0] is None or not self._serves):
            me.events, me.reward = [], 0.0
            result = self._run(now)
        is_done, value = (None, None) if result is None else _verdict(result)
        return self._alarm, is_done, value, self._trace() if me._lines else ""

    def interrupt(self, now: int) -> Thought:
        steps, self._steps, self._awaited, self._alarm = self._steps, None, None, None
        if steps is not None:
            self._me.now = now / 1e6
            steps.close()
        return None, None, None, self._trace()

    def copy(self, seam: Seam) -> Turns:
        """For a reload of other minds. Python cannot copy a generator, so one that waits starts over."""
        memo = {
            id(self._me._seam): seam,
            id(self._steps): None,
            **({id(self._mind): self._mind} if self._is_shared else {}),
        }
        return copy.deepcopy(self, memo)

    def _run(self, now: int) -> object:
        """Calls the mind, or resumes it. Gives what it returns, or None if it waits."""
        answer, self._awaited, self._alarm = self._awaited, None, None
        if self._steps is None:
            result = self._mind(self._me, **self._settings)
            if not inspect.isgenerator(result):
                return result
            self._steps, answer = cast("Generator[object, Any, object]", result), None
        try:
            wait = self._steps.send(answer)
            while not self._wait_for(wait, now):
                error = TypeError(f"a mind yields an action, seconds or nothing, but not {wait!r}")
                wait = self._steps.send(wait) if isinstance(wait, Action) else self._steps.throw(error)
        except StopIteration as ending:
            self._steps = None
            return ending.value
        return None

    def _wait_for(self, wait: object, now: int) -> bool:
        if isinstance(wait, Action):
            self._awaited = wait if wait.status == "running" else None
            return self._awaited is not None
        try:
            self._alarm = None if wait is None else now + max(1000, round(seconds(wait, "a wait") * 1e6))
        except ValueError:
            return False
        return True

    def _trace(self) -> str:
        lines, self._me._lines = self._me._lines, []
        return "".join(lines)


def _verdict(result: Any) -> tuple[bool | None, object]:
    """Whether a task is done, and its value."""
    if isinstance(result, Action):
        is_done, value = None if result.running else bool(result), result.value
    elif result is None or isinstance(result, bool):
        is_done, value = result, None
    elif isinstance(result, tuple) and len(result) == 2 and result[0] is True:
        is_done, value = result
    else:
        raise TypeError(
            f"the mind returned {result!r:.80}, but it acts by calling `me.act`;"
            " for a function from an observation to an action, use mindwright.gym.policy"
        )
    return is_done, None if value is None else plain(value, _link)
