"""Carries an exception from a user's code, on any thread, to the call that waits for it."""

from __future__ import annotations

import ctypes
import inspect
import linecache
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import get_ident
from typing import Any

from ..errors import Error

Place = tuple[str, str, int, int]
"""A file's name and text, and a range of its bytes."""

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_watches: list[Watch] = []


class Mistake(Exception):
    """Something is wrong with how a world or a mind is declared. It becomes a diagnostic, located at `subject`."""

    def __init__(self, message: str, help: str | None = None, subject: Any = None) -> None:
        super().__init__(message)
        self.help, self.subject = help, subject


class Watch:
    """While a call lasts, the first exception that the worlds and minds which it `owns` have raised on each thread."""

    def __init__(self, owns: Callable[[str], bool]) -> None:
        self.raised: dict[int, BaseException] = {}
        self.owns = owns
        self.shared: set[int] = set()
        """The threads whose exceptions another call owns too, since it plays the same scenario meanwhile."""

    def disown_shared(self) -> None:
        """For a call that knows its own games to have had no fault."""
        for thread in self.shared.copy():
            self.raised.pop(thread, None)

    def check(self) -> None:
        """Raises the first of them."""
        for error in self.raised.copy().values():
            raise error


@contextmanager
def watching(owns: Callable[[str], bool]) -> Iterator[Watch]:
    """Around a call to the engine. The exception of a world or mind that it `owns` takes the place of its result."""
    watch = Watch(owns)
    _watches.append(watch)
    try:
        yield watch
    except Error:
        if not watch.raised:
            raise
    except BaseException:
        _end_strays(lambda origin: owns(origin) and not any(it.owns(origin) for it in _watches if it is not watch))
        raise
    finally:
        _watches.remove(watch)
    watch.check()


def _end_strays(owns: Callable[[str], bool]) -> None:
    """Raises an exception in code that a stopped call has left running, such as a mind in an endless loop.

    Signals reach only the main thread, and one that still ran Python at the exit would abort the process.
    """
    for thread in _strays(owns):
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
    deadline = time.monotonic() + 1
    while _strays(owns) and time.monotonic() < deadline:
        time.sleep(0.01)


def _strays(owns: Callable[[str], bool]) -> set[int]:
    """The other threads that are inside a method of a `Frames` or a `Turns` with such an `origin`."""
    return {
        thread
        for thread, top in sys._current_frames().items()
        for frame, _ in (traceback.walk_stack(top) if thread != get_ident() else ())
        if frame.f_globals.get("__package__") == __package__
        and (origin := getattr(frame.f_locals.get("self"), "origin", None))
        and owns(origin)
    }


def is_given_up(origin: str) -> bool:
    """Whether the game on this thread has had an exception that its call will raise, so that it need not go on."""
    for watch in _watches.copy():
        if watch.raised and get_ident() in watch.raised and watch.owns(origin):
            return True
    return False


def explain(origin: str, error: BaseException) -> tuple[str, str | None, Place | None]:
    """Hands an exception to the calls that watch, and gives its diagnostic's message, help and place."""
    if isinstance(error, Mistake):
        return str(error), error.help, _definition(error.subject)
    owners = [watch for watch in _watches.copy() if watch.owns(origin)]
    for watch in owners:
        watch.shared.update([get_ident()] if len(owners) > 1 else [])
        watch.raised.setdefault(get_ident(), error)
    account = traceback.TracebackException.from_exception(error)
    account.stack[:] = [frame for frame in account.stack if not frame.filename.startswith(_PACKAGE)]
    place = _line(account.stack[-1].filename, account.stack[-1].lineno) if account.stack else None
    if isinstance(error, SyntaxError) and error.filename:
        return f"SyntaxError: {error.msg}", None, _line(error.filename, error.lineno) or place
    summary = str(error).partition("\n")[0]
    message = f"{type(error).__name__}: {summary}" if summary else type(error).__name__
    return message, "".join(account.format()).rstrip() if account.stack else None, place


def _definition(subject: Any) -> Place | None:
    code = getattr(subject, "__code__", None)
    if code:
        return _line(code.co_filename, code.co_firstlineno)
    with suppress(OSError, TypeError):
        return _line(inspect.getfile(subject), inspect.getsourcelines(subject)[1])
    return None


def _line(file: str, number: int | None) -> Place | None:
    lines = [line.encode(errors="replace") for line in linecache.getlines(file)]
    if not number or number > len(lines):
        return None
    start, line = sum(map(len, lines[: number - 1])), lines[number - 1]
    return file, b"".join(lines).decode(), start + len(line) - len(line.lstrip()), start + len(line.rstrip())
