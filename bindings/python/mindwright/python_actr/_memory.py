"""Buffers and declarative memory."""

from __future__ import annotations

from typing import Any

from .. import _native
from ._chunks import Chunk
from ._faults import fault
from ._model import Model
from ._stock import stock


def slot_key(keyword: str) -> str | int:
    """The slot that a keyword argument names: `_0` is the first of those with no name."""
    return int(keyword[1:]) if keyword[:1] == "_" and keyword[1:].isdecimal() else keyword


class Buffer(_native.BufferPart, Model):
    """Holds one chunk, or `None`."""

    def __init__(self) -> None:
        self.chunk: Chunk | None = None

    def modify(self, /, **args: Any) -> None:
        """Changes slots that the chunk already has."""
        if self.chunk is None:
            raise fault("cannot modify an empty buffer", "`set` it first")
        for keyword, value in args.items():
            if slot_key(keyword) not in self.chunk:
                raise fault(f"the chunk '{self.chunk}' has no slot `{keyword}` to modify", "`set` a chunk that has it")
            self.chunk[slot_key(keyword)] = value
            self._announce("chunk", self.chunk)

    def isEmpty(self) -> bool:
        """Whether the buffer holds no slots."""
        return not self.chunk

    def __getitem__(self, key: Any) -> Any:
        return (self.chunk or {})[key]

    def __len__(self) -> int:
        return len(self.chunk or ())

    def __eq__(self, other: object) -> bool:
        return self.chunk == _contents(other)

    __hash__ = object.__hash__


def _contents(thing: object) -> object:
    return thing.chunk if isinstance(thing, Buffer) else thing


class Finst:
    """Marks on the last `size` things recalled or seen, each of which lasts `time` seconds."""

    def __init__(self, parent: Model, size: int = 4, time: float = 3.0) -> None:
        self.parent, self.size, self.time = parent, size, time
        self.obj: list[Any] = []

    def contains(self, o: object) -> bool:
        """Whether it is marked."""
        return o in self.obj

    def add(self, o: object) -> None:
        """Marks it."""
        _native.mark(self, o)

    def remove(self, o: object) -> None:
        """Takes its oldest mark away."""
        _native.unmark(self, o)


class Memory(_native.MemoryPart, Model):
    """Declarative memory. A chunk of activation A arrives in `buffer` after `latency * exp(-A)` seconds.

    If none reaches `threshold`, `error` is set after the time that the threshold would take. `busy` holds meanwhile.
    """

    def __init__(
        self,
        buffer: Buffer,
        latency: float = 0.05,
        threshold: float | None = 0,
        maximum_time: float = 10.0,
        finst_size: int = 4,
        finst_time: float = 3.0,
    ) -> None:
        super().__init__()
        self._buffer, self._latest_request = buffer, 0
        self.dm: list[Chunk] = []
        self.error = self.busy = False
        self.adaptors: list[Any] = []
        self.latency, self.threshold, self.maximum_time = latency, threshold, maximum_time
        self.partials: list[Partial] = []
        self.finst = Finst(self, finst_size, finst_time)
        self.record_all_chunks = False
        hooks = ("get_activation", "recall", "fail")
        self._customised = any(getattr(type(self), name) is not getattr(Memory, name) for name in hooks)

    def add(self, chunk: object, record: bool | None = None, **keys: Any) -> None:
        """Stores a copy of a chunk, or of a buffer's, or strengthens its equal.

        `record` logs its activations. The other arguments go to the memory's parts.
        """
        if self.error:
            self.error = False
        stored, is_new = self._look_up(chunk)
        for adaptor in self.adaptors:
            (adaptor.create if is_new else adaptor.merge)(stored, **keys)
        if is_new:
            stored.record = record
            self.dm.append(stored)

    def _look_up(self, contents: object) -> tuple[Chunk, bool]:
        """The stored chunk with these contents or else a new one, and whether it is new."""
        chunk = Chunk(_contents(contents), self.sch.bound if self._is_alive() else None)
        try:
            return self.dm[self.dm.index(chunk)], False
        except ValueError:
            return chunk, True

    def get_activation(self, chunk: object) -> float:
        """A chunk's activation now: the sum of what each part gives it. It may be given as text."""
        stored, is_new = (chunk, False) if isinstance(chunk, Chunk) else self._look_up(chunk)
        if is_new:
            raise fault(f"the chunk '{stored}' is not in this memory", "give all its slots, as they were added")
        return super().get_activation(stored)

    def clear(self) -> None:
        """Forgets every chunk."""
        self.dm.clear()

    def find_matching_chunks(self, pattern: str, threshold: float | None = None) -> list[Chunk]:
        """The chunks that match and, if a threshold is given, reach it."""
        return [it for it in self._search(pattern) if threshold is None or self.get_activation(it) >= threshold]

    def recall(self, chunk: Chunk, matches: list[Chunk], request_number: int) -> Any:
        """Delivers the chosen chunk in its time, unless another request is made first."""
        return self._deliver(chunk, request_number)

    def fail(self, request_number: int) -> Any:
        """Reports a failure in its time, unless another request is made first."""
        return self._deliver(None, request_number)

    def add_adaptor(self, a: Any) -> None:
        """Adds a part that gives chunks activation."""
        self.adaptors.append(a)


class BlendingMemory(Memory):
    """Recalls the most active chunk, with each number replaced by the matches' mean, weighted by `exp(A)`.

    Only matches with the same slots count, and only if they have numbers wherever that chunk has.
    """

    def recall(self, chunk: Chunk, matches: list[Chunk], request_number: int) -> Any:
        """Delivers the blend."""
        return self._deliver(_native.blend(chunk, matches), request_number)


class Partial:
    """Lets a wrong value match, at a cost of `strength` times its similarity: `limit` unless another is set."""

    def __init__(self, memory: Memory, strength: float = 1.0, limit: float = -1.0) -> None:
        self._memory, self.strength, self.limit = memory, strength, limit
        self.sims: dict[tuple[Any, Any], float] = {}
        memory.partials.append(self)

    def similarity(self, a: object, b: object, value: float) -> None:
        """Sets how alike two values are: 0 is the same, and less is less so."""
        self.sims[a, b] = self.sims[b, a] = value

    def request(self, pattern: str) -> None:
        """A request that uses these similarities."""
        self._memory.request(pattern, partial=self)

    @stock
    def match(self, key: object, a: object, b: object) -> float:
        """What it costs to find `b` in the slot `key`, where `a` was asked for."""
        return _native.mismatch_cost(self, key, a, b)
