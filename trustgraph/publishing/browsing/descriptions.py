"""What an IRI dereferences to."""

from dataclasses import dataclass

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Statements
from trustgraph.rdf import sparql, triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import TG
from trustgraph.rdf.triples import Triples
from trustgraph.store import Reader

MOST_MENTIONS = 200


@dataclass(frozen=True)
class Description:
    term: str
    about: Triples
    """Every statement about it, about the nodes that are its own, and about the opinion on it."""
    mentions: Triples
    """Statements whose object it is: `MOST_MENTIONS` at most."""
    has_more: bool = False


def describe(iri: str, reader: Reader, minter: Minter) -> Description:
    try:
        term = str(ox.NamedNode(iri))
    except ValueError as error:
        raise InputError(f"{iri!r} is not an IRI: {error}.") from error
    query = sparql.load("web/mentions", resource=term, limit=str(MOST_MENTIONS + 1))
    mentions = reader.select(query).with_columns(o=pl.lit(term))
    opinions = mentions.filter(pl.col("p").is_in([TG.annotation, TG.expertise]))["s"]
    statements, about = Statements(reader, minter), triples.of()
    newest = pl.concat([pl.Series([term]), opinions])
    while len(newest):
        found = statements.about(newest)
        about = triples.concat([about, found])
        is_own = pl.col("o").str.starts_with(f"<{minter.blank_nodes}")
        newest = found.filter(is_own, ~pl.col("o").is_in(about["s"].implode()))["o"]
    if about.is_empty() and mentions.is_empty():
        raise NotFoundError(f"Nothing is known about {iri}.")
    others = mentions.head(MOST_MENTIONS).join(about, on=["s", "p", "o"], how="anti")
    return Description(
        term,
        about.sort(pl.col("s") != term, "s", "p", "o"),
        others.sort("p", "s"),
        len(mentions) > MOST_MENTIONS,
    )
