"""Taking annotations out of the batches that brought them."""

from collections.abc import Callable, Collection, Sequence

import polars as pl

from trustgraph.evidence import Statements, dialects, read_raw, structure
from trustgraph.evidence.reading import read_bodies
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import FOAF, OA, PROV, TG
from trustgraph.store import Batch, Entry, Store

_OWNING = (
    *dialects.SELECTOR,
    *(OA.refinedBy, OA.hasStartSelector, OA.hasEndSelector, OA.hasState),
    *(PROV.wasGeneratedBy, TG.sitting, FOAF.account, FOAF.holdsAccount, FOAF.img, FOAF.mbox),
)


def stored(store: Store, entries: Sequence[Entry]) -> pl.DataFrame:
    """The triples of these batches, each with the id of its `batch`."""
    nothing = triples.of().with_columns(batch=pl.lit(None, pl.String))
    held = (store.triples_of(entry.id).with_columns(batch=pl.lit(entry.id)) for entry in entries)
    return pl.concat([nothing, *held])


def rewritten(
    entries: Sequence[Entry],
    kept: pl.DataFrame,
    rename: Callable[[str], str] = str,
) -> tuple[list[Batch], list[str]]:
    """What to add and what to remove, so that these batches hold only the triples `kept`."""
    parts = kept.partition_by("batch", as_dict=True, include_key=False)
    left = {entry: parts.get((entry.id,), triples.of()) for entry in entries}
    changed = [e for e in entries if len(left[e]) != e.triples or rename(e.name) != e.name]
    add = [Batch(e.id, e.kind, rename(e.name), left[e]) for e in changed if len(left[e])]
    return add, [entry.id for entry in changed]


def responses(
    statements: Statements, annotations: pl.Series, bodies: Collection[str] = ()
) -> pl.Series:
    """The reviews, replies and links about these annotations, and those about them in turn.

    `bodies` are the ids of single bodies, of annotations that stay.
    """
    minter = statements.minter
    about = read_bodies(statements).select("s", "whole")
    derived = read_raw(statements).annotations.drop_nulls("parent")
    derived = derived.select(
        id=minter.iri("annotation", "id"), s=minter.iri("annotation", "parent")
    )
    found, newest = annotations.clear(), annotations
    singled = pl.Series(list(bodies), dtype=pl.String)
    while len(newest) or len(singled):
        parts = derived.filter(pl.col("s").is_in(newest.implode()))["id"]
        aimed = about.filter(pl.col("whole").is_in(pl.concat([newest, parts, singled]).implode()))
        is_seen = pl.col("s").is_in(pl.concat([annotations, found]).implode())
        newest, singled = aimed.filter(~is_seen)["s"].unique(), singled.clear()
        found = pl.concat([found, newest])
    return found


def with_parts(statements: Statements, nodes: pl.Series) -> pl.Series:
    """These nodes, and the bodies, regions, activities and blank nodes that nothing else uses."""
    data = statements.everything()
    described = statements.pairs(*dialects.TEXT, *dialects.SOURCE)["s"].implode()
    is_part = structure.is_blank("o") | pl.col("p").is_in(_OWNING) | pl.col("o").is_in(described)
    annotations = structure.target_pairs(statements)["s"].implode()
    parts = data.filter(is_part, ~pl.col("o").is_in(annotations))["o"].implode()
    links = data.filter(pl.col("o").is_in(parts)).select("s", "o")
    nodes = nodes.unique()
    while True:
        links = links.filter(~pl.col("o").is_in(nodes.implode()))
        is_gone = pl.col("s").is_in(nodes.implode())
        unused = links.filter(is_gone).join(links.filter(~is_gone), on="o", how="anti")["o"]
        if unused.is_empty():
            return nodes
        nodes = pl.concat([nodes, unused.unique()])
