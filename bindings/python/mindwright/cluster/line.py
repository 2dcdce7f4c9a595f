"""The client's end of a cluster: carries the engine's job and tasks to Dask, and their replies back.

Tasks depend on nothing, so any worker can take one, and Dask plays it again elsewhere if that worker dies. The job goes
to each worker apart from them, once. A worker that has joined since then says that it lacks the job, and is given it.
"""

from __future__ import annotations

import importlib
import math
import os
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from .._native import __version__
from ..errors import Diagnostic, Error

if TYPE_CHECKING:
    import distributed.deploy.cluster

Cluster: TypeAlias = "distributed.Client | distributed.deploy.cluster.Cluster | str | os.PathLike[str]"
"""A Dask client or cluster, a scheduler's address, or the path of its scheduler file."""

# A worker's name, its address, its version of mindwright, what went wrong if anything did, and the result.
_Answer: TypeAlias = tuple[str, str, str | None, str | None, Any]

# In seconds: the longest wait for replies, and how often the workers are counted.
_MOMENT, _CENSUS = 0.05, 1.0


def _errand(version: str) -> Callable[..., _Answer]:
    """An inner function is pickled whole. So the scheduler needs no mindwright, and a worker can say that it has none."""

    def mindwright_games(call: tuple[Any, ...], dask_worker: Any = None) -> _Answer:
        worker, found, failure, result = dask_worker or importlib.import_module("distributed").get_worker(), *[None] * 3
        try:
            found = importlib.import_module("mindwright").__version__
            if found == version:
                result = getattr(importlib.import_module("mindwright.cluster.worker"), call[0])(*call[1:])
        except Exception as error:  # noqa: BLE001
            failure = str(error) if hasattr(error, "diagnostics") else f"{type(error).__name__}: {error}"
        name = worker.address if worker.name == worker.address else f"`{worker.name}` at {worker.address}"
        return name, worker.address, found, failure, result

    return mindwright_games


def _error(message: str, advice: str) -> Error:
    return Error([Diagnostic("error", message, advice, text=f"error: {message}\n  help: {advice}")])


def _judge(answers: list[_Answer]) -> None:
    """Raises what the workers have against the job."""
    strangers = [
        f"the worker {name} " + (f"has mindwright {found}" if found else f"cannot import mindwright ({failure})")
        for name, _, found, failure, _ in answers
        if found != __version__
    ]
    if strangers:
        raise _error(f"{'; '.join(strangers)}; and this is {__version__}", "install the same wheel on every worker")
    for name, _, _, failure, _ in answers:
        if failure is not None:
            advice = "only the files that the engine reads travel; install what Python code imports on every worker"
            raise _error(f"the worker {name} cannot play this scenario: {failure}", advice)


def _connect(cluster: Cluster) -> Any:
    """The caller's own client, or a new one."""
    try:
        dask = importlib.import_module("distributed")
    except ImportError:
        raise _error(
            "a cluster needs Dask", "install mindwright's extra `cluster`, or `pip install distributed`"
        ) from None
    if isinstance(cluster, dask.Client):
        return cluster
    where: dict[str, Any] = {"address": cluster}
    if isinstance(cluster, str | os.PathLike):
        text = os.fspath(cluster).strip()
        # With no address Dask would start a cluster of its own, and for a file that is not there it would wait for ever.
        if not os.path.isfile(text) and (":" not in text or text.endswith(".json")):
            raise _error(f"`{text}` is neither a scheduler's address nor its file", "write tcp://HOST:PORT")
        where = {"scheduler_file" if os.path.isfile(text) else "address": text}
    elif not hasattr(cluster, "scheduler_address"):
        raise TypeError(f"`cluster` is a Dask client, a Dask cluster or an address, not a `{type(cluster).__name__}`")
    try:
        return dask.Client(**where, set_as_default=False)
    except (OSError, ValueError, KeyError) as error:
        raise _error(f"cannot reach a Dask scheduler by {cluster}: {error}", "is `dask scheduler` running?") from None


def _pickled(guests: object) -> bytes:
    try:
        return bytes(importlib.import_module("cloudpickle").dumps(guests))
    except Exception as error:
        message = f"this scenario cannot travel to a cluster: a world or mind of it cannot be pickled ({error})"
        raise _error(message, "let it open files, locks and connections when a game starts, and not before") from error


class Line:
    """One call's use of a cluster. The engine calls its methods, as src/cluster.rs shows.

    `guests` are the scenario's live worlds and minds, which are pickled as they are now.
    """

    def __init__(self, cluster: Cluster, guests: object = ()) -> None:
        self._client, self._errand = _connect(cluster), _errand(__version__)
        self._is_own = self._client is not cluster
        self._key, self._job = "", b""
        self._executor: Any = None
        self._sent: dict[futures.Future[_Answer], tuple[int, bytes]] = {}
        # By a worker's address, the tasks that were on their way when it was last given the job.
        self._early: dict[str, set[futures.Future[_Answer]]] = {}
        self._threads, self._counted = 0, -math.inf
        try:
            if self._client.asynchronous or self._client.status != "running":
                raise _error("this Dask client is closed or asynchronous", "give the scheduler's address instead")
            self._guests = _pickled(guests)
            _judge(self._tell("greet"))
            if not self.threads():
                warnings.warn("the cluster has no workers yet, so the games wait for one", stacklevel=4)
        except BaseException:
            self.close()
            raise

    def _tell(self, *call: object, workers: list[str] | None = None) -> list[_Answer]:
        """Has each worker make a call, and leaves out any that has just died."""
        return list(self._client.run(self._errand, call, workers=workers, on_error="ignore").values())

    def begin(self, job: bytes) -> None:
        self._end()
        self._key, self._job, self._executor = uuid.uuid4().hex, job, self._client.get_executor(pure=False)
        _judge(self._tell("keep", self._key, job, self._guests))

    def threads(self) -> int:
        if time.monotonic() - self._counted > _CENSUS:
            self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads

    def send(self, number: int, task: bytes) -> None:
        self._sent[self._executor.submit(self._errand, ("play", self._key, task))] = number, task

    def receive(self) -> list[tuple[int, str, float, bytes]]:
        replies = []
        for future in futures.wait(self._sent, _MOMENT, futures.FIRST_COMPLETED).done:
            number, task = self._sent.pop(future)
            if future.cancelled():
                raise _error("the cluster has dropped the games, or has gone", "run the same again to resume")
            name, address, _, _, result = answer = future.result()
            _judge([answer])
            if result is not None:
                replies.append((number, name, result[0], result[1]))
                continue
            if future not in self._early.get(address, ()):
                self._early[address] = set(self._sent)
                _judge(self._tell("keep", self._key, self._job, self._guests, workers=[address]))
            self.send(number, task)
        return replies

    def _end(self) -> None:
        key, unanswered, self._key, self._sent, self._early = self._key, self._sent, "", {}, {}
        if key and self._client.status == "running":
            if unanswered:
                self._executor.shutdown(wait=False)
            self._tell("end", key)

    def close(self) -> None:
        """Cancels what is left, and closes the client if it was made here."""
        with suppress(OSError):
            self._end()
        if self._is_own:
            self._client.close()
