"""One scoring run: estimate, decide, and let each annotation's own reviews have the last word."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph import progress
from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring import expertise, peers, queue, self_check
from trustgraph.scoring.decisions import rule_named
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, Decisions
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import method_named
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import Scores, Summary, measures

REVIEW_WORTH = 38.0
"""The evidence in one fully believed review of an annotation: it leaves an uncertainty of 0.05."""


@dataclass(frozen=True)
class Judgement:
    estimate: Estimate
    decisions: Decisions
    annotations: pl.DataFrame
    """The evidence's annotations with the measures of their opinion, and their `decision`."""


def judge(evidence: Evidence, options: Options, hearsay: peers.Hearsay | None = None) -> Judgement:
    """All that the score table needs."""
    method, decide = method_named(options.method), rule_named(options.rule)
    estimate = method(evidence, options)
    if hearsay:
        estimate = hearsay.fused(estimate)
    decisions = decide(evidence, estimate, options)
    annotations = evidence.annotations.with_columns(
        **measures(_after_reviews(evidence, estimate)), decision=_decision(decisions)
    )
    return Judgement(estimate, decisions, annotations)


def run(evidence: Evidence, options: Options) -> Scores:
    with progress.step("Scoring"):
        hearsay = peers.hear(evidence)
        judgement = judge(evidence, options, hearsay)
        estimate = judgement.estimate
        annotations = judgement.annotations.with_columns(
            *queue.plan(evidence, estimate, judgement.decisions),
            predicted=estimate.opinion.expectation,
            category=pl.lit(estimate.categories, pl.String),
        )
        scores = Scores(
            _summary(evidence, options, judgement),
            annotations,
            evidence.reviews.with_columns(weight=_weights(evidence, estimate)),
            pl.DataFrame({name: _column(source) for name, source in estimate.sources.items()}),
            expertise.assess(evidence, estimate, options),
            _members(estimate),
        )
        return self_check.applied(hearsay.recorded(scores))


def _weights(evidence: Evidence, estimate: Estimate) -> pl.Series:
    weights = estimate.review_weights
    return pl.Series(np.ones(len(evidence.reviews)) if weights is None else weights)


def _after_reviews(evidence: Evidence, estimate: Estimate) -> Opinion:
    """A reviewed annotation's opinion is its reviews', with the estimate as the base rate."""
    rows, values = evidence.reviews["row"].to_numpy(), evidence.reviews["value"].to_numpy()
    weights = REVIEW_WORTH * _weights(evidence, estimate).to_numpy()
    first = evidence.annotations["first"].to_numpy()
    has_own = np.bincount(rows, minlength=len(first)) > 0

    def total(value: int) -> np.ndarray:
        amounts = weights * (values == value)
        own = np.bincount(rows, amounts, len(first))
        return np.where(has_own, own, np.bincount(first[rows], amounts, len(first))[first])

    positive, negative, prior = total(1), total(-1), estimate.opinion
    reviewed = Opinion.from_evidence(positive, negative, prior.expectation)
    is_reviewed = positive + negative > 0
    return Opinion(
        np.where(is_reviewed, reviewed.belief, prior.belief),
        np.where(is_reviewed, reviewed.disbelief, prior.disbelief),
        np.where(is_reviewed, reviewed.uncertainty, prior.uncertainty),
        np.where(is_reviewed, reviewed.base_rate, prior.base_rate),
    )


def _decision(decisions: Decisions) -> pl.Expr:
    """Reviewers who disagree send an annotation back until one side leads by two."""
    accepts, rejects = pl.col("accepts"), pl.col("rejects")
    lead = accepts - rejects
    is_settled = (accepts * rejects == 0) | (lead.abs() >= 2)
    call = (
        pl.when(accepts + rejects == 0)
        .then(pl.Series(decisions.calls))
        .when(is_settled)
        .then(lead.sign())
    )
    return call.replace_strict({ACCEPT: "accept", REJECT: "reject"}, default="review")


def _column(source: Source) -> pl.Series:
    parts = pl.DataFrame(measures(source.opinion)).drop("trust")
    contribution = None if source.contribution is None else pl.Series(source.contribution)
    return parts.with_columns(contribution=contribution).cast(pl.Float32).to_struct()


def _members(estimate: Estimate) -> pl.DataFrame:
    schema = pl.Schema({"label": pl.String, "annotator": pl.String, "annotation": pl.String})
    rows = [(g.label, name, None) for g in estimate.groups for name in g.annotators]
    others = [(g.label, None, name) for g in estimate.groups for name in g.annotations]
    return pl.DataFrame([*rows, *others], schema, orient="row")


def _summary(evidence: Evidence, options: Options, judgement: Judgement) -> Summary:
    decision = judgement.annotations["decision"]
    reviewed = evidence.annotations["accepts"] + evidence.annotations["rejects"] > 0
    return Summary(
        options,
        evidence.counts,
        scored=len(decision),
        accepted=int((decision == "accept").sum()),
        rejected=int((decision == "reject").sum()),
        to_review=int((decision == "review").sum()),
        decided_by_reviews=int((reviewed & (decision != "review")).sum()),
        accepting=judgement.decisions.accepting,
        rejecting=judgement.decisions.rejecting,
        notes=judgement.estimate.notes + judgement.decisions.notes,
    )
