"""Verdicts that are safely on disk, and not yet in the store.

A write to the store takes a tenth of a second, and waits for any import. A reviewer should do
neither, so the server puts verdicts here and moves them on in groups. Whoever opens the store
next moves on what a killed server left behind.
"""

import hashlib
import io
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import IO

import polars as pl

from trustgraph.errors import StoreError
from trustgraph.evidence import Statements
from trustgraph.publishing import reviews
from trustgraph.store import Store, locks

VERDICTS = {"accept": 1, "reject": -1, "unsure": 0, reviews.RETRACT: 0}
"""What may wait here, with its value: these mean the same whatever is withdrawn meanwhile."""

_FILE, _LOCK = "inbox.sqlite", "inbox.lock"


def tend(store: Store) -> IO[bytes]:
    """Promise to settle the inbox, for as long as the returned file is open."""
    return locks.share(store.folder / _LOCK)


def recover(store: Store) -> None:
    """Settle an inbox that nobody tends. Whoever may not write leaves it as it is."""
    with suppress(StoreError, OSError):
        if _parts(store) and locks.is_free(store.folder / _LOCK):
            settle(store)


def put(store: Store, rows: pl.DataFrame) -> None:
    """Keep rows that `reviews.batch` will take. They survive a crash once this returns."""
    packed = io.BytesIO()
    rows.write_ipc(packed)
    with _connection(store) as connection:
        connection.execute("INSERT INTO inbox (rows) VALUES (?)", (packed.getvalue(),))


def waiting(store: Store) -> pl.DataFrame:
    """Each reviewer's latest verdict on each annotation, of those that are not settled yet."""
    rows = pl.concat([reviews.GIVEN.to_frame(), *map(pl.read_ipc, _parts(store).values())])
    return rows.unique(["annotation", "reviewer"], keep="last", maintain_order=True)


def settle(store: Store) -> None:
    """Move what waits into the store. Doing so twice, after a crash, adds no triple twice."""
    if not _parts(store):
        return
    with store.locked():
        if not (parts := _parts(store)):
            return
        rows = pl.concat(map(pl.read_ipc, parts.values()))
        with store.reading() as reader:
            batch = reviews.batch(rows, Statements(reader, store.settings.minter))
        # Named after all its rows: the first of them may have been written before a crash.
        name = hashlib.sha256(b"".join(parts.values())).hexdigest()[:20]
        store.write([replace(batch, id=name)])
        with _connection(store) as connection:
            connection.execute("DELETE FROM inbox WHERE number <= ?", (max(parts),))


def _parts(store: Store) -> dict[int, bytes]:
    if not (store.folder / _FILE).is_file():
        return {}
    with _connection(store) as connection:
        return dict(connection.execute("SELECT number, rows FROM inbox ORDER BY number"))


@contextmanager
def _connection(store: Store) -> Iterator[sqlite3.Connection]:
    path = store.folder / _FILE
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection, connection:
            connection.execute("PRAGMA synchronous = EXTRA")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS inbox (number INTEGER PRIMARY KEY, rows BLOB)"
            )
            yield connection
    except sqlite3.Error as error:
        raise StoreError(f"Cannot use {path}: {error}. Nothing was changed.") from error
