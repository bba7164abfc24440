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

    def pruned(batch: Batch) -> Batch:
        return replace(batch, triples=batch.triples.filter(~pl.col("s").is_in(stale.implode())))

    touched = set(before.filter(~is_removed, pl.col("s").is_in(stale.implode()))["batch"])
    again = [
        Batch(entry.id, entry.kind, entry.name, store.triples_of(entry.id))
        for entry in entries
        if entry.kind == KIND and entry.id in touched
    ]
    batches = [pruned(batch) if batch.kind == KIND else batch for batch in (*again, *add)]
    store.write(batches, [*remove, *(batch.id for batch in again)])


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
