"""Oxigraph in a folder: snapshots for reading, and a catalog that says which one is current."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

import pyoxigraph as ox

from trustgraph import progress
from trustgraph.errors import StoreError
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store import oxigraph
from trustgraph.store.catalog import Catalog, Packed, State
from trustgraph.store.interface import Batch, Entry, Reader, Scoring
from trustgraph.store.locks import Turns
from trustgraph.store.settings import Settings, pseudonym_key
from trustgraph.store.snapshots import Snapshot, Snapshots

_LOAD_TRIPLES = 1_000_000


class EmbeddedStore:
    """See `Store` for what each member promises."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.cache = self.folder / "cache"
        self._catalog = Catalog(self.folder / "catalog.sqlite")
        self._snapshots = Snapshots(self.folder / "snapshots")
        self._writers = Turns(self.folder / "write.lock", "Waiting for another writer")
        self._runs = Turns(self.folder / "score.lock", "Waiting for another scoring run")
        self._opened: tuple[Snapshot, ox.Store] | None = None

    @property
    def exists(self) -> bool:
        if self.folder.is_file():
            raise StoreError(f"{self.folder} is a file. Give --store a folder or a URL.")
        return self._catalog.exists

    @property
    def settings(self) -> Settings:
        return self._catalog.settings() if self.exists else Settings()

    @property
    def key(self) -> bytes:
        self._create()
        with self._explained():
            return pseudonym_key(self.folder)

    def configure(self, settings: Settings) -> None:
        with self.locked():
            self._catalog.configure(settings)

    def entries(self) -> list[Entry]:
        return self._catalog.entries() if self.exists else []

    def triples_of(self, batch: str) -> Triples:
        return self._catalog.triples_of(batch)

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        with self._holding(lambda state: state.current) as (state, snapshot):
            yield self._reader(state, snapshot)

    @contextmanager
    def reading_evidence(self) -> Iterator[Reader]:
        with self._evidence() as (state, snapshot):
            yield self._reader(state, snapshot)

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._create()
        with self._writers.take():
            yield

    def write(self, add: Sequence[Batch] = (), remove: Sequence[str] = ()) -> list[Entry]:
        with self.locked():
            unique = {batch.id: batch for batch in add}
            new = [b for b in unique.values() if b.id in remove or not self._catalog.has(b.id)]
            if not new and not remove:
                return []
            with self._changing():
                packed = self._write(new, remove)
            if remove:
                shutil.rmtree(self.cache, ignore_errors=True)
                self._sweep(even_if_held=True)
        return [batch.entry for batch in packed]

    def _write(self, new: Sequence[Batch], remove: Sequence[str]) -> list[Packed]:
        added = triples.concat(batch.triples for batch in new)
        with (
            self._holding(lambda state: state.current) as (state, current),
            # Deleted triples stay readable in RocksDB's files, so removal starts afresh.
            self._snapshots.draft(None if remove else current) as draft,
        ):
            kept = self._catalog.between(0, state.last, without=remove) if remove else ()
            for chunk in chain(kept, _announced(added)):
                draft.add(chunk)
            packed = [Packed.of(batch) for batch in new]
            has_scores = not remove and state.current != state.evidence
            self._catalog.commit(draft.name, packed, remove, has_scores)
        return packed

    @contextmanager
    def scoring(self) -> Iterator[Scoring]:
        self._create()
        try:
            with self._runs.take(), self._evidence() as (state, evidence):
                yield Scoring(
                    self._reader(state, evidence),
                    lambda chunks: self._replace_scores(state, evidence, chunks),
                )
        finally:
            self._sweep()

    def _replace_scores(
        self, seen: State, evidence: Snapshot | None, chunks: Iterable[Triples]
    ) -> None:
        self._require_era(seen)
        with self._explained(), self._snapshots.draft(evidence) as draft:
            draft.add_scores(chunks)
            with self.locked():
                self._require_era(seen)
                state = self._catalog.state()
                for chunk in self._catalog.between(seen.last, state.last):
                    draft.add(chunk)
                self._catalog.show(draft.name)

    @contextmanager
    def _evidence(self) -> Iterator[tuple[State, Snapshot | None]]:
        with self._holding(lambda state: state.evidence) as (state, snapshot), ExitStack() as stack:
            if state.evidence_last < state.last:
                with self._explained():
                    snapshot = stack.enter_context(self._snapshots.draft(snapshot))
                    for chunk in self._catalog.between(state.evidence_last, state.last):
                        snapshot.add(chunk)
                self._catalog.advance_evidence(snapshot.name, state)
            yield state, snapshot

    @contextmanager
    def _holding(
        self, choose: Callable[[State], str | None]
    ) -> Iterator[tuple[State, Snapshot | None]]:
        if not self.exists:
            yield State(), None
            return
        with ExitStack() as stack:
            with self._explained(), self._snapshots.steady():
                state = self._catalog.state()
                name = choose(state)
                snapshot = stack.enter_context(self._snapshots.hold(name)) if name else None
            yield state, snapshot

    def _reader(self, state: State, snapshot: Snapshot | None) -> Reader:
        if snapshot is None:
            return oxigraph.in_memory(triples.of())
        opened = self._opened
        if opened is None or opened[0] != snapshot:
            with self._explained():
                opened = self._opened = (snapshot, snapshot.open())
        loaded = partial(self._loaded, state, snapshot)
        return oxigraph.OxigraphReader(opened[1], loaded, f"{state.era}-{state.last}")

    def _loaded(self, state: State, snapshot: Snapshot) -> Iterator[Triples]:
        with self._explained():
            for chunk in chain(self._catalog.between(0, state.last), snapshot.scores()):
                self._require_era(state)
                yield chunk
        self._require_era(state)

    def _require_era(self, seen: State) -> None:
        if self._catalog.state().era != seen.era:
            raise StoreError("Evidence was withdrawn while it was being read. Try again.")

    def _create(self) -> None:
        if self.exists:
            return
        with self._explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            names = [path.name for path in self.folder.iterdir()]
        if "catalog.sqlite" not in names and set(names) - {"lost+found", ".DS_Store"}:
            raise StoreError(
                f"{self.folder} holds other files and is not a trust store. "
                "Name a new or empty folder with --store."
            )
        self._catalog.create()

    def _sweep(self, even_if_held: bool = False) -> None:
        def wanted() -> set[str]:
            state = self._catalog.state()
            return {name for name in (state.current, state.evidence) if name}

        self._opened = None  # or the files of a deleted snapshot would stay on disk
        self._snapshots.sweep(wanted, even_if_held)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            with self._explained():
                yield
        finally:
            self._sweep()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(
                f"Cannot use the store in {self.folder}: {error}. Nothing was changed."
            ) from error


def _announced(data: Triples) -> Iterator[Triples]:
    with progress.step("Loading triples", len(data)) as advance:
        for chunk in data.iter_slices(_LOAD_TRIPLES):
            yield chunk
            advance(len(chunk))
