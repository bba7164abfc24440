"""Each annotator's reputation, and their expertise per topic (thesis 3.3)."""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import measures

_FREQUENT_USES = 3
_MOST_TERMS = 100

_RECORD = {
    "positive": pl.col("right").sum().cast(pl.Float64),
    "negative": (~pl.col("right")).sum().cast(pl.Float64),
}


def assess(evidence: Evidence, estimate: Estimate, options: Options) -> pl.DataFrame:
    """The frame that `Scores.expertise` describes."""
    said = evidence.annotations.filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
    overall = estimate.reputations
    if overall is None:
        overall = said.group_by("annotator").agg(**_RECORD, base_rate=pl.lit(0.5))
    topical = (
        said.drop_nulls("right")
        .select("annotator", "right", subject=pl.coalesce("concept", "term"))
        .join(_topics(evidence), on="subject")
        .group_by("annotator", "topic", "is_concept", "label")
        .agg(**_RECORD, base_rate=pl.lit(0.5))
    )
    rows = pl.concat([topical, overall], how="diagonal_relaxed").sort("annotator", "topic")
    opinion = Opinion.from_evidence(rows["positive"], rows["negative"], rows["base_rate"])
    return rows.with_columns(**measures(opinion))


def _topics(evidence: Evidence) -> pl.DataFrame:
    """The topics of each `subject`: a concept and all above it, or a frequent term."""
    annotations = evidence.annotations.filter(~pl.col("repeat"))
    frequent = (
        annotations.filter(pl.col("concept").is_null())["term"]
        .value_counts()
        .filter(pl.col("count") >= _FREQUENT_USES)
        .sort("count", "term", descending=[True, False])
        .head(_MOST_TERMS)
        .select(subject="term", topic="term", is_concept=False, label="term")
    )
    reached = annotations.select(subject="concept", topic="concept").drop_nulls().unique()
    if reached.is_empty():
        return frequent
    newest, broader = reached, evidence.background.broader
    while not newest.is_empty():
        above = newest.join(broader, left_on="topic", right_on="concept")
        above = above.select("subject", topic="broader").unique()
        newest = above.join(reached, on=["subject", "topic"], how="anti")
        reached = pl.concat([reached, newest])
    labels = evidence.background.preferred_labels.rename({"concept": "topic"})
    concepts = reached.with_columns(is_concept=True).join(labels, on="topic", how="left")
    return pl.concat([frequent, concepts])
