"""Listing, filling and dropping the named graphs of an endpoint."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import polars as pl

from trustgraph.errors import StoreError
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.namespaces import XSD
from trustgraph.rdf.triples import Triples
from trustgraph.store.remote.dataset import OWN, Dataset
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.http import RefusedError

_POST_BYTES = 16 << 20
_INSERT_TRIPLES = 1000
_TOO_LARGE, _NO_GRAPH_STORE = 413, (404, 405, 415, 501)


def names(endpoint: Endpoint) -> list[str]:
    dataset = Dataset(endpoint, None)
    # The first query reads an index, but not every store answers it.
    for query in ("graphs", "graphs-in-use"):
        found = dataset.ask(query).select(terms.iri_of("graph")).to_series().drop_nulls()
        if len(found):
            break
    return sorted(found)


def drop(endpoint: Endpoint, graphs: Iterable[str]) -> None:
    for graph in graphs:
        assert graph.startswith(OWN)
        endpoint.update(sparql.load("remote/drop", graph=f"<{graph}>"))
        if Dataset(endpoint, [graph]).size("any-triple"):
            raise StoreError(f"{endpoint.name} did not drop the graph {graph}.")


def upload(endpoint: Endpoint, parts: Iterable[tuple[str, Triples]]) -> dict[str, int]:
    """Add triples to new graphs, check that all have arrived, and give each graph's size.

    The next part is made while one is on its way.
    """
    sent: dict[str, list[pl.DataFrame]] = defaultdict(list)
    with ThreadPoolExecutor(1) as pool:
        sending: Future[None] | None = None
        for graph, part in parts:
            sent[graph].append(_hashes(part))
            if sending:
                sending.result()
            sending = pool.submit(_send, endpoint, graph, part)
        if sending:
            sending.result()
    return {graph: _checked(endpoint, graph, pl.concat(hashes)) for graph, hashes in sent.items()}


def _send(endpoint: Endpoint, graph: str, data: Triples) -> None:
    size = pl.sum_horizontal(pl.all().str.len_bytes().cast(pl.Int64)).cum_sum() // _POST_BYTES
    for part in data.with_columns(part=size).partition_by("part", include_key=False):
        if len(part):
            _post(endpoint, graph, part)


def _post(endpoint: Endpoint, graph: str, data: Triples) -> None:
    if endpoint.graph_store is None:
        for part in data.iter_slices(_INSERT_TRIPLES):
            text = triples.to_bytes(part).decode()
            endpoint.update(sparql.load("remote/insert", graph=f"<{graph}>", triples=text))
        return
    try:
        endpoint.post(graph, triples.to_bytes(data))
    except RefusedError as error:
        if error.status in _NO_GRAPH_STORE:
            endpoint.graph_store = None
        elif error.status != _TOO_LARGE or len(data) == 1:
            raise
        for half in data.iter_slices((len(data) + 1) // 2):
            _post(endpoint, graph, half)


def _hashes(data: Triples) -> pl.DataFrame:
    """Of each triple as `written`, and as `merged` by a store that keeps 1.0 and 1.00 as one."""
    term = pl.col("o")
    is_value = term.str.starts_with('"') & term.str.contains(f'"^^<{XSD.iri}', literal=True)
    merged = pl.when(~is_value).then(term.str.replace(r'"@[A-Za-z0-9-]+$', '"'))
    return data.select(
        written=pl.struct("s", "p", "o").hash(), merged=pl.struct("s", "p", merged).hash()
    )


def _checked(endpoint: Endpoint, graph: str, hashes: pl.DataFrame) -> int:
    size = Dataset(endpoint, [graph]).size("triples")
    if not hashes["merged"].n_unique() <= size <= len(hashes):
        raise StoreError(
            f"{endpoint.name} has {size:,} of the {hashes['written'].n_unique():,} triples that "
            "it accepted, so the write was given up. Try again."
        )
    return size
