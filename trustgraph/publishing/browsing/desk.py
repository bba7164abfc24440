"""Who is looking at what, so that reviewers at work together are not given the same item."""

import threading
import time
import weakref

import polars as pl

from trustgraph.publishing import inbox, reviews
from trustgraph.publishing.reviews import RETRACT
from trustgraph.scoring.scores import Scores
from trustgraph.store import Reader, Store

_HELD_SECONDS = 300


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        weakref.finalize(self, inbox.tend(store).close)
        self._turn = threading.Lock()
        self._held: dict[str, tuple[str, float]] = {}
        self._run: str | None = None
        # What that run has not seen, each with the run that was visible when it was judged. The
        # store knows most of it too, but is slower to ask.
        self._judged: dict[str, str | None] = {}

    def post(self, rows: pl.DataFrame) -> None:
        """Put checked verdicts in the inbox."""
        inbox.put(self._store, rows)
        with self._turn:
            self._note(rows)

    def deal(self, reviewer: str, scores: Scores, reader: Reader) -> str | None:
        """The id that is next for a reviewer: one that nobody else holds, while there is one."""
        with self._turn:
            if self._run != scores.fingerprint:
                self._follow(scores)
            judged, enough = set(self._judged), len(self._held) + 8
        minter = self._store.settings.minter
        queue = reviews.queue(scores, reader, minter, enough, reviewer, judged)
        with self._turn:
            now = time.monotonic()
            self._held = {
                name: held
                for name, held in self._held.items()
                if name != reviewer and held[1] > now
            }
            taken = {id_ for id_, _ in self._held.values()}
            head: list[str] = [id_ for id_ in queue["id"] if id_ not in self._judged]
            chosen = min(head, key=taken.__contains__, default=None)
            if chosen is not None:
                self._held[reviewer] = (chosen, now + _HELD_SECONDS)
        return chosen

    def _follow(self, scores: Scores) -> None:
        """Forget what a new run has counted. It may have missed what came while it was running."""
        recent = pl.Series(
            [id_ for id_, run in self._judged.items() if run == self._run], dtype=pl.String
        )
        missed = recent.filter(~recent.is_in(scores.reviews["annotation"].implode()))
        self._judged, self._run = dict.fromkeys(missed, self._run), scores.fingerprint
        self._note(inbox.waiting(self._store))

    def _note(self, rows: pl.DataFrame) -> None:
        for id_, verdict in rows.select("annotation", "verdict").iter_rows():
            self._judged[id_] = self._run
            if verdict == RETRACT:
                del self._judged[id_]
