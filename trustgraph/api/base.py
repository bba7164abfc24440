"""What the operations of a `TrustStore` share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from trustgraph.errors import NotFoundError
from trustgraph.evidence import Evidence, read_evidence
from trustgraph.publishing import inbox, runs
from trustgraph.scoring.scores import Scores
from trustgraph.store import Connection, Store, locate, open_store


class StoreOperations:
    def __init__(
        self, location: str | os.PathLike[str] = "trust-store", connection: Connection | None = None
    ) -> None:
        self.location = locate(location, connection)
        self._store = open_store(self.location)
        self._last_scores: Scores | None = None
        inbox.recover(self._store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing stays open between operations, so there is nothing to close."""

    @property
    def _existing(self) -> Store:
        """The store, for operations that would only hide a mistyped path by going on."""
        if not self._store.exists:
            raise NotFoundError(
                f"There is no store at {self.location}. "
                "Make one with `trustgraph import FILE`, or name another with --store."
            )
        return self._store

    @contextmanager
    def _evidence(self) -> Iterator[Evidence]:
        store = self._existing
        with store.reading_evidence() as reader:
            yield read_evidence(reader, store.settings.minter)

    def _scores(self) -> Scores:
        scores = self._scores_if_any()
        if scores is None:
            raise NotFoundError(runs.UNSCORED)
        return scores

    def _scores_if_any(self) -> Scores | None:
        """The visible run, kept in memory for as long as it stays the visible one."""
        store, known = self._existing, self._last_scores
        with store.reading() as reader:
            record = runs.last_run(reader, store)
        if record is None or known is None or known.fingerprint != record["fingerprint"]:
            known = self._last_scores = runs.load_scores(store, record) if record else None
        return known
