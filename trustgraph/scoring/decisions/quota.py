"""Of an annotator's n unreviewed tags accept the E·n most trusted, and reject the rest (eq. 6.2).

E is their reputation. Where the method groups annotations by provenance, each group takes the
annotator's place.
"""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import records
from trustgraph.scoring.options import Options


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    owners, reputations = _reputations(evidence, estimate, options)
    rows = evidence.annotations.with_columns(
        owner=owners, reputation=reputations, trust=estimate.opinion.expectation.round(12)
    )
    batch = ["owner", pl.col("right").is_null()]
    is_first = ~pl.col("repeat")
    place = is_first.cum_sum().over(batch, order_by=[-pl.col("trust"), pl.row_index()])
    quota = (pl.col("reputation") * is_first.sum().over(batch)).round(mode="half_away_from_zero")
    accepted = rows.select((place <= quota).gather("first")).to_series().to_numpy()
    return Decisions(np.where(accepted, ACCEPT, REJECT).astype(np.int8))


def _reputations(
    evidence: Evidence, estimate: Estimate, options: Options
) -> tuple[pl.Series, Reals]:
    """For each annotation, whose quota it falls under, and their reputation."""
    rows = evidence.annotations.select("id", "annotator", owner="annotator")
    if bundles := {name: group.label for group in estimate.groups for name in group.annotations}:
        rows = rows.with_columns(owner=pl.col("id").replace_strict(bundles, default=None))
    elif estimate.reputations is not None:
        known = rows.join(estimate.reputations, "annotator", "left", maintain_order="left")
        amounts = known["positive"].fill_null(0), known["negative"].fill_null(0)
        opinion = Opinion.from_evidence(*amounts, known["base_rate"].fill_null(options.base_rate))
        return rows["owner"], opinion.expectation
    keys = records.numbered(rows, "owner")
    positive, negative = records.totals(keys, records.outcomes(evidence, options)).T * (keys > 0)
    return rows["owner"], Opinion.from_evidence(positive, negative, options.base_rate).expectation
