"""The confidence of a context item (Steinmetz 7.1): which terms to trust, and to decide first."""

import polars as pl

from trustgraph.linking import fields, text
from trustgraph.linking.dictionary import Dictionary

TEXT_TYPES = {"key term": 0.9, "tag": 0.7, "text": 0.56}
"""Table 4."""


def confidence(
    reliability: pl.Expr, diversity: pl.Expr, text_type: pl.Expr, class_: pl.Expr, tokens: pl.Expr
) -> pl.Expr:
    """Equation 4."""
    return (reliability + diversity + text_type.replace_strict(TEXT_TYPES) + class_ + tokens) / 5


def with_confidence(
    spots: pl.DataFrame, mentions: pl.DataFrame, dictionary: Dictionary
) -> pl.DataFrame:
    """Add `confidence` to spots that have a `key` and the columns of their mentions."""
    sources = mentions.group_by("record").agg(sources=pl.col("source").n_unique())
    diversity = pl.col("source").n_unique().over("record", "key") / pl.col("sources")  # eq. 1
    kinds = dictionary.entities["kind"]
    classes = {  # equation 2
        expected: 1 - kinds.is_in(members).sum() / len(kinds)
        for expected, members in fields.EXPECTED.items()
    }
    lengths = dictionary.names.group_by(tokens=text.word_count("key")).len()
    rarity = 1 - lengths["len"] / len(dictionary.names)  # equation 3
    value = confidence(
        pl.col("reliability"),
        diversity,
        pl.col("text_type"),
        pl.col("expected").replace_strict(classes, default=0.0, return_dtype=pl.Float64),
        text.word_count("key").replace_strict(lengths["tokens"], rarity, default=1.0),
    )
    return spots.join(sources, on="record").with_columns(confidence=value).drop("sources")
