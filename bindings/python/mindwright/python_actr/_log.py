"""The log: one for the process, which prints each value with the simulated time."""

from __future__ import annotations

import atexit
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import _native
from . import _records

CLOCK = _native.Clock()


def _run_number() -> int:
    """Names a run's files. Python ACT-R draws it from the global stream too, so seeded scripts stay in step."""
    return random.randrange(0x7FFFFFFF)


@dataclass
class _Book:
    screen: bool = True
    summary: bool = False
    html: bool = False
    data: bool = False
    directory: str | None = None
    run: int = field(default_factory=_run_number)
    latest: dict[str, object] = field(default_factory=dict)
    entries: list[_records.Entry] = field(default_factory=list)

    def write(self, name: str, value: Any) -> None:
        if name == "time":
            CLOCK.set(value)
            return
        if self.summary or self.data:
            self.latest[name] = value
        if self.html:
            self.entries.append((CLOCK.read(), name, str(value)))
        if self.screen:
            print(f"{CLOCK.read():8.3f} {name} {value!s}")

    def save(self) -> None:
        texts = {}
        if self.data and (latest := self.latest | ({"time": CLOCK.read()} if CLOCK.read() > 0 else {})):
            texts["data"] = _records.data_text(latest)
        if self.html and self.entries:
            texts["html"] = _records.page_text(self.entries)
        if texts:
            _records.save(Path(self.directory or _records.script()), self.run, texts)


_BOOK = _Book()


class Log:
    """Assigning to `log.a.b` or `log.a[1]` records a value under that name; `log._` records it under no name."""

    __slots__ = ("__name",)
    __name: str

    def __init__(self, name: str = "") -> None:
        object.__setattr__(self, "_Log__name", name)

    def __getattr__(self, key: str) -> Log:
        if key.startswith("__"):
            raise AttributeError(key)
        return type(self)(f"{self.__name}.{key}" if self.__name else key)

    def __getitem__(self, key: object) -> Log:
        return type(self)(f"{self.__name}[{key}]")

    def __setattr__(self, key: str, value: object) -> None:
        if self:
            _BOOK.write(self.__name if key == "_" else f"{self.__name}.{key}" if self.__name else key, value)

    def __setitem__(self, key: object, value: object) -> None:
        if self:
            _BOOK.write(f"{self.__name}[{key}]", value)

    def __deepcopy__(self, memo: dict[int, Any]) -> Log:
        return self


class Silent(Log):
    """The log of a model that is not being logged."""

    __slots__ = ()

    def __bool__(self) -> bool:
        return False


def log(
    screen: bool | None = None,
    html: bool | None = None,
    data: bool | None = None,
    summary: bool | None = None,
    directory: str | None = None,
) -> Log:
    """The log. `screen` prints values as they come, and `summary` prints the last of each at the end.

    At the end, `data` saves those last values and `html` a table of all, in `directory`: by default, the script's path
    without `.py`.
    """
    given = {"screen": screen, "html": html, "data": data, "summary": summary, "directory": directory}
    vars(_BOOK).update({key: value for key, value in given.items() if value is not None})
    return Log()


@atexit.register
def finished(flush: bool = True) -> None:
    """Gives the summary and the files asked for, and starts the log afresh. It is also called when Python exits."""
    if _BOOK.summary:
        if CLOCK.read() > 0:
            print(f"Total time: {CLOCK.read():8.3f}")
        for name, value in sorted(_BOOK.latest.items()):
            print(f" {name} {value!s}")
    _BOOK.save()
    print("end...")
    _BOOK.latest, _BOOK.entries, _BOOK.run = {}, [], _run_number()
    CLOCK.set(0.0)
