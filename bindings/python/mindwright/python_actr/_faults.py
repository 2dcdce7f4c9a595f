"""Errors that point at the user's line, and the parts that are refused."""

from __future__ import annotations

import inspect
import linecache
from collections.abc import Callable, Generator
from typing import Any, NoReturn

from ..errors import Diagnostic, Error


def fault(message: str, advice: str | None, place: tuple[str, int] | None = None) -> Error:
    """An error at `place`, or else at the innermost line outside this package that is running."""
    frame = inspect.currentframe()
    while place is None and frame is not None:
        if frame.f_globals.get("__package__") != __package__:
            place = frame.f_code.co_filename, frame.f_lineno
        frame = frame.f_back
    file, line = place or ("<unknown>", 1)
    source = linecache.getline(file, line).rstrip()
    column = len(source) - len(source.lstrip()) + 1
    text = f"error: {message}\n  --> {file}:{line}:{column}\n   | {source.strip()}"
    return Error([Diagnostic("error", message, advice, file, line, column, text + f"\n   = help: {advice}")])


def blame(process: Generator[Any, Any, Any], error: BaseException) -> None:
    """Raises `error` at the `yield` where `process` stands."""
    frame = getattr(process, "gi_frame", None)
    if frame is not None and isinstance(error, Error):
        error = fault(error.message, error.help, (frame.f_code.co_filename, frame.f_lineno))
    process.throw(error)


def _refused(name: str, what: str, advice: str) -> Callable[..., NoReturn]:
    def refuse(*_arguments: object, **_keys: object) -> NoReturn:
        raise fault(f"`{name}`, {what}, is not supported", advice)

    refuse.__name__, refuse.__doc__ = name, f"Not supported: {what}."
    return refuse


display = _refused("display", "the window that shows a model", "remove the call; `log_everything` prints each change")
run = _refused("run", "the runner of scripts", "build and run the model in a loop of your own")
run_with = _refused("run_with", "the runner of scripts", "build and run the model in a loop of your own")
HDM = _refused("HDM", "holographic declarative memory", "use `Memory`")
