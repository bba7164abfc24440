"""Who is looking at what, so that reviewers at work together are not given the same item."""

import threading
import time
import weakref
from collections.abc import Callable, Collection

import polars as pl

from trustgraph.publishing import inbox
from trustgraph.publishing.reviews import RETRACT
from trustgraph.scoring.scores import Scores
from trustgraph.store import Store

_HELD_SECONDS = 300


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        weakref.finalize(self, inbox.tend(store).close)
        self._turn = threading.Lock()
        self._held: dict[str, tuple[str, float]] = {}
        self._run: str | None = None
        # Judged since that run. The store knows most of them too, but is slower to ask.
        self._judged: set[str] = set()

    def post(self, rows: pl.DataFrame) -> None:
        """Put checked verdicts in the inbox."""
        inbox.put(self._store, rows)
        with self._turn:
            self._note(rows)

    def deal(
        self, reviewer: str, scores: Scores, queue: Callable[[int, Collection[str]], pl.DataFrame]
    ) -> str | None:
        """The id that is next for a reviewer: one that nobody else holds, while there is one."""
        with self._turn:
            if self._run != scores.fingerprint:
                self._run, self._judged = scores.fingerprint, set()
                if (waiting := inbox.waiting(self._store)) is not None:
                    self._note(waiting)
            judged, enough = set(self._judged), 2 * len(self._held) + 16
        head: list[str] = queue(enough, judged)["id"].to_list()
        with self._turn:
            now = time.monotonic()
            self._held = {
                name: held
                for name, held in self._held.items()
                if name != reviewer and held[1] > now
            }
            taken = {id_ for id_, _ in self._held.values()}
            head = [id_ for id_ in head if id_ not in self._judged]
            chosen = min(head, key=taken.__contains__, default=None)
            if chosen is not None:
                self._held[reviewer] = (chosen, now + _HELD_SECONDS)
        return chosen

    def _note(self, rows: pl.DataFrame) -> None:
        for id_, verdict in rows.select("annotation", "verdict").iter_rows():
            (self._judged.discard if verdict == RETRACT else self._judged.add)(id_)
