"""The embedded store's one mutable file: its settings, its batches, and which snapshots count.

A write becomes visible, whole, when its SQLite transaction commits.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, astuple, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from trustgraph.errors import StoreError
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store.interface import Batch, Entry
from trustgraph.store.settings import Settings

FORMAT_VERSION = 1

_PART_TRIPLES = 1_000_000

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS batches (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT UNIQUE, kind TEXT, name TEXT, time TEXT, triples INTEGER);
CREATE TABLE IF NOT EXISTS parts (batch INTEGER REFERENCES batches ON DELETE CASCADE, parquet BLOB);
CREATE INDEX IF NOT EXISTS parts_by_batch ON parts (batch);
CREATE TABLE IF NOT EXISTS state (
    settings TEXT, current TEXT, last INTEGER, evidence TEXT, evidence_last INTEGER, era INTEGER);
INSERT INTO state SELECT '{{}}', NULL, 0, NULL, 0, 0 WHERE NOT EXISTS (SELECT * FROM state);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class State:
    current: str | None = None
    """The snapshot with every batch and the scores."""
    last: int = 0
    """The number of the newest batch."""
    evidence: str | None = None
    """A snapshot without scores. It may lag behind: it catches up when it is next read."""
    evidence_last: int = 0
    era: int = 0
    """How often batches have been removed."""


@dataclass(frozen=True)
class Packed:
    """A batch as it is kept, made before the transaction so that readers hardly wait."""

    entry: Entry
    parts: list[bytes]

    @classmethod
    def of(cls, batch: Batch) -> "Packed":
        parts = [triples.to_parquet(part) for part in batch.triples.iter_slices(_PART_TRIPLES)]
        now = datetime.now(UTC)
        return cls(Entry(batch.id, batch.kind, batch.name, now, len(batch.triples)), parts)


class Catalog:
    def __init__(self, path: Path) -> None:
        self._path = path

    @property
    def exists(self) -> bool:
        if not self._path.is_file():
            return False
        [(version,)] = self._rows("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise StoreError(
                f"The store in {self._path.parent} has format {version}, and this trustgraph "
                f"reads format {FORMAT_VERSION}. Upgrade trustgraph."
            )
        return bool(version)

    def create(self) -> None:
        with self._connection() as connection:
            connection.executescript(_SCHEMA)

    def settings(self) -> Settings:
        [(settings,)] = self._rows("SELECT settings FROM state")
        return Settings(**json.loads(settings))

    def configure(self, settings: Settings) -> None:
        self._rows("UPDATE state SET settings = ?", json.dumps(asdict(settings)))

    def state(self) -> State:
        [row] = self._rows("SELECT current, last, evidence, evidence_last, era FROM state")
        return State(*row)

    def has(self, batch: str) -> bool:
        return bool(self._rows("SELECT 1 FROM batches WHERE id = ?", batch))

    def entries(self) -> list[Entry]:
        rows = self._rows("SELECT id, kind, name, time, triples FROM batches ORDER BY number")
        return [Entry(i, k, n, datetime.fromisoformat(time), size) for i, k, n, time, size in rows]

    def triples_of(self, batch: str) -> Triples:
        query = "SELECT parquet FROM parts JOIN batches ON batch = number WHERE id = ?"
        return triples.concat(pl.read_parquet(part) for (part,) in self._rows(query, batch))

    def between(self, after: int, last: int, without: Collection[str] = ()) -> Iterator[Triples]:
        """The triples of a range of batches, with small batches joined into one chunk."""
        query = (
            "SELECT parts.rowid, id FROM parts JOIN batches ON batch = number "
            "WHERE number > ? AND number <= ? ORDER BY 1"
        )
        chunk: list[Triples] = []
        size = 0
        for part, batch in self._rows(query, after, last):
            if batch not in without:
                for (parquet,) in self._rows("SELECT parquet FROM parts WHERE rowid = ?", part):
                    chunk.append(pl.read_parquet(parquet))
                    size += len(chunk[-1])
            if size >= _PART_TRIPLES:
                yield triples.concat(chunk)
                chunk, size = [], 0
        if chunk:
            yield triples.concat(chunk)

    def commit(
        self, snapshot: str, add: Sequence[Packed], remove: Sequence[str], has_scores: bool
    ) -> None:
        """Record a change to the batches together with the snapshot that shows it."""
        with self._connection() as connection:
            connection.executemany("DELETE FROM batches WHERE id = ?", [(id_,) for id_ in remove])
            for packed in add:
                id_, kind, name, time, size = astuple(packed.entry)
                number = connection.execute(
                    "INSERT INTO batches VALUES (NULL, ?, ?, ?, ?, ?)",
                    (id_, kind, name, time.isoformat(), size),
                ).lastrowid
                connection.executemany(
                    "INSERT INTO parts VALUES (?, ?)", [(number, part) for part in packed.parts]
                )
                connection.execute("UPDATE state SET last = ?", (number,))
            connection.execute(
                "UPDATE state SET current = ?, era = era + ?", (snapshot, bool(remove))
            )
            if not has_scores:
                connection.execute("UPDATE state SET evidence = current, evidence_last = last")

    def show(self, snapshot: str) -> None:
        self._rows("UPDATE state SET current = ?", snapshot)

    def advance_evidence(self, snapshot: str, state: State) -> None:
        """Keep a snapshot of the evidence in `state`, unless another write has overtaken it."""
        self._rows(
            "UPDATE state SET evidence = ?1, evidence_last = ?2 "
            "WHERE era = ?3 AND evidence_last < ?2",
            snapshot,
            state.last,
            state.era,
        )

    def _rows(self, statement: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self._connection() as connection:
            return connection.execute(statement, parameters).fetchall()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=600)) as connection, connection:
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("PRAGMA secure_delete = ON")
                yield connection
        except sqlite3.Error as error:
            raise StoreError(f"Cannot use {self._path}: {error}. Nothing was changed.") from error
