"""Why an annotation or an annotator has the score that it has, as plain data."""

from typing import Any

import polars as pl

from trustgraph.scoring.scores import MEASURES, SCORE_TABLE, Scores

MOST_ROWS = 25
"""Longer lists are cut, and come with their full length."""

_REVIEW = ("annotation", "target", "tag", "reviewer", "verdict", "value", "weight", "time")


def of_annotation(scores: Scores, row: int) -> dict[str, Any]:
    """Its opinion, each source's, and the reviews of it, of the same claim and of its annotator."""
    annotation = scores.annotations.row(row, named=True)
    is_claim = (pl.col("target") == annotation["target"]) & (pl.col("term") == annotation["term"])
    is_theirs = pl.col("annotator") == pl.lit(annotation["annotator"], pl.String)
    is_itself = pl.col("first") == annotation["first"]
    others = _reviews(scores, is_claim & ~is_itself), _reviews(scores, is_theirs & ~is_itself)
    details = ("parent", "label", "concept", "field", "part", "image", "time", "category")
    return {
        "kind": "annotation",
        **{name: annotation[name] for name in (*SCORE_TABLE, "predicted", *details)},
        "sources": _sources(scores.sources.slice(row, 1)),
        "reviews": _reviews(scores, is_itself).to_dicts(),
        **_listed("claim_reviews", others[0]),
        **_listed("annotator_reviews", others[1]),
    }


def of_annotator(scores: Scores, annotator: str) -> dict[str, Any]:
    """Their reputation and topics, their annotations' sources on average, and the reviews."""
    is_theirs = pl.col("annotator") == annotator
    expertise = scores.expertise.filter(is_theirs)
    reputation = expertise.filter(pl.col("topic").is_null()).select(
        *MEASURES, "positive", "negative"
    )
    topics = expertise.drop_nulls("topic").sort("trust", "topic", descending=[True, False])
    rows = scores.annotations.select(pl.arg_where(is_theirs)).to_series()
    return {
        "kind": "annotator",
        "annotator": annotator,
        **reputation.row(0, named=True),
        "annotations": len(rows),
        "stereotypes": scores.members.filter(is_theirs)["label"].to_list(),
        "sources": _sources(scores.sources[rows]) if scores.sources.width else [],
        **_listed("topics", topics.select("topic", "label", "positive", "negative", "trust")),
        **_listed("annotator_reviews", _reviews(scores, is_theirs)),
    }


def _sources(sources: pl.DataFrame) -> list[dict[str, Any]]:
    means = [
        {"source": column.name, **column.struct.unnest().mean().row(0, named=True)}
        for column in sources
    ]
    for mean in means:
        mean["trust"] = mean["belief"] + mean["base_rate"] * mean["uncertainty"]
    return sorted(means, key=lambda mean: -abs(mean["contribution"] or 0))


def _reviews(scores: Scores, of: pl.Expr) -> pl.DataFrame:
    rows = scores.annotations.select(pl.arg_where(of)).to_series()
    reviews = scores.reviews.filter(pl.col("row").is_in(rows.implode()))
    reviewed = scores.annotations.select("target", "tag")[reviews["row"]]
    newest_first = reviews.hstack(reviewed).sort("time", "id", descending=True, nulls_last=True)
    return newest_first.select(_REVIEW)


def _listed(name: str, rows: pl.DataFrame) -> dict[str, Any]:
    return {name: rows.head(MOST_ROWS).to_dicts(), f"{name}_count": len(rows)}
