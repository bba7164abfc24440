"""The linker's input: pieces of text, each with what is known of where it stands."""

import polars as pl

from trustgraph.evidence.model import conform
from trustgraph.linking import fields, text

RELIABILITY = {"authoritative": 1.0, "user": 0.9, "speech": 0.5, "ocr": 0.35}
"""Steinmetz, Table 3."""

MENTIONS = pl.Schema(
    {
        "id": pl.String(),
        "record": pl.String(),
        "segment": pl.String(),  # null for what is said of the whole record
        "text": pl.String(),
        "language": pl.String(),
        "field": pl.String(),
        "source": pl.String(),  # a key of RELIABILITY
        "reliability": pl.Float64(),
        "text_type": pl.String(),  # "key term", "tag" or "text"
        "is_running": pl.Boolean(),  # whether terms are to be spotted in it
        "is_picked": pl.Boolean(),  # whether somebody has said that it names an entity
        "expected": pl.String(),  # a key of fields.EXPECTED
        "annotator": pl.String(),  # only one annotator's tags combine
        "known": pl.String(),  # the IRI that it stands for, if that is settled
        "date": pl.String(),  # of the record
        "target": pl.String(),  # the term that its links annotate; null if it is only context
        "fragment": pl.String(),  # the media fragment of timed text
    }
)


def complete(given: pl.DataFrame, language: str | None = None) -> pl.DataFrame:
    """`MENTIONS` with the defaults filled in, numbered as `mention`.

    It adds the `earliest` and `latest` year of each record, from `date` and from date fields.
    Sorting by `text_order` spares a copy of a long text for each term in it.
    """
    mentions = conform(given, MENTIONS).with_columns(pl.col("source").fill_null("authoritative"))
    source, is_date = pl.col("source"), fields.is_date("field").fill_null(False)
    text_type = (
        pl.when(pl.col("is_running") | source.is_in(["speech", "ocr"]))
        .then(pl.lit("text"))
        .when(source == "user")
        .then(pl.lit("tag"))
        .otherwise(fields.text_type("field"))
    )
    dates = pl.coalesce(pl.when(is_date).then("text"), "date")
    years = dates.str.extract_all(r"\b\d{4}\b").cast(pl.List(pl.Int32), strict=False)
    return (
        mentions.with_columns(
            pl.col("is_running", "is_picked").fill_null(False),
            pl.col("text_type").fill_null(text_type),
            pl.col("reliability").fill_null(source.replace_strict(RELIABILITY)),
            pl.col("expected").fill_null(fields.expected("field")),
            text=pl.when(~is_date).then("text"),
            language=text.primary_language(pl.coalesce("language", pl.lit(language, pl.String))),
            earliest=years.list.min(),
            latest=years.list.max(),
            text_order=pl.col("text").rank("dense"),
        )
        .with_columns(pl.min("earliest").over("record"), pl.max("latest").over("record"))
        .with_row_index("mention")
    )
