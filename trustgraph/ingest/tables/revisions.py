"""What a table says about annotations and reviews that the store has already."""

from dataclasses import replace
from datetime import UTC, datetime

import polars as pl

from trustgraph.evidence import Statements, read_raw, structure
from trustgraph.ingest.tables.rows import Rows


def without_derived(rows: Rows, stored: Statements) -> Rows:
    """A row about one body of a stored annotation, as in a queue, can only review it."""
    if not rows.annotations["id"].str.starts_with(stored.minter.scores).any():
        return rows
    derived = read_raw(stored).annotations.drop_nulls("parent")
    return replace(rows, annotations=rows.annotations.join(derived, on="id", how="anti"))


def with_changes_dated(rows: Rows, stored: Statements) -> tuple[Rows, int]:
    """Rows `with_terms`, in which a changed verdict has the present time; and how many have.

    Someone who corrects a verdict in a spreadsheet leaves its time as it was, if it has one.
    """
    there = structure.target_pairs(stored)
    new = rows.reviews.join(there, on="s", how="anti")
    if new.join(there, left_on="whole", right_on="o", how="semi").is_empty():
        return rows, 0
    earlier = read_raw(stored).reviews.with_columns(s=stored.minter.iri("annotation", "id"))
    rivals = new.join(
        earlier.join(rows.reviews, on="s", how="anti"),
        on=["annotation", "reviewer", "time"],
        nulls_equal=True,
    )
    changed = rivals.filter(pl.col("value") != pl.col("value_right"))["s"].unique()
    time = pl.when(pl.col("s").is_in(changed.implode())).then(datetime.now(UTC)).otherwise("time")
    return replace(rows, reviews=rows.reviews.with_columns(time=time)), len(changed)
