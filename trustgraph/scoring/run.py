"""One scoring run: estimate, decide, and let each annotation's own reviews have the last word."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph import progress
from trustgraph.evidence import Evidence
from trustgraph.scoring import expertise, peers, queue, self_check
from trustgraph.scoring.decisions import rule_named
from trustgraph.scoring.decisions.rule import REJECT, Decisions
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import method_named
from trustgraph.scoring.options import Options
from trustgraph.scoring.own_reviews import own_reviews, review_weights
from trustgraph.scoring.scores import Scores, Summary, measures

_DECISIONS = pl.Series(["reject", "review", "accept"])
"""From `REJECT` up."""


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
    reviews = own_reviews(evidence, estimate)
    calls = np.where(reviews.exist, reviews.call, decisions.calls)
    annotations = evidence.annotations.with_columns(
        **measures(reviews.overrule(estimate.opinion)), decision=_DECISIONS.gather(calls - REJECT)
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
            evidence.reviews.with_columns(weight=review_weights(evidence, estimate)),
            pl.DataFrame({name: _column(source) for name, source in estimate.sources.items()}),
            expertise.assess(evidence, estimate, options),
            _members(estimate),
        )
        return self_check.applied(hearsay.recorded(scores))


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
        notes=options.notes + judgement.estimate.notes + judgement.decisions.notes,
    )
