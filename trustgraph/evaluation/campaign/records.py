"""Evenly spread records from a large collection, to run the tools on (section 2)."""

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evaluation.campaign import properties
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import Statements
from trustgraph.ingest.named_tables import Source, table_of
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import EDM


def collection(ledger: Ledger, table: Source | None, by: str | None) -> pl.DataFrame:
    """A table's rows, or else the store's EDM records with their value of the property `by`."""
    if isinstance(table, pl.DataFrame):
        return table
    if table is not None:
        rows = table_of(table, ["record", "id", *([by] if by else [])]).cells
        if rows.width == 1 and "://" in (first := rows.columns[0]):  # a list, with no header
            return pl.DataFrame({"record": [first]}).vstack(rows.select(record=pl.first()))
        return rows
    with ledger.store.reading() as reader:
        statements = Statements(reader)
        rows = statements.instances(EDM.ProvidedCHO).to_frame().sort("s")
        if rows.is_empty():
            raise InputError("The store holds no edm:ProvidedCHO. Name a table of records.")
        if by is not None:
            term = pl.select(properties.expanded(pl.lit(by))).item()
            values = statements.single(term or ledger.minter.one("field", by))
            # A record's provider and country are said of its aggregation.
            owners = statements.pairs(EDM.aggregatedCHO).rename({"o": "record"})
            inherited = values.join(owners, on="s").select(s="record", o="o").sort("o")
            values = pl.concat([values, inherited]).unique("s", keep="first")
            rows = rows.join(values, on="s", how="left", maintain_order="left")
            if not rows["o"].count():
                raise InputError(f"No record in the store has the property {by}.")
    group = {by: terms.value_of("o")} if by else {}
    return rows.select(record=ledger.minter.name("artefact", "s"), **group)


def spread(rows: pl.DataFrame, size: int, by: str | None, seed: int) -> pl.DataFrame:
    """Cut the rows, or those of each value of `by`, into `size` runs and draw one from each."""
    if size < 1 or seed < 0:
        raise InputError("The size must be at least 1, and the seed at least 0.")
    if by is not None and by not in rows.columns:
        raise InputError(f"There is no column {by!r}. Choose from {', '.join(rows.columns)}.")
    groups = (rows[by] if by else pl.zeros(len(rows), eager=True)).to_frame("group")
    run = pl.int_range(pl.len(), dtype=pl.Int64) * size // pl.len()
    chosen = (
        groups.with_row_index()
        .with_columns(run=run.over("group"), lot=np.random.default_rng(seed).random(len(rows)))
        .group_by("group", "run")
        .agg(pl.col("index").get(pl.col("lot").arg_min()))
    )
    return rows[chosen["index"].sort()]
