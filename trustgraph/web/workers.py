"""Processes for work that must be stoppable, or must not slow the pages down.

Oxigraph cannot cancel a query, so the only way to stop one is to end its process.
"""

import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar

import psutil

from trustgraph.errors import TrustGraphError
from trustgraph.web.limits import LimitError, Limits

Result = TypeVar("Result")

_WATCH_SECONDS = 0.02


class Worker:
    """One process, which ends with the server however that ends."""

    def __init__(self, in_background: bool = False) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, in_background), daemon=True)
        self._process.start()
        theirs.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def is_alive(self) -> bool:
        return self._process.is_alive()

    @property
    def memory_bytes(self) -> int:
        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.NoSuchProcess:
            return 0

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def call(
        self, task: Callable[..., Result], *arguments: Any, limits: Limits | None = None
    ) -> Result:
        """What a module's function returns or raises there. Past a limit, the process is ended."""
        try:
            self._pipe.send((task, arguments))
            self._pipe.recv()  # it has imported the task's module: the clock starts now
            deadline = time.monotonic() + (limits.seconds if limits else math.inf)
            while limits and not self._pipe.poll(_WATCH_SECONDS):
                self._enforce(limits, deadline)
            outcome: Result | TrustGraphError = self._pipe.recv()
        except (EOFError, OSError) as error:
            self.stop()
            raise LimitError(
                "The work ended without an answer: it may be too large or too deeply nested."
            ) from error
        if isinstance(outcome, TrustGraphError):
            raise outcome
        return outcome

    def _enforce(self, limits: Limits, deadline: float) -> None:
        if time.monotonic() > deadline:
            limit = f"time limit of {limits.seconds:g} s"
        elif self.memory_bytes > limits.memory_bytes:
            limit = f"memory limit of {limits.memory_bytes >> 20:,} MB"
        else:
            return
        self.stop()
        raise LimitError(f"The query was stopped at the {limit}. Ask for less at a time.")


class Pool:
    """Workers under limits, started when they are needed and kept for the next call."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()

    def call(self, task: Callable[..., Result], *arguments: Any) -> Result:
        try:
            worker = self._idle.pop()
        except IndexError:
            self._all.add(worker := Worker())
        try:
            return worker.call(task, *arguments, limits=self._limits)
        finally:
            # Memory that one query leaves behind would count against the next.
            if worker.is_alive and worker.memory_bytes < self._limits.memory_bytes / 2:
                self._idle.append(worker)
            else:
                worker.stop()
                self._all.discard(worker)

    def stop(self) -> None:
        for worker in list(self._all):
            worker.stop()


def _work(pipe: Any, in_background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops it
    if in_background:
        _step_back()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        while True:
            task, arguments = pipe.recv()
            pipe.send(None)
            try:
                pipe.send(task(*arguments))
            except TrustGraphError as error:
                pipe.send(_portable(error))


def _step_back() -> None:
    """Yield to the server, and leave it a core: waking behind another process takes time too."""
    if hasattr(os, "nice"):
        os.nice(15)
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[1:] or cores)


def _portable(error: TrustGraphError) -> TrustGraphError:
    """As its nearest class that is made from a message alone, so that it can be unpickled."""
    kinds = (kind for kind in type(error).__mro__ if issubclass(kind, TrustGraphError))
    return next(kind for kind in kinds if kind.__init__ is Exception.__init__)(str(error))


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
