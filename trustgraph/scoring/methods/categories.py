"""Verdict categories, such as "useful" or "misspelt", as something to predict."""

import polars as pl

from trustgraph.evidence import Evidence


def observed(evidence: Evidence) -> pl.Series:
    """The commonest verdict on each annotation; null with no review, on a tie and for a repeat."""
    first = evidence.annotations["first"]
    counts = evidence.reviews.drop_nulls("verdict").group_by(
        "verdict", row=pl.lit(first).gather("row")
    )
    commonest = counts.len().filter(pl.col("len") == pl.col("len").max().over("row"))
    rows = evidence.annotations.select(row=pl.row_index())
    clear = commonest.unique("row", keep="none")
    return rows.join(clear, "row", "left", maintain_order="left")["verdict"]
