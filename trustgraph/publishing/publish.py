"""Putting a store's public view into another triple store.

The data goes into new graphs. Once it has been read back, the description is switched to them,
and only then are the graphs of the previous publication dropped.
"""

import hmac
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError, StoreError
from trustgraph.publishing import exports
from trustgraph.publishing.description import describe
from trustgraph.publishing.readback import Sample
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.triples import Triples
from trustgraph.store import Store
from trustgraph.store.remote import graphs
from trustgraph.store.remote.address import Address, is_url, split
from trustgraph.store.remote.dataset import Dataset
from trustgraph.store.remote.endpoint import Endpoint
from trustgraph.store.remote.ledger import Draft, Ledger
from trustgraph.store.remote.sources import PUBLISHED


@dataclass(frozen=True)
class Publication:
    endpoint: str
    description: str
    """The graph that describes it. This name stays the same from one publication to the next."""
    evidence: str | None
    scores: str | None
    triples: int
    licence: str | None


def logins(source: str, target: str) -> tuple[str, ...]:
    """The variables that may log in at the target. A working store's stay with its host."""
    is_elsewhere = is_url(source) and split(source).hostname != split(target).hostname
    return ("TRUSTGRAPH_TARGET",) if is_elsewhere else ("TRUSTGRAPH_TARGET", "TRUSTGRAPH")


def publish(
    store: Store, location: str, target: Address, include_personal: bool, replace: bool
) -> Publication:
    endpoint, settings = Endpoint(target, *logins(location, target)), store.settings
    description = f"{PUBLISHED}{settings.base_iri}"
    origin = hmac.digest(store.key, b"publication", "sha256").hex()[:20]
    others = _published(endpoint, description).filter(pl.col("origin") != origin)
    if len(others) and not replace:
        raise InputError(
            f"{endpoint.name} has a publication under {settings.base_iri} from another store, or "
            "from a machine with another pseudonym key. Give each store a base IRI of its own "
            "with `trustgraph init`, or use --replace."
        )

    # A base IRI has no "#", so no other publication's graphs start like these.
    ledger = Ledger(
        endpoint, f"{description}#", lambda: _published(endpoint, description)["graph"].to_list()
    )
    with ledger.drafting("publication") as draft, progress.step(f"Publishing to {endpoint.name}"):
        names = {part: draft.graph(part) for part in ("evidence", "scores")}
        sample, view = Sample(), exports.everything(store, include_personal)
        sizes = graphs.upload(endpoint, _parts(sample.tap(view), names, settings.minter))
        if not sizes:
            raise InputError("The store has nothing to publish. Import some annotations first.")
        sample.verify(Dataset(endpoint, list(sizes)))
        parts = {part: (name, sizes[name]) for part, name in names.items() if name in sizes}
        statements = describe(settings, origin, endpoint.name, parts, include_personal)
        _switch(endpoint, description, statements, ledger, draft)
    evidence, scores = (name if name in sizes else None for name in names.values())
    return Publication(
        endpoint.name, description, evidence, scores, sum(sizes.values()), settings.licence
    )


def _published(endpoint: Endpoint, description: str) -> pl.DataFrame:
    rows = Dataset(endpoint, [description]).ask("subsets")
    return rows.select(graph=terms.iri_of("graph"), origin=terms.text_of("origin"))


def _parts(
    chunks: Iterable[Triples], names: dict[str, str], minter: Minter
) -> Iterator[tuple[str, Triples]]:
    for chunk in chunks:
        groups = chunk.with_columns(is_score=minter.is_score("s")).group_by("is_score")
        for (is_score,), rows in groups:
            yield names["scores" if is_score else "evidence"], rows.drop("is_score")


def _switch(
    endpoint: Endpoint, description: str, statements: Triples, ledger: Ledger, draft: Draft
) -> None:
    update = sparql.load(
        "remote/describe",
        graph=f"<{description}>",
        triples=triples.to_bytes(statements).decode(),
        ledger=f"<{ledger.graph}>",
        claim=terms.constant(draft.prefix.rpartition("#")[2]),
    )
    endpoint.update(update)
    shown = _published(endpoint, description)["graph"]
    if shown.is_empty() or not shown.str.starts_with(draft.prefix).all():
        raise StoreError(
            f"{endpoint.name} does not show the new publication. "
            "Another may have overtaken it. Publish again."
        )
