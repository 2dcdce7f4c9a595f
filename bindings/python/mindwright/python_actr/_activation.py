"""The parts of a memory that give its chunks activation. They keep the records; the equations are in Rust."""

from __future__ import annotations

from collections import Counter
from itertools import product
from random import Random
from typing import Any

from .. import _native
from ._chunks import Pattern
from ._memory import Buffer, Memory, slot_key
from ._stock import equation, stock


class MemorySubModule:
    """A part of a memory. Override what you need; `keys` are the further arguments of `Memory.add`."""

    def __init__(self, parent: Memory) -> None:
        self.parent = parent
        parent.add_adaptor(self)

    def create(self, chunk: Any, **keys: Any) -> None:
        """A new chunk is being stored."""

    def merge(self, chunk: Any, **keys: Any) -> None:
        """A known chunk has been added again."""

    def matched(self, chunks: list[Any]) -> None:
        """These match a request."""

    def activation(self, chunk: Any) -> float:
        """This part's share of a chunk's activation."""
        return 0

    def recalled(self, chunk: Any) -> None:
        """This chunk has just reached the buffer."""

    def now(self) -> float:
        """The simulated time, in seconds."""
        return self.parent.now()


class DMNoise(MemorySubModule):
    """Logistic noise: `noise` at each request, and `baseNoise` once for each chunk."""

    def __init__(self, memory: Memory, noise: float = 0.3, baseNoise: float = 0.0) -> None:
        super().__init__(memory)
        self.noise, self.baseNoise = noise, baseNoise

    def create(self, chunk: Any, **keys: Any) -> None:
        chunk.baseNoise = self.logisticNoise(self.baseNoise)

    activation = equation("noise")

    @stock
    def logisticNoise(self, s: float) -> float:
        """One draw, of scale `s`."""
        return _native.logistic(self._generator(), s)

    def _generator(self) -> Random:
        return vars(self.parent).get("random") or Random()


class DMBaseLevel(MemorySubModule):
    """Activation that rises with each `add` and decays with time. `limit` is how many of those times are kept.

    `add(chunk, time=t)` dates the use `t` seconds ago. `add(chunk, baselevel=b)` fixes the level, until an `add` with
    `baselevel='calculate'`. With no `decay`, only fixed levels count.
    """

    def __init__(self, memory: Memory, decay: float | None = 0.5, limit: int | None = None) -> None:
        super().__init__(memory)
        self.decay, self.limit = decay, limit

    def create(self, chunk: Any, **keys: Any) -> None:
        chunk.creation, chunk.times, chunk.count = self.now(), [], 0
        self._use(chunk, None, keys)

    def merge(self, chunk: Any, **keys: Any) -> None:
        self._use(chunk, self.limit, keys)

    def _use(self, chunk: Any, kept: int | None, keys: dict[str, Any]) -> None:
        chunk.count += 1
        chunk.times += [self.now() - keys.get("time", 0.0)]
        while kept is not None and len(chunk.times) > kept:
            chunk.times.pop(0)
        match keys.get("baselevel"):
            case "calculate":
                vars(chunk).pop("baselevel", None)
            case level if level is not None:
                chunk.baselevel = level

    activation = equation("base level")


class DMSpacing(MemorySubModule):
    """Base level with the spacing effect (Pavlik and Anderson, 2005).

    A use made at activation A decays at the rate `decayScale * exp(A) + decayIntercept`.
    """

    def __init__(self, memory: Memory, decayScale: float = 0.0, decayIntercept: float = 0.5) -> None:
        super().__init__(memory)
        self.decayScale, self.decayIntercept = decayScale, decayIntercept

    def create(self, chunk: Any, time: float = 0.0, **keys: Any) -> None:
        chunk.spaced_uses = [(self.now() - time, self.decayIntercept)]

    def merge(self, chunk: Any, time: float = 0.0, **keys: Any) -> None:
        then = self.now() - time
        odds = _native.spaced_odds(chunk.spaced_uses, then)
        chunk.spaced_uses.append((then, self.decayScale * odds + self.decayIntercept))

    activation = equation("spacing")


