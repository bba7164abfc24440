"""Mentions from a user's table, and the table of links that answers it."""

import polars as pl

from trustgraph.ingest.named_tables import with_columns
from trustgraph.ingest.tables import Table
from trustgraph.linking.mentions import RELIABILITY

COLUMNS = ("id", "record", "text", "language", "source", "field", "segment", "date")

_SOURCES = {source: source for source in RELIABILITY} | {
    "asr": "speech",
    "speech recognition": "speech",
    "tag": "user",
}


def table_mentions(table: Table, is_running: bool) -> pl.DataFrame:
    """The columns of `COLUMNS` and no others. A row with no record has no context."""
    advice = "A table of mentions has id, record and text."
    rows = with_columns(table, COLUMNS, ["text"], advice).cells
    source = rows["source"].str.to_lowercase()
    for index in (~source.is_in(list(_SOURCES))).arg_true().head(1):
        raise table.error(
            index, f"the source {rows['source'][index]!r} is unknown. Use {', '.join(RELIABILITY)}."
        )
    number = pl.lit(table.numbers).cast(pl.String)
    return rows.with_columns(
        id=pl.coalesce("id", "record", number) if is_running else pl.coalesce("id", number),
        record=pl.coalesce("record " + pl.col("record"), "row " + number),
        source=source.replace_strict(_SOURCES, default=None, return_dtype=pl.String),
        is_running=is_running,
        is_picked=source.replace(_SOURCES).ne_missing("user"),
    )


def one_link_each(mentions: pl.DataFrame, spots: pl.DataFrame) -> pl.DataFrame:
    """`id`, `entity`, `score` and `margin`, row for row. Of a list of terms, the first counts."""
    best = spots.sort(
        pl.col("entity").is_null(),
        pl.when(pl.col("way") == "within").then(pl.col("term").str.len_chars().cast(int) * -1),
        "start",
    ).unique("mention", keep="first")
    return (
        mentions.select("mention", "id")
        .join(best, on="mention", how="left", maintain_order="left")
        .select("id", "entity", pl.col("score", "margin").fill_null(0).round(4))
    )


def every_link(spots: pl.DataFrame) -> pl.DataFrame:
    """As `one_link_each`, with a row for each link made, its `text` and its offsets."""
    return spots.filter(pl.col("way") != "known", pl.col("entity").is_not_null()).select(
        "id", "entity", pl.col("score", "margin").round(4), "start", "end", text="term"
    )
