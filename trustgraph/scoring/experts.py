"""Whom to ask about a topic, also one that nobody has tagged yet (thesis 2.2.4)."""

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, fold
from trustgraph.evidence.background import Background
from trustgraph.logic import Opinion
from trustgraph.rdf.minting import Minter, as_iri
from trustgraph.scoring.expertise import RELATED, broader_topics
from trustgraph.scoring.scores import MEASURES, Scores, measures
from trustgraph.scoring.similarity import chosen_similarity
from trustgraph.semantics.lookup import concepts_labelled, hierarchy_above
from trustgraph.store import Reader

_TAG = ("term", "label", "concept", "target")
_NEARLY = 0.9
_MOST_MEANINGS = 20
_SHOWN = 3


def experts(topic: str, scores: Scores, reader: Reader, minter: Minter) -> pl.DataFrame:
    """The opinion on each annotator who has tags that bear on the topic, best first.

    `tags` counts those, `reviewed` the ones with a verdict, and `closest` names a few. If no tag
    bears on the topic, the opinions are everyone's overall reputations, and `tags` is 0.
    """
    if not topic.strip():
        raise InputError("Name a topic: a word, or a concept's label or IRI.")
    found = _records(_bearing_on(topic.strip(), scores, reader, minter))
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


def _bearing_on(topic: str, scores: Scores, reader: Reader, minter: Minter) -> pl.DataFrame:
    """The annotations that say something about the topic, each with a `weight`."""
    tags, options, weight = scores.annotations, scores.summary.options, pl.col("weight")
    asked = _as_tags(topic, scores, reader)
    both = pl.concat([tags.select(_TAG), asked])
    nearby = Background(Statements(hierarchy_above(reader, both["concept"]), minter))
    # Only Milne-Witten looks beyond the hierarchy.
    whole = Background(Statements(reader, minter))
    similarity = chosen_similarity(
        both, whole if options.similarity == "milne-witten" else nearby, options
    )
    everything = np.arange(len(similarity.terms))
    values = [similarity.between(each, everything) for each in similarity.numbers(asked["term"])]
    mentions = (" " + pl.col("label") + " ").str.contains(f" {asked['label'][0]} ", literal=True)
    weights = similarity.terms.select(
        "term", weight=pl.max_horizontal(pl.Series(np.max(values, 0)), RELATED * mentions)
    ).filter(weight > 0)
    topics = scores.expertise.filter("is_concept").with_columns(label=fold("label"))
    meant = pl.concat([asked["term"], topics.filter(mentions)["topic"]]).implode()
    beneath = broader_topics(tags["concept"], nearby).filter(pl.col("topic").is_in(meant))
    is_beneath = pl.col("concept").is_in(beneath["subject"].implode())
    return (
        tags.select("annotator", "term", "label", "concept", "right", "trust", "repeat")
        .filter(pl.col("term").is_in(weights["term"].implode()) | is_beneath)
        .filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
        .join(weights, on="term", how="left")
        .with_columns(weight=pl.max_horizontal(weight, is_beneath))
        # Where nothing is closely related, the closest that there is will have to do.
        .filter(weight >= pl.min_horizontal(RELATED, _NEARLY * weight.max()))
    )


def _as_tags(topic: str, scores: Scores, reader: Reader) -> pl.DataFrame:
    """The topic as a tag: a row for each concept that it may mean, or one for its text."""
    label, iri = pl.select(label=fold(pl.lit(topic)), iri=as_iri(pl.lit(topic))).row(0)
    # Searching a large vocabulary is slow, and most topics are known from the run.
    used = scores.annotations.filter(label=label)["term"].unique()
    above = scores.expertise.filter("is_concept", fold("label") == label)["topic"].unique()
    known = pl.Series([topic]) if iri else pl.concat([used, above])
    names = known if len(known) else concepts_labelled(reader, label)
    rows = (
        names.unique().sort().head(_MOST_MEANINGS) if len(names) else pl.Series([label])
    ).to_frame("term")
    concept = pl.when(as_iri("term").is_not_null()).then("term")
    return rows.with_columns(label=pl.lit(label), concept=concept, target=pl.lit(None, pl.String))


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
