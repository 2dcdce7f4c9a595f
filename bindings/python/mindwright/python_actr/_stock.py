"""The methods whose work is done in Rust. A request does it in place, unless a subclass has its own method."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from .. import _native

_Method = TypeVar("_Method", bound=Callable[..., float])

#: Each such method, and the name of its equation.
STOCK: dict[Callable[..., float], str] = {}


def stock(method: _Method) -> _Method:
    """Marks a method that only calls its native equation."""
    STOCK[method] = method.__name__
    return method


def equation(kind: str) -> Callable[..., float]:
    """The `activation` method of a stock part."""

    def activation(self: Any, chunk: Any) -> float:
        """This part's share of a chunk's activation."""
        return _native.activation_share(kind, self, chunk)

    STOCK[activation] = kind
    return activation
