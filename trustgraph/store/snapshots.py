"""Oxigraph databases that are written once and then only read.

Oxigraph deletes slowly and allows no reader beside a writer. So a write fills a copy, which
hard links make nearly free, and what is no longer needed is deleted as a folder.
"""

import os
import shutil
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pyoxigraph as ox

from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store import locks, oxigraph

_MOST_RECENT_TRIPLES = 2_000
_SMALL_FILE_BYTES = 1 << 20
_MOST_SMALL_FILES = 200


@dataclass(frozen=True)
class Snapshot:
    """A database, with the scores in it also as Parquet. Change only one that nobody sees yet."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def _database(self) -> Path:
        return self.folder / "oxigraph"

    @property
    def _anchor(self) -> Path:
        """The database as it was before the triples in `_recent`."""
        return self.folder / "anchor"

    @property
    def _recent(self) -> Path:
        return self.folder / "recent.parquet"

    def open(self) -> ox.Store:
        return ox.Store.read_only(str(self._database)) if self._database.exists() else ox.Store()

    def scores(self) -> Iterator[Triples]:
        parts = sorted(self.folder.glob("scores-*.parquet"))
        return (pl.read_parquet(part, glob=False) for part in parts)

    def add(self, data: Triples) -> None:
        """Add evidence.

        Each load leaves files that slow down every later opening. So small additions, such as
        reviews, are loaded all together onto the database as it was before the first of them.
        """
        recent = data
        if self._recent.exists():
            recent = triples.concat([pl.read_parquet(self._recent, glob=False), data])
        if len(recent) > _MOST_RECENT_TRIPLES or not self._database.exists():
            self._drop_anchor()
            self._load([data], compact=self._small_files() > _MOST_SMALL_FILES)
            return
        if self._anchor.exists():
            shutil.rmtree(self._database)
        else:
            self._database.rename(self._anchor)
        _copy(self._anchor, self._database)
        self._load([recent])
        _save(recent, self._recent)

    def add_scores(self, chunks: Iterable[Triples]) -> None:
        self._drop_anchor()
        self._load(
            _save(chunk, self.folder / f"scores-{number:06}.parquet")
            for number, chunk in enumerate(chunks)
        )

    def _load(self, chunks: Iterable[Triples], compact: bool = False) -> None:
        database = ox.Store(self._database)
        for chunk in chunks:
            oxigraph.load(database, chunk)
        if compact:
            database.optimize()
        database.flush()

    def _drop_anchor(self) -> None:
        self._recent.unlink(missing_ok=True)
        shutil.rmtree(self._anchor, ignore_errors=True)

    def _small_files(self) -> int:
        return sum(file.stat().st_size < _SMALL_FILE_BYTES for file in self._database.glob("*.sst"))


def _copy(source: Path, target: Path) -> None:
    """Copy a closed database. RocksDB never changes a data file once it has closed it."""

    def link(file: str, copy: str) -> None:
        try:
            os.link(file, copy)
        except OSError:  # a file system without hard links
            shutil.copyfile(file, copy)

    private = shutil.ignore_patterns("LOCK", "LOG*", "*.lock")
    shutil.copytree(source, target, ignore=private, copy_function=link, dirs_exist_ok=True)


def _save(data: Triples, path: Path) -> Triples:
    path.unlink(missing_ok=True)  # it may be linked from another snapshot
    with path.open("wb") as file:
        file.write(triples.to_parquet(data))
        file.flush()
        os.fsync(file.fileno())
    return data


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
            if source:
                _copy(source.folder, folder)
            yield Snapshot(folder)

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
