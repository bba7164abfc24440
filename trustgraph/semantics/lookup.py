"""A little of a vocabulary, for one question that should not wait for all of it to be read."""

import polars as pl

from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import as_iri, iri_name
from trustgraph.rdf.namespaces import SKOS
from trustgraph.rdf.triples import Triples
from trustgraph.store import Reader

_CONCEPTS_A_QUERY = 500


def concepts_labelled(reader: Reader, folded: str) -> pl.Series:
    """The names of the concepts that have this label, in any language."""
    queries = (
        sparql.load("semantics/labelled", property=kind, text=terms.constant(folded))
        for kind in (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)
    )
    return pl.concat(map(reader.select, queries)).select(iri_name("s")).to_series().unique()


def hierarchy_above(reader: Reader, concepts: pl.Series) -> Triples:
    """The `skos:broader` links from these concepts up to their roots."""
    nodes = concepts.unique().to_frame("name").select(as_iri("name").drop_nulls()).to_series()
    found, seen = [], nodes
    while len(nodes):
        groups = (
            nodes[at : at + _CONCEPTS_A_QUERY] for at in range(0, len(nodes), _CONCEPTS_A_QUERY)
        )
        queries = (sparql.load("semantics/parents", concepts=" ".join(each)) for each in groups)
        links = pl.concat(map(reader.select, queries))
        found.append(links.select("s", p=pl.lit(SKOS.broader), o="o"))
        above = links["o"].unique()
        nodes = above.filter(above.str.starts_with("<") & ~above.is_in(seen.implode()))
        seen = pl.concat([seen, nodes])
    return triples.concat(found)
