"""Production compilation: a request and the production that uses its answer become one."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable
from typing import Any

from ._chunks import Pattern
from ._productions import Production, conditions, definition
from ._utility import ProceduralSubModule

Variables = dict[str, Any]


def _assignments(variables: Variables, beside: ast.stmt) -> list[ast.stmt]:
    made = (ast.Assign([ast.Name(name, ast.Store())], ast.Constant(value)) for name, value in variables.items())
    return [ast.fix_missing_locations(ast.copy_location(it, beside)) for it in made]


def _fixed(condition: Any, variables: Variables) -> Any:
    """A condition that keeps to these variables, whichever production it is in."""
    if isinstance(condition, str):
        pattern = Pattern(condition, variables)
        return lambda thing, _: pattern.match(thing) is not None
    return condition and (lambda thing, _: condition(thing, dict(variables)))


def _body_lines(production: Production) -> list[str]:
    """The lines after a production's arguments, comments too, unindented. A compiled one has none."""
    if isinstance(production, CompiledProduction):
        return []
    node = definition(production.original_func.__code__)
    lines, first = inspect.getsourcelines(production.original_func)
    header, opening = node.args.defaults[-1].end_lineno or node.lineno, node.body[0]
    lines[opening.lineno - first] = lines[opening.lineno - first].encode()[opening.col_offset :].decode()
    body = (line.strip() for line in lines[min(header + 1, opening.lineno) - first :])
    return [line for line in body if line and line != "):"]


class CompiledProduction(Production):
    """Does what two productions did in turn, in the one case that they did it in."""

    def __init__(
        self, name: str, pre: Production, pre_bound: Variables, post: Production, post_bound: Variables, by: PMCompile
    ) -> None:
        specs = {
            key: [_fixed(it, post_bound) for it in conditions(spec)]
            for key, spec in post.pattern_specs.items()
            if key != by.retrieve
        }
        kept = [it for it in pre._statements if ast.unparse(it).startswith(by.keep)]
        self.system, self.name, self.base_utility = pre.system, name, 0
        self._statements = [
            *_assignments(pre_bound, pre._statements[0]),
            *kept,
            *_assignments(post_bound, post._statements[0]),
            *post._statements,
        ]
        body = compile(ast.Module(self._statements, []), post._body.co_filename, "exec", dont_inherit=True)
        self._body, self._lines, self._given = body.replace(co_name=name), post._lines | pre._lines, pre_bound
        self._match_on(specs | pre.pattern_specs)


class PMCompile(ProceduralSubModule):
    """Learns to do without a retrieval: `PMCompile(keep='goal', request='memory.request', retrieve='fact')`.

    Two productions that fire in turn are joined if every line of the first starts with `request` or a name in `keep`,
    and the second tests `retrieve` and nothing else outside `keep`. The new one has a utility of 0 to begin with.
    """

    def __init__(self, keep: str | Iterable[str], request: str, retrieve: str) -> None:
        self.keep = (keep,) if isinstance(keep, str) else tuple(keep)
        self.request, self.retrieve = request, retrieve
        self.pre: list[Production] = []
        self.post: list[Production] = []
        self.compiled: dict[tuple[Any, ...], Production] = {}
        self._asker: tuple[Production, Variables] | None = None

    def create(self, prod: Any, parents: Any = None) -> None:
        lines = _body_lines(prod)
        asks = any(line.startswith(self.request) for line in lines)
        if asks and all(line.startswith((self.request, *self.keep)) for line in lines):
            self.pre.append(prod)
        if self.retrieve in prod.keys and {self.retrieve, *self.keep}.issuperset(prod.keys):
            self.post.append(prod)

    def firing(self, prod: Any) -> None:
        if self._asker is not None and prod in self.post:
            self.compile(*self._asker, prod, dict(prod.bound))
        self._asker = (prod, dict(prod.bound)) if prod in self.pre else None

    def compile(self, pre: Production, pre_bound: Variables, post: Production, post_bound: Variables) -> None:
        """Gives the agent the two as one, unless it has that already."""
        case = (pre, post, tuple(sorted(pre_bound.items())), tuple(sorted(post_bound.items())))
        if case not in self.compiled:
            name = f"{pre.name}-{post.name}-{len(self.compiled) + 1}"
            self.compiled[case] = CompiledProduction(name, pre, pre_bound, post, post_bound, self)
            self.parent._learn(self.compiled[case], [pre, post])
