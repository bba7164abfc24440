"""Each annotator's reputation, and their expertise per topic (thesis 3.3).

A review counts in full for its tag's topic and every broader one, and by their similarity for
closely related topics.
"""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.evidence.background import Background
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import measures
from trustgraph.scoring.similarity import chosen_similarity
from trustgraph.semantics import hierarchy

RELATED = 0.7
"""Less similar contexts say too little about each other (thesis 4.3.2)."""

_FREQUENT_USES = 3
_MOST_TERMS = 100
_ROWS_ALWAYS_KEPT = 10_000
_ANNOTATIONS_A_ROW = 10

_SUBJECT = pl.coalesce("concept", "term")


def assess(evidence: Evidence, estimate: Estimate, options: Options) -> pl.DataFrame:
    """The frame that `Scores.expertise` describes.

    Each row is a dozen triples, so of many topical rows only the best documented are kept.
    """
    said = evidence.annotations.filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
    right, weight = pl.col("right"), pl.col("weight")
    record = {
        "positive": (weight * right).sum().round(9),
        "negative": (weight * ~right).sum().round(9),
        "base_rate": pl.lit(options.base_rate),
    }
    overall = estimate.reputations
    if overall is None:
        overall = said.with_columns(weight=1.0).group_by("annotator").agg(**record)
    reviewed = said.drop_nulls("right").select("annotator", "right", subject=_SUBJECT)
    topics = _topics(evidence)
    topical = (
        reviewed.join(_bearings(reviewed["subject"], topics, evidence, options), on="subject")
        .group_by("annotator", "topic")
        .agg(**record)
        .sort(-pl.col("positive") - pl.col("negative"), "annotator", "topic")
        .head(max(_ROWS_ALWAYS_KEPT, len(said) // _ANNOTATIONS_A_ROW))
        .join(topics, on="topic")
    )
    rows = pl.concat([topical, overall], how="diagonal_relaxed").sort("annotator", "topic")
    rows = rows.select("annotator", "topic", "is_concept", "label", *record)
    opinion = Opinion.from_evidence(rows["positive"], rows["negative"], rows["base_rate"])
    return rows.with_columns(**measures(opinion))


def broader_topics(concepts: pl.Series, background: Background) -> pl.DataFrame:
    """Each of the concepts as a `subject`, with itself and each concept above it as a `topic`."""
    concepts = concepts.drop_nulls().unique()
    if concepts.is_empty():
        return pl.DataFrame({"subject": concepts, "topic": concepts})
    edges = background.broader.select(node="concept", parent="broader")
    return hierarchy.ancestors(concepts, edges).select(subject="node", topic="ancestor")


def _topics(evidence: Evidence) -> pl.DataFrame:
    """`topic`, `is_concept` and `label`: the concepts in use and above, and the frequent terms."""
    annotations = evidence.annotations.filter(~pl.col("repeat"))
    concepts = broader_topics(annotations["concept"], evidence.background).select("topic").unique()
    frequent = (
        annotations.filter(pl.col("concept").is_null())
        .group_by(topic="term")
        .len()
        .filter(pl.col("len") >= _FREQUENT_USES)
        .join(concepts, on="topic", how="anti")
        .sort("len", "topic", descending=[True, False])
        .head(_MOST_TERMS)
        .select("topic", is_concept=False, label="topic")
    )
    if concepts.is_empty():
        return frequent
    labels = evidence.background.preferred_labels.rename({"concept": "topic"})
    concepts = concepts.with_columns(is_concept=True).join(labels, on="topic", how="left")
    return pl.concat([frequent, concepts])


def _bearings(
    subjects: pl.Series, topics: pl.DataFrame, evidence: Evidence, options: Options
) -> pl.DataFrame:
    """The `weight` with which a review of a `subject` counts for a `topic`."""
    subjects = subjects.unique()
    concepts = topics.filter("is_concept")["topic"]
    full = [
        pl.DataFrame({"subject": subjects, "topic": subjects}),
        broader_topics(concepts.filter(concepts.is_in(subjects.implode())), evidence.background),
    ]
    found = [pl.concat(full).with_columns(weight=1.0)]
    if len(subjects):
        similarity = chosen_similarity(evidence.annotations, evidence.background, options)
        names = similarity.terms.select(_SUBJECT).to_series()
        terms, neighbours, values = similarity.related(least=RELATED)
        related = {"subject": names[terms], "topic": names[neighbours], "weight": values}
        found.append(pl.DataFrame(related))
    bearings = pl.concat(found).join(topics, on="topic", how="semi")
    return bearings.group_by("subject", "topic").agg(pl.max("weight"))
