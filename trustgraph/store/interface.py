"""What the rest of trustgraph may ask of a store."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

import polars as pl

from trustgraph.rdf.triples import Triples
from trustgraph.store.settings import Settings


@dataclass(frozen=True)
class Batch:
    """Triples that came in together and can be withdrawn together. It has no blank nodes."""

    id: str
    """Made from the content, of letters and digits: a batch whose id is there adds nothing."""
    kind: str
    """`import`, `review`, `links`, ..."""
    name: str
    triples: Triples


@dataclass(frozen=True)
class Entry:
    """The record of a batch in the store."""

    id: str
    kind: str
    name: str
    time: datetime
    triples: int


@dataclass(frozen=True)
class Answer:
    """What a query gave: rows of terms for SELECT, a truth value for ASK, or else a graph."""

    rows: pl.DataFrame | None = None
    truth: bool | None = None
    graph: Triples | None = None


class Reader(Protocol):
    """One state of the data, as a default graph. An answer is whole, or it is an error."""

    @property
    def version(self) -> str | None:
        """Changes whenever the evidence does; None where the store cannot tell."""

    def query(self, sparql: str) -> Answer:
        """Run any read-only query, as a user wrote it."""

    def select(self, sparql: str) -> pl.DataFrame:
        """Run a SELECT. Each variable is a column of terms (see `rdf.terms`), null if unbound."""

    def triples(self) -> Iterator[Triples]:
        """Every triple once, in chunks of bounded size."""


@dataclass(frozen=True)
class Scoring:
    """A scoring run's hold on the store."""

    evidence: Reader
    replace_scores: Callable[[Iterable[Triples]], None]
    """Show these chunks in place of the old scores, unless iterating over them raises."""


class Store(Protocol):
    """Evidence and the current scores. Every write is all or nothing."""

    @property
    def exists(self) -> bool: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def key(self) -> bytes:
        """The secret behind pseudonyms."""

    @property
    def folder(self) -> Path:
        """A local folder for what belongs with the store and is not RDF, such as tokens."""

    @property
    def cache(self) -> Path:
        """A local folder for what can be made again. Removing a batch empties it."""

    def configure(self, settings: Settings) -> None: ...

    def reading(self) -> AbstractContextManager[Reader]:
        """The evidence and the current scores."""

    def reading_evidence(self) -> AbstractContextManager[Reader]:
        """The evidence alone."""

    def locked(self) -> AbstractContextManager[object]:
        """Keep other writers out, to check something and then write. It may be nested."""

    def write(self, add: Sequence[Batch] = (), remove: Sequence[str] = ()) -> list[Entry]:
        """Remove batches by id, then add those that are new, and return their entries.

        Removal also drops the scores and the cache, and leaves no trace of the batches.
        """

    def scoring(self) -> AbstractContextManager[Scoring]:
        """Start a run. Runs take turns; other writes go on meanwhile."""

    def entries(self) -> list[Entry]:
        """The batches, oldest first."""

    def triples_of(self, batch: str) -> Triples: ...
