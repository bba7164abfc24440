"""A trust store in the named graphs of a SPARQL endpoint."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import platformdirs

from trustgraph import progress
from trustgraph.errors import StoreError
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store.interface import Batch, Entry, Reader, Scoring
from trustgraph.store.locks import Turns
from trustgraph.store.remote import graphs, layers, sources
from trustgraph.store.remote.address import Address
from trustgraph.store.remote.dataset import OWN
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.layers import Layer, Record, Stack
from trustgraph.store.remote.ledger import Content, Draft, Ledger
from trustgraph.store.remote.reader import RemoteReader
from trustgraph.store.settings import Settings, pseudonym_key


class RemoteStore:
    """See `Store` for what each member promises.

    Writers on one machine take turns. Between machines the later one goes on, and the earlier
    one fails without having changed anything.
    """

    def __init__(self, address: Address) -> None:
        self._endpoint = Endpoint(address, "TRUSTGRAPH")
        self._chosen = address.connection.evidence_graphs
        self._ledger = Ledger(self._endpoint, f"{OWN}store:", self._in_use)
        self._folder = _local_folder(self._endpoint)
        self._writers = Turns(self._folder / "write.lock", "Waiting for another writer")
        self._runs = Turns(self._folder / "score.lock", "Waiting for another scoring run")

    @property
    def exists(self) -> bool:
        return bool(self._endpoint.dialect)

    @property
    def settings(self) -> Settings:
        return _settings(self._ledger.read())

    @property
    def key(self) -> bytes:
        return pseudonym_key(self.folder)

    @cached_property
    def folder(self) -> Path:
        return _created(self._folder)

    @property
    def cache(self) -> Path:
        # One for each era, so that a removal on any machine empties the cache on this one.
        era = _digest(self._ledger.read().get("era", ""))
        current = self.folder / f"cache-{era}"
        for folder in set(self.folder.glob("cache-*")) - {current}:
            shutil.rmtree(folder, ignore_errors=True)
        return _created(current)

    def configure(self, settings: Settings) -> None:
        with self.locked(), self._ledger.drafting("evidence") as draft:
            self._ledger.commit(draft, {"settings": asdict(settings)})

    def entries(self) -> list[Entry]:
        return [record.entry for record in self._catalog()[1]]

    def triples_of(self, batch: str) -> Triples:
        _, records = self._catalog()
        return layers.download(self._endpoint, [r.graph for r in records if r.entry.id == batch])

    def reading(self) -> AbstractContextManager[Reader]:
        return nullcontext(self._reader(with_scores=True))

    def reading_evidence(self) -> AbstractContextManager[Reader]:
        return nullcontext(self._reader(with_scores=False))

    def locked(self) -> AbstractContextManager[object]:
        _created(self._folder)
        return self._writers.take()

    def write(self, add: Sequence[Batch] = (), remove: Sequence[str] = ()) -> list[Entry]:
        with self.locked(), self._ledger.drafting("evidence") as draft:
            content, records = self._catalog()
            staying = {record.entry.id for record in records} - set(remove)
            new = list({batch.id: batch for batch in add if batch.id not in staying}.values())
            stack = Stack(self._endpoint, draft, _layers(content))
            if remove:
                stack.remove(remove)
            added = self._add(stack, new, first=records[-1].number + 1 if records else 1)
            # A run reads the layers that it started with, so they stay for as long as may be.
            is_scoring = "scores" in content["claims"]
            joined = stack.compact(layers.MOST_LAYERS * (8 if is_scoring else 1))
            changes: Content = {"layers": [asdict(layer) for layer in stack.layers]}
            if remove:
                changes |= {"scores": None, "joined": [], "era": draft.prefix}
            elif joined:  # kept until the next time, for whoever is reading them
                changes["joined"] = joined
            self._ledger.commit(draft, changes, ending=["scores"] if remove else [])
            for folder in self.folder.glob("cache-*") if remove else ():
                shutil.rmtree(folder, ignore_errors=True)
        return [record.entry for record in added]

    def _add(self, stack: Stack, batches: Sequence[Batch], first: int) -> list[Record]:
        now = datetime.now(UTC)
        added = {
            Record(
                Entry(batch.id, batch.kind, batch.name, now, len(batch.triples)),
                number,
                stack.draft.graph("batch"),
            ): batch.triples
            for number, batch in enumerate(batches, first)
        }
        with progress.step("Uploading triples"):
            graphs.upload(self._endpoint, ((one.graph, data) for one, data in added.items()))
            if len(added) > layers.MOST_LAYERS // 2:
                stack.add(list(added), triples.concat(added.values()))
            else:
                for record, data in added.items():
                    stack.add([record], data)
        return list(added)

    @contextmanager
    def scoring(self) -> Iterator[Scoring]:
        _created(self._folder)
        with self._runs.take(), self._ledger.drafting("scores") as draft:
            evidence = self._reader(with_scores=False)
            yield Scoring(evidence, lambda chunks: self._replace_scores(draft, chunks))

    def _replace_scores(self, draft: Draft, chunks: Iterable[Triples]) -> None:
        graph = draft.graph("scores")
        graphs.upload(self._endpoint, ((graph, chunk) for chunk in chunks))
        self._ledger.commit(draft, {"scores": graph})

    def _reader(self, with_scores: bool) -> Reader:
        foreign = sources.foreign(self._endpoint, self._chosen)
        content = self._ledger.read()
        own = _visible(content, with_scores)

        def check() -> None:
            # A graph is only dropped after the ledger has stopped naming it.
            if own and not set(own) <= set(_readable(self._ledger.read())):
                raise StoreError(
                    f"Another command changed {self._endpoint.name} while this one was reading. "
                    "Run it again."
                )

        is_ours = not (foreign.graphs or foreign.unnamed)
        return RemoteReader(
            self._endpoint,
            sources.Sources([*own, *foreign.graphs], foreign.unnamed),
            _settings(content).minter,
            _digest(" ".join(_visible(content, with_scores=False))) if is_ours else None,
            check,
        )

    def _catalog(self) -> tuple[Content, list[Record]]:
        content = self._ledger.read()
        while True:
            listed = _layers(content)
            records, content = layers.records_of(self._endpoint, listed), self._ledger.read()
            if _layers(content) == listed:  # or some may have been dropped while they were read
                return content, records

    def _in_use(self) -> list[str]:
        content, records = self._catalog()
        return [
            *_readable(content),
            *(layer.records for layer in _layers(content)),
            *(record.graph for record in records),
        ]


def _local_folder(endpoint: Endpoint) -> Path:
    """Where this machine keeps what belongs with an endpoint and must not go there."""
    home = os.environ.get("TRUSTGRAPH_HOME") or platformdirs.user_data_path("trustgraph", False)
    name = endpoint.name.rstrip("/").removesuffix("-auth").partition("://")[2]
    return Path(home, "endpoints", f"{re.sub(r'[^A-Za-z0-9.]+', '-', name)[:80]}-{_digest(name)}")


def _created(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(
            f"Cannot make {folder}: {error.strerror}. Name another place in TRUSTGRAPH_HOME."
        ) from error
    return folder


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def _settings(content: Content) -> Settings:
    return Settings(**content.get("settings", {}))


def _layers(content: Content) -> list[Layer]:
    return [Layer(**fields) for fields in content.get("layers", ())]


def _visible(content: Content, with_scores: bool) -> list[str]:
    scores = [content["scores"]] if with_scores and content.get("scores") else []
    return [*(layer.graph for layer in _layers(content)), *scores]


def _readable(content: Content) -> list[str]:
    return [*_visible(content, with_scores=True), *content.get("joined", ())]
