"""Whom to ask about a topic, also one that nobody has tagged yet (thesis 2.2.4)."""

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import RawEvidence, apply_rules
from trustgraph.evidence.background import Background
from trustgraph.evidence.model import ANNOTATIONS, REVIEWS, conform
from trustgraph.logic import Opinion
from trustgraph.rdf.minting import as_iri
from trustgraph.scoring.expertise import RELATED, broader_topics
from trustgraph.scoring.scores import MEASURES, Scores, measures
from trustgraph.scoring.similarity import chosen_similarity

_TAG = ("term", "label", "concept", "target")
_NEARLY = 0.9
_SHOWN = 3


def experts(scores: Scores, background: Background, topic: str) -> pl.DataFrame:
    """The opinion on each annotator who has tags that bear on the topic, best first.

    `tags` counts those, `reviewed` the ones with a verdict, and `closest` names a few. If no tag
    bears on the topic, the opinions are everyone's overall reputations, and `tags` is 0.
    """
    if not topic.strip():
        raise InputError("Name a topic: a word, or a concept's label or IRI.")
    found = _records(_bearing_on(topic, scores, background))
    if found.is_empty():
        found = scores.expertise.filter(pl.col("topic").is_null()).with_columns(
            tags=pl.lit(0, pl.UInt32),
            reviewed=pl.lit(0, pl.UInt32),
            closest=pl.lit(None, pl.String),
        )
    else:
        base_rate = scores.summary.options.base_rate
        opinion = Opinion.from_evidence(found["positive"], found["negative"], base_rate)
        found = found.with_columns(**measures(opinion))
    ranked = found.sort(-pl.col("trust"), "uncertainty", "annotator")
    return ranked.select("annotator", *MEASURES, "tags", "reviewed", "closest")


def _bearing_on(topic: str, scores: Scores, background: Background) -> pl.DataFrame:
    """The annotations that say something about the topic, each with a `weight`."""
    tags, asked = scores.annotations, _as_tag(topic, background)
    both = pl.concat([tags.select(_TAG), asked])
    similarity = chosen_similarity(both, background, scores.summary.options)
    term, label, concept, _ = asked.row(0)
    values = similarity.between(similarity.numbers(asked["term"]), np.arange(len(similarity.terms)))
    words = " " + pl.col("label") + " "
    mentions = words.str.contains(f" {label} ", literal=True)
    weights = similarity.terms.select(
        "term", weight=pl.max_horizontal(pl.Series(values), RELATED * mentions)
    )
    beneath = broader_topics(tags["concept"] if concept else asked["concept"], background)
    is_beneath = pl.col("concept").is_in(beneath.filter(topic=term)["subject"].implode())
    weight = pl.col("weight")
    weights = weights.filter(weight > 0)
    return (
        tags.select("annotator", "term", "label", "concept", "right", "trust", "repeat")
        .filter(pl.col("term").is_in(weights["term"].implode()) | is_beneath)
        .filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
        .join(weights, on="term", how="left")
        .with_columns(weight=pl.max_horizontal(weight, is_beneath))
        # Where nothing is closely related, the closest that there is will have to do.
        .filter(weight >= pl.min_horizontal(RELATED, _NEARLY * weight.max()))
    )


def _as_tag(topic: str, background: Background) -> pl.DataFrame:
    """The topic as it would be read if someone gave it as a tag."""
    is_iri = as_iri("tag").is_not_null()
    row = pl.DataFrame({"tag": [topic.strip()]}).with_columns(concept=pl.when(is_iri).then("tag"))
    raw = RawEvidence(conform(row, ANNOTATIONS), pl.DataFrame(schema=REVIEWS), background)
    return apply_rules(raw).annotations.select(_TAG)


def _records(tags: pl.DataFrame) -> pl.DataFrame:
    """A person's unreviewed tags are partial evidence, and together one observation (eq. 4.13)."""
    weight, right, trust = pl.col("weight"), pl.col("right"), pl.col("trust")
    unreviewed = weight * right.is_null()

    def amount(verdict: pl.Expr, expected: pl.Expr) -> pl.Expr:
        partial = (unreviewed * expected).sum() / unreviewed.sum().clip(1)
        return ((weight * verdict).sum() + partial).round(9)

    closest = pl.col("label").sort_by(-weight, "label").unique(maintain_order=True).head(_SHOWN)
    return tags.group_by("annotator").agg(
        positive=amount(right, trust),
        negative=amount(~right, 1 - trust),
        tags=pl.len(),
        reviewed=right.count(),
        closest=closest.str.join(", "),
    )
