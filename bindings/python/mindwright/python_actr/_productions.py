"""Turns methods into productions, for the native cycle to match and fire."""

from __future__ import annotations

import ast
import builtins
import inspect
import linecache
import warnings
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from .. import _native
from ..errors import Error
from ._faults import fault
from ._model import Model


@lru_cache(maxsize=8)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    found = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {(node.name, (node.decorator_list[0] if node.decorator_list else node).lineno): node for node in found}


def definition(code: CodeType) -> ast.FunctionDef:
    """A function's source, parsed."""
    file = code.co_filename
    linecache.checkcache(file)
    node = _definitions("".join(linecache.getlines(file))).get((code.co_name, code.co_firstlineno))
    if node is None:
        message, advice = f"cannot find the source of `{code.co_name}`", "define productions in a file or a notebook"
        raise fault(message, advice, (file, code.co_firstlineno))
    return node


def conditions(spec: Any) -> list[Any]:
    """The conditions that one argument's default stands for."""
    return list(spec) if isinstance(spec, (list, tuple)) else [spec]


@lru_cache(maxsize=4096)
def _read(code: CodeType, file: str) -> tuple[CodeType, list[ast.stmt], dict[str, int]]:
    """A function's body, as a block whose variables are a dict and as statements, and the line of each argument."""
    node = definition(code)
    try:
        body = compile(ast.Module(node.body, []), file, "exec", dont_inherit=True)
    except SyntaxError as error:
        advice = "a production runs to its end at once; a module's method, which takes `self`, may return or yield"
        raise fault(f"{error.msg}: `{code.co_name}` is a production", advice, (file, error.lineno or 1)) from None
    return body.replace(co_name=code.co_name), node.body, {it.arg: it.lineno for it in node.args.args}


class _Rule(NamedTuple):
    production: Production
    pattern: _native.SlotPattern
    subjects: list[tuple[Any, dict[str, Any] | None]]
    given: dict[str, Any] | None
    guard: Callable[[dict[str, Any]], bool] | None
    body: CodeType


class Production:
    """One rule. Utility learners keep their own figures for it as its attributes."""

    bound: dict[str, Any] | None = None
    _given: dict[str, Any] | None = None

    def __init__(self, system: ProductionSystem, name: str, function: FunctionType) -> None:
        code = function.__code__
        self.system, self.name, self.original_func = system, name, function
        specs = dict(zip(code.co_varnames, function.__defaults__ or (), strict=False))
        self.base_utility: float = specs.pop("utility", 0)
        self._body, self._statements, self._lines = _read(code, code.co_filename)
        if not isinstance(self.base_utility, (int, float)):
            raise fault(f"the utility of `{name}` is not a number", "write `utility=0.5`", self._place("utility"))
        self._match_on(specs)
        if written := self._pattern.unbound(None):
            message = f"`{name}` can never fire: it tests `{written}`, but nothing binds `{written.strip('!:')}`"
            warnings.warn_explicit(message, UserWarning, code.co_filename, code.co_firstlineno)

    def _match_on(self, specs: dict[str, Any]) -> None:
        self.pattern_specs, self.keys = specs, list(specs)
        self._others: list[tuple[str, Any]] = []
        texts = []
        for place, (key, spec) in enumerate(self.pattern_specs.items()):
            for each in conditions(spec):
                if isinstance(each, str):
                    texts.append((place, each))
                    self._check(key, each)
                elif each is None or callable(each):
                    self._others.append((key, each))
                else:
                    advice = "give text, `None` for an empty buffer, or a function of the module and the variables"
                    raise fault(f"`{key}={each!r}` is not a pattern", advice, self._place(key))
        self._pattern = _native.SlotPattern(texts)

    def _place(self, key: str) -> tuple[str, int]:
        return self._body.co_filename, self._lines[key]

    def _check(self, key: str, text: str) -> None:
        try:
            _native.SlotPattern([(0, text)])
        except Error as error:
            raise fault(error.message, error.help, self._place(key)) from None

    def _rule(self, context: dict[str, Any]) -> _Rule:
        for key in self.keys:
            if key not in context:
                known = ", ".join(sorted(name for name, value in context.items() if isinstance(value, Model)))
                message = f"`{self.name}` matches on `{key}`, which the model does not have"
                raise fault(message, f"it has {known}", self._place(key))
        others = [(context[key], test) for key, test in self._others]

        def guard(bound: dict[str, Any]) -> bool:
            return all(_is_empty(it) if test is None else test(it, bound) for it, test in others)

        subjects = [
            (it, vars(it) if isinstance(it, _native.BufferPart) else None) for it in map(context.get, self.keys)
        ]
        return _Rule(self, self._pattern, subjects, self._given, guard if others else None, self._body)


