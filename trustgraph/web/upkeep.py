"""What goes on between requests: settling verdicts, scoring, and following the public view."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from pathlib import Path

from trustgraph.api import TrustStore
from trustgraph.errors import TrustGraphError
from trustgraph.web import tasks
from trustgraph.web.limits import LimitError
from trustgraph.web.workers import Worker

_GROUP_SECONDS = 2.0
"""How long verdicts gather before they are settled in one write."""
_FOLLOW_SECONDS = 1.0
_IDLE_BYTES = 512 << 20

_log = logging.getLogger("trustgraph")


class Chore(ABC):
    """A thread that does `_do` once for however many times it has been asked meanwhile."""

    def __init__(self) -> None:
        self.problem: str | None = None
        """Why it failed the last time."""
        self._changed = threading.Condition()
        self._asked = self._done = 0
        self._due = 0.0
        self._is_stopped = False
        self._worker: Worker | None = None
        threading.Thread(target=self._run, daemon=True).start()

    @property
    def is_busy(self) -> bool:
        return self._done < self._asked

    def ask(self, within: float = 0) -> None:
        with self._changed:
            due = time.monotonic() + within
            self._due = min(self._due, due) if self._due else due
            self._asked += 1
            self._changed.notify_all()

    def hurry(self, seconds: float) -> None:
        """Wait a while for what has been asked so far."""
        with self._changed:
            asked = self._asked
            self._due = self._due and time.monotonic()
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._done >= asked, seconds)

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()
            if self._worker:
                self._worker.stop()

    @abstractmethod
    def _do(self) -> None: ...

    def _background(self) -> Worker:
        with self._changed:
            if self._is_stopped:
                raise LimitError("The server is stopping.")
            if self._worker is None or not self._worker.is_alive:
                self._worker = Worker(in_background=True)
            return self._worker

    def _run(self) -> None:
        while asked := self._next_turn():
            try:
                self._do()
                self.problem = None
            except Exception as error:  # the next turn may go better
                if not self._is_stopped and self.problem != str(error):
                    _log.warning("%s", error, exc_info=not isinstance(error, TrustGraphError))
                self.problem = str(error)
            with self._changed:
                self._done = asked
                self._changed.notify_all()

    def _next_turn(self) -> int:
        with self._changed:
            while not self._is_stopped:
                if self._due and self._due <= time.monotonic():
                    self._due = 0
                    return self._asked
                self._changed.wait(self._due - time.monotonic() if self._due else None)
            return 0


class Scorer(Chore):
    def __init__(self, store: TrustStore) -> None:
        self._store = store
        self._last_seconds = 0.0
        super().__init__()

    def ask_soon(self) -> None:
        """Leave the machine idle for about as long as a run takes."""
        self.ask(within=2 * self._last_seconds)

    def _do(self) -> None:
        started = time.monotonic()
        with self._background() as worker:
            worker.call(tasks.score, self._store.location)
        self._store.summary()  # loads the run, which a page would otherwise wait for
        self._last_seconds = time.monotonic() - started


class Settler(Chore):
    def __init__(self, store: TrustStore, scorer: Scorer) -> None:
        self._store, self._scorer = store, scorer
        super().__init__()

    def ask_soon(self) -> None:
        self.ask(within=_GROUP_SECONDS)

    def _do(self) -> None:
        try:
            self._store.settle()
        except TrustGraphError:
            self.ask_soon()
            raise
        if self._store.last_run():
            self._scorer.ask_soon()


class Follower(Chore):
    """Keeps a copy of the public view up to date. Only its worker opens the private store."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._copy: TrustStore | None = None
        super().__init__()
        try:
            self._do()
        except BaseException:
            self.stop()
            raise

    @property
    def copy(self) -> TrustStore:
        if self._copy is None or not self._copy.exists:
            raise LimitError("The public view is being made again. Try again in a moment.")
        return self._copy

    def _do(self) -> None:
        try:
            in_use = Path(self._copy.location) if self._copy else None
            worker = self._background()
            folder = worker.call(tasks.public_copy, self._location, in_use)
            if folder != in_use:
                self._copy = TrustStore(folder)
            if worker.memory_bytes > _IDLE_BYTES:
                worker.stop()
        finally:
            self.ask(within=_FOLLOW_SECONDS)
