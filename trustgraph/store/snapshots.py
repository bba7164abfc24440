"""Oxigraph databases that are written once and then only read.

Oxigraph deletes slowly and allows no reader beside a writer. So a write fills a copy, which
hard links make nearly free, and what is no longer needed is deleted as a folder.
"""

import shutil
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from trustgraph.rdf.triples import Triples
from trustgraph.store import locks, oxigraph

_SMALL_FILE_BYTES = 1 << 18
_MOST_SMALL_FILES = 256


@dataclass(frozen=True)
class Snapshot:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def _database(self) -> Path:
        return self.folder / "oxigraph"

    def open(self) -> ox.Store:
        return ox.Store.read_only(str(self._database))

    def copy_from(self, source: "Snapshot") -> None:
        source.open().backup(self._database)

    def load(self, chunks: Iterable[Triples]) -> None:
        """Add triples. Only for a snapshot that nobody else can see yet."""
        is_fragmented = self._small_files() > _MOST_SMALL_FILES
        database = ox.Store(self._database)
        for chunk in chunks:
            oxigraph.load(database, chunk)
        if is_fragmented:
            database.optimize()
        database.flush()

    def _small_files(self) -> int:
        return sum(file.stat().st_size < _SMALL_FILE_BYTES for file in self._database.glob("*.sst"))


class Snapshots:
    """A folder of snapshots. One that is held is never swept away."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turns = locks.Turns(folder.with_suffix(".lock"), "Waiting for the store")

    def steady(self) -> AbstractContextManager[None]:
        """Keep `sweep` out between looking up a snapshot's name and holding it."""
        return self._turns.take()

    @contextmanager
    def hold(self, name: str) -> Iterator[Snapshot]:
        with locks.share(self._folder / name / "held.lock"):
            yield Snapshot(self._folder / name)

    @contextmanager
    def draft(self, source: Snapshot | None = None) -> Iterator[Snapshot]:
        """A new snapshot: a copy of `source`, or empty."""
        folder = self._folder / uuid.uuid4().hex
        with self.steady():
            folder.mkdir(parents=True)
            held = locks.share(folder / "held.lock")
        with held:
            draft = Snapshot(folder)
            if source:
                draft.copy_from(source)
            yield draft

    def sweep(self, wanted: Callable[[], Collection[str]], even_if_held: bool = False) -> None:
        """Delete the other snapshots, among them what killed processes left."""
        with self.steady():
            # In this order: a draft is named as wanted before its writer lets go of it.
            idle = [
                folder
                for folder in self._folder.glob("[0-9a-f]*")
                if even_if_held or locks.is_free(folder / "held.lock")
            ]
            keep = wanted()
            for folder in idle:
                if folder.name not in keep:
                    folder.rename(self._folder / f"swept-{folder.name}")
        for folder in self._folder.glob("swept-*"):
            shutil.rmtree(folder, ignore_errors=True)
