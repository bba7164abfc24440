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
_HEAD_ITEMS, _HEAD_SECONDS = 150, 30
"""The head of the queue is kept a while, as checking it against the store is the slow part."""


class Desk:
    def __init__(self, store: Store) -> None:
        self._store = store
        weakref.finalize(self, inbox.tend(store).close)
        self._turn = threading.Lock()
        self._held: dict[str, tuple[str, float]] = {}
        self._heads: dict[str, tuple[list[str], float]] = {}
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
            head, until = self._heads.get(reviewer, ([], 0))
            if until > time.monotonic() and (chosen := self._hold(reviewer, head, share=False)):
                return chosen
            judged, enough = set(self._judged), len(self._held) + _HEAD_ITEMS
        minter = self._store.settings.minter
        head = reviews.queue(scores, reader, minter, enough, reviewer, judged)["id"].to_list()
        with self._turn:
            if self._run == scores.fingerprint:
                self._heads[reviewer] = (head, time.monotonic() + _HEAD_SECONDS)
            return self._hold(reviewer, head, share=True)

    def _hold(self, reviewer: str, head: list[str], share: bool) -> str | None:
        """The first that is free or, with `share`, failing that one that somebody else holds."""
        now = time.monotonic()
        self._held = {
            name: held for name, held in self._held.items() if name != reviewer and held[1] > now
        }
        taken = {id_ for id_, _ in self._held.values()}
        left = (id_ for id_ in head if id_ not in self._judged and (share or id_ not in taken))
        chosen = min(left, key=taken.__contains__, default=None)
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
        self._heads.clear()
        self._note(inbox.waiting(self._store))

    def _note(self, rows: pl.DataFrame) -> None:
        for id_, verdict in rows.select("annotation", "verdict").iter_rows():
            self._judged[id_] = self._run
            if verdict == RETRACT:
                del self._judged[id_]
