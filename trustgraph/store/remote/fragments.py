"""Queries that no single request can answer, evaluated here on the triples that they can match.

The protocol has no name for the unnamed graph and room for only so many others, and the IRIs
that stand for blank nodes mean nothing to the endpoint.
"""

import threading
from collections.abc import Callable, Iterator

from trustgraph.errors import InputError
from trustgraph.rdf import triples
from trustgraph.rdf.triples import Triples
from trustgraph.store import oxigraph
from trustgraph.store.interface import Answer

Pattern = tuple[str | None, str | None, str | None]
"""Subject, property and object; None matches anything."""

EVERYTHING: Pattern = (None, None, None)


class Fragments:
    def __init__(self, matching: Callable[[Pattern], Triples]) -> None:
        self._matching = matching
        self._local = oxigraph.in_memory(triples.of())
        self._loaded: set[Pattern] = set()
        self._lock = threading.Lock()  # rdflib's parser is not safe in threads

    def query(self, sparql: str) -> Answer:
        with self._lock:
            if EVERYTHING not in self._loaded:
                wanted = _patterns(sparql)
                for pattern in {EVERYTHING} if EVERYTHING in wanted else wanted - self._loaded:
                    oxigraph.load(self._local.database, self._matching(pattern))
                    self._loaded.add(pattern)
        return self._local.query(sparql)


def _patterns(sparql: str) -> set[Pattern]:
    from rdflib.plugins.sparql import prepareQuery

    try:
        algebra = prepareQuery(sparql).algebra
    except Exception as error:  # rdflib raises plain exceptions
        raise InputError(f"The query cannot be analysed: {error}") from error
    return {pattern for triple in _triples(algebra) for pattern in _needed(*triple)}


def _triples(node: object) -> Iterator[tuple[object, object, object]]:
    """The triple patterns anywhere in rdflib's algebra. Within EXISTS they are one flat list."""
    if isinstance(node, dict):
        for name, child in node.items():
            if name == "triples":
                flat = iter([term for group in child for term in group])
                yield from zip(flat, flat, flat, strict=True)
            elif name != "_vars":
                yield from _triples(child)
        yield from _triples(getattr(node, "__dict__", {}).get("graph"))
    elif isinstance(node, list | tuple):
        for child in node:
            yield from _triples(child)


def _needed(subject: object, path: object, object_: object) -> Iterator[Pattern]:
    from rdflib import URIRef, paths

    def iri(term: object) -> str | None:
        return f"<{term}>" if isinstance(term, URIRef) else None

    match path:
        case paths.AlternativePath(args=steps) | paths.SequencePath(args=steps):
            for step in steps:
                yield from _needed(None, step, None)
        case paths.InvPath(arg=step) | paths.MulPath(path=step, mod="+"):
            yield from _needed(None, step, None)
        case paths.Path():  # an empty or negated path matches through any property
            yield EVERYTHING
        case _:
            yield iri(subject), iri(path), None if iri(subject) else iri(object_)
