"""The linker's links quote a tag or a record's field, so they go when that text goes."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from trustgraph.evidence import Statements, dialects
from trustgraph.ingest import removal
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import OA, TG
from trustgraph.store import Batch, Store

KIND = "links"


def write_without_them(store: Store, add: Sequence[Batch], remove: Sequence[str]) -> None:
    """`store.write`, which in the same step takes out the links to what it removes."""
    entries = store.entries() if remove else []
    if not any(entry.kind == KIND for entry in entries):
        store.write(add, remove)
        return
    before = removal.stored(store, entries)
    is_removed = pl.col("batch").is_in(remove)
    after = triples.concat([before.filter(~is_removed).drop("batch"), *(b.triples for b in add)])
    lost = before.filter(is_removed).join(after, on=["s", "p", "o"], how="anti")
    stale = _resting_on(lost, Statements(before.drop("batch"), store.settings.minter))
    stays = ~pl.col("s").is_in(stale.implode())
    links = [entry for entry in entries if entry.kind == KIND and entry.id not in remove]
    kept = before.filter(pl.col("batch").is_in([entry.id for entry in links]), stays)
    rewritten, replaced = removal.rewritten(links, kept)
    # A replacement may have rewritten a batch of links already.
    add = [replace(b, triples=b.triples.filter(stays)) if b.kind == KIND else b for b in add]
    store.write([*rewritten, *add], [*remove, *replaced])


def _resting_on(lost: pl.DataFrame, statements: Statements) -> pl.Series:
    """What is about an annotation or a field that loses a statement, with its selectors."""
    tags = lost.filter(pl.col("p").is_in(dialects.TARGET))["s"].unique()
    fields = (
        statements.pairs(OA.hasTarget)
        .join(statements.pairs(OA.hasSource).select(o="s", record="o"), on="o")
        .join(statements.pairs(TG.field).select("s", p="o"), on="s")
        .join(lost, left_on=["record", "p"], right_on=["s", "p"], how="semi")
    )
    links = pl.concat([removal.responses(statements, tags), fields["s"]])
    return removal.with_parts(statements, links)