def _is_empty(thing: Any) -> bool:
    return thing is None or (hasattr(thing, "__len__") and len(thing) == 0)


class ProductionSystem(Model):
    """A model whose methods are productions. Of those that match, one is picked at random and fires in due time.

    Each argument names a buffer or module, and its default is the pattern. A method with no arguments runs once, at
    the start. A body sees the model's attributes, the pattern's variables, `self`, and the outermost model as `top`.
    """

    production_time: float = 0.05
    production_match_delay: float = 0

    def _before_children(self) -> None:
        found = [
            Production(self, name, function)
            for name, function in inspect.getmembers(type(self), inspect.isfunction)
            if not name.startswith("_") and function.__code__.co_argcount == len(function.__defaults__ or ())
        ]
        self._productions = [production for production in found if production.keys]
        self._openers = [production for production in found if not production.keys]
        self._learners: list[Any] = vars(self).get("_learners", [])
        self._rules: list[_Rule] = []
        _native.start_productions(self, isinstance(self, ACTR))

    def _after_children(self) -> None:
        pass

    def __deepcopy__(self, memo: dict[int, Any]) -> Model:
        if self._is_alive():
            raise fault("cannot copy an agent that has come to life", "make another from its class")
        return super().__deepcopy__(memo)

    def _prepare(self) -> None:
        """The first step of the cycle: fixes what the names in productions mean, and runs the initialisers."""
        lineage, outer = self._lineage(), dict[str, Any]()
        for production in self._productions + self._openers:
            outer |= production.original_func.__globals__
        context: dict[str, Any] = {
            key: value
            for model in reversed(lineage)
            for key, value in vars(model).items()
            if not key.startswith("_") and key != "parent" and not isinstance(value, _native.Method)
        }
        context.update(self=self, top=lineage[-1], __builtins__=outer | vars(builtins))
        self._context, self._wakes_on = context, lineage[-1].changes
        self._rules = [production._rule(context) for production in self._productions]
        for production in self._openers:
            self.sch.bound = production.bound = {}
            exec(production._body, context, production.bound)  # noqa: S102


class ACTR(ProductionSystem):
    """An ACT-R agent: the matching production of greatest utility fires, if it still matches when its time is up.

    `production_time` and `production_threshold` may be functions or methods, which are called at each choice.
    """

    production_time_sd: float | None = None
    production_threshold: float | None = None

    def __init__(self, log: Any = None) -> None:
        super().__init__(log)
        self._learners = []

    def add_adaptor(self, module: Any) -> None:
        """Adds a part that gives productions utility."""
        self._learners.append(module)
        for production in self._productions:
            module.create(production)

    def _learn(self, production: Production, parents: list[Production]) -> None:
        self._productions.append(production)
        for learner in self._learners:
            learner.create(production, parents)
        self._rules.append(production._rule(self._context))

    def reward(self, value: float) -> None:
        """Rewards the productions that led here; a negative value punishes them."""
        for learner in self._learners:
            learner.reward(value)

    def success(self) -> None:
        """A reward of 1."""
        self.reward(1)

    def failure(self) -> None:
        """A reward of -1."""
        self.reward(-1)

    def get_activation(self, production: Production | str | None = None) -> Any:
        """A production's utility now, noise included; or, with no argument, that of each by name."""
        if production is None:
            return {each.name: self.get_activation(each) for each in self._productions}
        found = self._find(production)
        total = found.base_utility
        for learner in self._learners:
            total += learner.utility(found)
        return total

    def _find(self, production: Production | str) -> Production:
        if isinstance(production, Production):
            return production
        for each in self._productions:
            if each.name == production:
                return each
        raise fault(f"there is no production `{production}`", f"try {', '.join(it.name for it in self._productions)}")
