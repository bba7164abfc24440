"""What to review next: where a verdict should mend most, and a random audit in between."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.decisions.rule import REVIEW, Decisions
from trustgraph.scoring.fused.arrays import coded, paired, per_key, sums, totals
from trustgraph.scoring.fused.crowd import items
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.own_reviews import own_reviews

_AUDIT_EVERY = 5
_UNDECIDED_WORTH = 0.05
"""Deciding an annotation is a gain too, also where its call would have been right."""
_JITTER = 0.2


def plan(evidence: Evidence, estimate: Estimate, decisions: Decisions) -> pl.DataFrame:
    """For each annotation its `place` in the queue, from 0, and its `pick`: "doubt" or "audit".

    Both are null where no review is wanted. What reviews left unsettled comes first.
    """
    annotations = evidence.annotations
    reviews = own_reviews(evidence, estimate)
    is_open = ~reviews.exist
    is_disputed = reviews.exist & (reviews.call == REVIEW)
    rows = np.flatnonzero((is_open | is_disputed) & ~annotations["repeat"].to_numpy())
    # The evidence is sorted by content, so a fixed seed gives the same draw on each run.
    lot = np.random.default_rng(0).random(len(annotations))
    gain = _gains(annotations, estimate, decisions, is_open, lot) if len(rows) else lot

    by_doubt = _ranks(-np.where(is_disputed, np.inf, gain)[rows])
    by_lot = _ranks(np.where(is_open, lot, np.inf)[rows])
    doubt_slot = by_doubt + by_doubt // (_AUDIT_EVERY - 1)
    audit_slot = np.where(is_open[rows], (by_lot + 1) * _AUDIT_EVERY - 1, np.inf)
    planned = pl.DataFrame(
        {"place": _ranks(np.minimum(doubt_slot, audit_slot)), "is_audit": audit_slot < doubt_slot}
    ).select(
        pl.col("place").cast(pl.UInt32),
        pick=pl.when("is_audit").then(pl.lit("audit")).otherwise(pl.lit("doubt")),
    )
    where = pl.repeat(None, len(annotations), dtype=pl.UInt32, eager=True)
    return planned.select(pl.all().gather(where.scatter(rows, np.arange(len(rows)))))


def _gains(
    annotations: pl.DataFrame,
    estimate: Estimate,
    decisions: Decisions,
    is_open: NDArray[np.bool_],
    lot: Reals,
) -> Reals:
    """The wrong calls that a review of each annotation is expected to mend.

    A verdict settles every annotation that makes the same claim, and an accept settles its rivals.
    """
    trust, item = estimate.opinion.expectation, items(annotations)
    claim = paired(item, coded(annotations["term"]))
    stake = np.minimum(trust, 1 - trust) + _UNDECIDED_WORTH * (decisions.calls == REVIEW)
    gain = sums(claim, stake * is_open)
    # A little chance spreads the picks over annotators and terms, which teaches more.
    gain *= 1 + _JITTER * np.random.default_rng(1).random(len(gain))
    if estimate.exclusive:
        item, likely = per_key(claim, item), sums(claim, trust) / np.bincount(claim)
        rivals = totals(item, gain) - gain
        gain += rivals * likely
        # The others on an item are needed only if its most likely claim is rejected.
        is_leader = _is_best(item, likely)
        gain *= np.where(is_leader, 1, (1 - totals(item, likely * is_leader)) / 2)
    gain = gain[claim]
    # One annotation stands for its claim: the one that the audit would draw first anyway.
    stands_for_claim = _is_best(claim, (is_open & ~annotations["repeat"].to_numpy()) - lot)
    return np.where(stands_for_claim, gain, -1 / (1 + gain))


def _is_best(group: Ints, values: Reals) -> NDArray[np.bool_]:
    """True for one place in each group, with its highest value."""
    rank = _ranks(values)
    best = np.zeros(group.max() + 1, np.intp)
    np.maximum.at(best, group, rank)
    return np.equal(rank, best[group])


def _ranks(values: Reals) -> Ints:
    return pl.Series(values).rank("ordinal").to_numpy().astype(np.intp) - 1