class DMInhibition(MemorySubModule):
    """Lowers the activation of a chunk added again `t` seconds ago by `log(1 + t ** -decayScale / timeScale)`.

    A first `add` counts as made when the clock showed its `time`, which is 0 unless it is given.
    """

    def __init__(self, memory: Memory, decayScale: float = 1.0, timeScale: float = 5.0) -> None:
        super().__init__(memory)
        self.decayScale, self.timeScale = decayScale, timeScale

    def create(self, chunk: Any, time: float = 0.0, **keys: Any) -> None:
        chunk.mostRecentTime = time

    def merge(self, chunk: Any, time: float = 0.0, **keys: Any) -> None:
        chunk.mostRecentTime = self.now()

    activation = equation("inhibition")


class DMSalience(MemorySubModule):
    """Gives each weighted slot `weight * log2(1 / p)`, where `p` is how common its value is in the context."""

    def __init__(self, memory: Memory) -> None:
        super().__init__(memory)
        self.histogram: dict[str | int, dict[Any, float]] = {}
        self.weight: dict[str | int, float] = {}

    def weights(self, **weights: float) -> None:
        """Sets the slots' weights; `_0` is the first slot with no name."""
        self.weight = {slot_key(keyword): float(weight) for keyword, weight in weights.items()}

    def context(self, pattern: str) -> None:
        """Counts the values among the chunks that match now. The lack of a slot is a value too."""
        wanted = Pattern(pattern)
        chunks = [chunk for chunk in self.parent.dm if wanted.match(chunk) is not None]
        counts = {slot: Counter(chunk.get(slot) for chunk in chunks) for slot in self.weight}
        self.histogram = {slot: {value: n / len(chunks) for value, n in it.items()} for slot, it in counts.items()}

    activation = equation("salience")


class DMSpreading(MemorySubModule):
    """Each value in a buffer gives the chunks that hold it `weight[buffer] * (strength - log(fan + 1))`."""

    def __init__(self, memory: Memory, *buffers: Buffer) -> None:
        super().__init__(memory)
        self.strength: float = 1
        self.buffers = buffers
        self.weight: dict[Buffer, float] = dict.fromkeys(buffers, 1)
        self.slots: dict[Any, list[Any]] = {}

    def create(self, chunk: Any, **keys: Any) -> None:
        for value in chunk.values():
            self.slots.setdefault(value, []).append(chunk)

    activation = equation("spreading")


class DMFixed(MemorySubModule):
    """A constant: `default`, or what `add(chunk, fixed=...)` gives. Adding the chunk again adds to it."""

    def __init__(self, memory: Memory, default: float = 0) -> None:
        super().__init__(memory)
        self.default = default

    def create(self, chunk: Any, fixed: float | None = None, **keys: Any) -> None:
        chunk.fixed = self.default if fixed is None else fixed

    def merge(self, chunk: Any, fixed: float = 0, **keys: Any) -> None:
        chunk.fixed += fixed

    activation = equation("fixed")


class DMAssociate(MemorySubModule):
    """Links each value in `buffer` to each value of a chunk as it is recalled.

    A link is as strong as a base level whose uses were all just now: it grows with use, and does not fade.
    """

    def __init__(
        self, memory: Memory, buffer: Buffer, weight: float = 1, decay: float = 0.5, limit: int | None = None
    ) -> None:
        super().__init__(memory)
        self._source, self.weight, self._decay, self._limit = buffer, weight, decay, limit
        # For each pair of values: how often it has been used, and its strength if that is fixed.
        self._links: dict[tuple[Any, Any], tuple[int, float | None]] = {}

    def set_association(self, pre: object, post: object, baselevel: float) -> None:
        """Fixes the strength of one link."""
        self._links[pre, post] = 1, baselevel

    def recalled(self, chunk: Any) -> None:
        for pair in product((self._source.chunk or {}).values(), chunk.values()):
            uses, fixed = self._links.get(pair, (0, None))
            self._links[pair] = uses + 1, fixed

    activation = equation("association")
