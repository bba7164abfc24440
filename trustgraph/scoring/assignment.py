"""Algorithm 1 of the thesis: choose annotators, fuse their values, and update their expertise.

`expertise` is a frame with an `annotator` and the measures of the opinion on them.
"""

from dataclasses import dataclass

import polars as pl

from trustgraph.logic import Multinomial, Opinion, base_rate_discounting, cumulative_fusion
from trustgraph.scoring.own_reviews import REVIEW_WORTH
from trustgraph.scoring.scores import MEASURES, measures

_NEWCOMER = Opinion.vacuous()
_MOST_TRUST = 0.99
"""Nobody's word is final: this bounds the evidence in one answer."""


@dataclass(frozen=True)
class Resolution:
    candidates: pl.DataFrame
    """Each `tag` with its number of `annotators` and its opinion, most trusted first."""
    value: str | None
    """The most trusted tag. None if several share the top, or reviews have rejected them all."""
    decision: str
    """`accept` if there is a value and its trust reaches the precision, else `review`."""
    expertise: pl.DataFrame
    """Each `annotator`'s trust `before` and `after` being rewarded or penalised."""
    verdicts: pl.DataFrame
    """The `annotation` and `verdict` that would record an accepted value, for the unreviewed."""


def select(expertise: pl.DataFrame, answers: pl.DataFrame, count: int) -> pl.DataFrame:
    """The most trusted annotators who have not answered yet. Among equals, the best known."""
    free = expertise.join(answers, on="annotator", how="anti")
    ranked = free.sort(-pl.col("trust"), "uncertainty", "annotator")
    return ranked.head(count)


def resolve(answers: pl.DataFrame, expertise: pl.DataFrame, precision: float) -> Resolution:
    """`answers` are one artefact's annotations for a facet that takes one value.

    Each is a vote, discounted by its annotator's expertise, and the votes cumulate into one
    opinion over the candidates and "none of these".
    """
    unknown = zip(MEASURES, (*_NEWCOMER.parts, _NEWCOMER.expectation), strict=True)
    answers = (
        answers.filter(~pl.col("repeat"))
        .join(expertise, on="annotator", how="left", maintain_order="left")
        .with_columns(pl.col(name).fill_null(value) for name, value in unknown)
    )
    candidates = _fused(answers)
    best = candidates.filter(pl.col("trust") > pl.col("trust").max() - 1e-9, "is_open")
    if len(best) != 1:
        value, term, decision = None, None, "review"
    else:
        value, term, trust = best.select("tag", "term", "trust").row(0)
        decision = "accept" if trust >= precision else "review"
    # A review outranks the vote, and has already had its effect on expertise.
    judged = answers.filter(pl.col("right").is_null(), decision == "accept").with_columns(
        won=pl.col("term").eq_missing(term)
    )
    verdict = pl.when("won").then(pl.lit("accept")).otherwise(pl.lit("reject"))
    return Resolution(
        candidates.select("tag", "annotators", *MEASURES),
        value,
        decision,
        _updated(judged.drop_nulls("annotator")),
        judged.select(annotation="id", verdict=verdict),
    )


def _fused(answers: pl.DataFrame) -> pl.DataFrame:
    trust = answers["trust"].clip(0, _MOST_TRUST)
    weight, _ = base_rate_discounting(Opinion.dogmatic(1), trust).evidence
    # Someone who gives several values has one vote to share out, as have the anonymous together.
    votes = answers.with_columns(weight=weight).with_columns(
        pl.col("weight") / pl.len().over("annotator")
    )
    reviews = pl.col("right").mean()
    candidates = votes.group_by("term", maintain_order=True).agg(
        pl.col("tag").min(),
        annotators=pl.col("annotator").n_unique(),
        is_open=(reviews >= 0.5).fill_null(True),
        evidence=pl.col("weight").sum() + REVIEW_WORTH * (reviews > 0.5).fill_null(False),
    )
    opinion = Multinomial.from_evidence([*candidates["evidence"] * candidates["is_open"], 0])
    belief, uncertainty = opinion.beliefs[:-1], opinion.uncertainty
    each = Opinion(belief, 1 - belief - uncertainty, uncertainty, opinion.base_rates[:-1])
    return candidates.with_columns(**measures(each)).sort(-pl.col("trust"), "tag")


def _updated(judged: pl.DataFrame) -> pl.DataFrame:
    people = judged.group_by("annotator", *MEASURES, maintain_order=True).agg(
        won=pl.col("won").sum(), lost=(~pl.col("won")).sum()
    )
    before = Opinion(*people.select(MEASURES[:4]))
    news = Opinion.from_evidence(people["won"], people["lost"], before.base_rate)
    after = cumulative_fusion(before, news).expectation
    return people.select("annotator", before="trust", after=after).sort("annotator")
