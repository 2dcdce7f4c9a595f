"""Models: objects in simulated time, which hold one another and hear of one another's changes."""

from __future__ import annotations

import copy
import inspect
from random import Random
from types import FunctionType, MethodDescriptorType, ModuleType
from typing import TYPE_CHECKING, Any

from .. import _native
from . import _log

#: A time limit takes effect after all else that happens at that instant.
_LAST = -9999999

#: What joins a model to its simulation. A copy does without, and is joined anew.
_WIRING = frozenset({"sch", "changes", "random", "parent", "log", "_live_log", "_children", "_context", "_wakes_on"})


class Model(_native.Part):
    """An environment, a thing in it, or a module of an agent.

    A model comes to life when it is run, is given another model as an attribute, or is given to one. It then takes
    its own copy of its class's attributes, and `start` is called. From then on, calling a method that yields starts a
    process: it yields seconds to let them pass, a method to wait for its next end, or a tuple to wait for the first.

    A plain `Model` that is given to a living one takes the attribute's `name`. `thing.parent = None` takes it out.
    """

    name = "top"
    parent: Any
    sch: _native.Scheduler
    changes: _native.Trigger
    random: Random
    log: _log.Log
    _children: dict[str, Model]

    def __init__(self, log: _log.Log | None = None, **keys: Any) -> None:
        self._given_log = log
        for key, value in keys.items():
            setattr(self, key, value)

    if TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any: ...

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, str(key))

    def __setattr__(self, key: str, value: Any) -> None:
        if key == "parent" and value is None and self._is_alive() and self.parent is not None:
            self.parent._children = {name: it for name, it in self.parent._children.items() if it is not self}
        object.__setattr__(self, key, value)
        if key.startswith("_") or key in ("parent", "name"):
            return
        if key == "log":
            vars(self).pop("_live_log", None)
            if isinstance(value, _log.Log) and value:
                self._live_log = value
            return
        if isinstance(value, Model):
            if self._is_alive() and vars(value).get("parent") is None and value is not self._lineage()[-1]:
                value.name = key
            self._awaken(held_back=value)
            self._adopt(key, value)
        self._announce(key, value)

    def __deepcopy__(self, memo: dict[int, Any]) -> Model:
        twin = memo[id(self)] = type(self).__new__(type(self))
        for key, value in vars(self).items():
            if not (self._is_alive() and (key in _WIRING or isinstance(value, _native.Method))):
                vars(twin)[key] = _copied(value, memo)
        return twin

    def start(self) -> Any:
        """Called when the model comes to life."""

    def run(self, limit: float | None = None, func: Any = None) -> None:
        """Runs until nothing is left to do, `stop` is called, or `limit` more seconds have passed."""
        self._awaken()
        stops = [self.sch.stop]
        if limit is not None:
            self.sch.add(lambda: stops[0]() if stops else None, limit, priority=_LAST)
        if func is not None:
            self.sch.add(func)
        try:
            self.sch.run()
        except BaseException:
            # The limit of a run that failed must not cut the next one short.
            stops.clear()
            raise

    def stop(self) -> None:
        """Ends the run."""
        self._awaken()
        self.sch.stop()

    def now(self) -> float:
        """The simulated time, in seconds."""
        return self.sch.time if self._is_alive() else 0.0

    def get_children(self) -> list[Model]:
        """The models that this one holds."""
        self._awaken()
        return list(self._children.values())

    def _is_alive(self) -> bool:
        return "_children" in vars(self)

    def _awaken(self, parent: Model | None = None, held_back: Model | None = None) -> None:
        if self._is_alive():
            return
        state = vars(self)
        state.update(_children={}, changes=_native.Trigger(), log=_log.Silent())
        self._join(parent)
        if isinstance(state.get("_given_log"), _log.Log):
            self.log = state["_given_log"]
        self._take_members()
        self._before_children()
        for key, value in list(state.items()):
            if isinstance(value, Model) and value is not held_back and not key.startswith("_") and key != "parent":
                self._adopt(key, value)
        self._after_children()

    def _before_children(self) -> None:
        pass

    def _after_children(self) -> None:
        self.start()

    def _take_members(self) -> None:
        """Copies the class's data together, so that what was shared stays shared, and makes its methods live."""
        state, memo = vars(self), dict[int, Any]()
        members = {key: value for kind in reversed(type(self).__mro__) for key, value in vars(kind).items()}
        for key in sorted(members):
            value = members[key]
            if key.startswith("_") or key in ("run", "now", "get_children", "parent"):
                continue
            if key == "name" and type(self) is Model:
                continue
            if isinstance(value, (FunctionType, MethodDescriptorType)):
                state[key] = _native.Method(self, value.__get__(self), inspect.isgeneratorfunction(value))
            elif "_furnished" in state or (hasattr(type(value), "__get__") and not isinstance(value, Model)):
                continue
            elif isinstance(value, type) and issubclass(value, Model):
                state[key] = value()
            elif key == "log":
                self.log = value
            else:
                state[key] = _copied(value, memo)
        state["_furnished"] = True

    def _lineage(self) -> list[Model]:
        """This model, the one that holds it, and so on."""
        return [self, *([] if self.parent is None else self.parent._lineage())]

    def _join(self, parent: Model | None) -> None:
        state = vars(self)
        if parent is None:
            state.update(sch=_native.Scheduler(_log.CLOCK), random=state.pop("_random", None) or Random(), parent=None)
        else:
            state.update(sch=parent.sch, random=parent.random, parent=parent)
        self._connect(state, self.sch, [model.changes for model in self._lineage()])
        for child in self._children.values():
            child._join(self)

    def _adopt(self, key: str, child: Model) -> None:
        if not child._is_alive():
            self._children[key] = child
            child._awaken(self)
        elif child.parent is None and child is not self._lineage()[-1]:
            self._children[key] = child
            if child.sch is not self.sch:
                self.sch.extend(child.sch)
            child._join(self)


def _copied(value: Any, memo: dict[int, Any]) -> Any:
    return value if isinstance(value, ModuleType) else copy.deepcopy(value, memo)


def log_everything(model: Model, log: _log.Log | None = None) -> None:
    """Logs the present values of a model and of all that it holds, and each later change."""
    if not model._is_alive():
        model.run(limit=0)
    model.log = log = _log.log() if log is None else log
    public = [(key, value) for key, value in vars(model).items() if key[:1] != "_" and key not in ("name", "parent")]
    for key, value in public:
        if value is None or isinstance(value, (str, int, float)):
            setattr(log, key, value)
    for key, value in public:
        if isinstance(value, Model) and value._is_alive() and value.parent is model:
            log_everything(value, getattr(log, key))
