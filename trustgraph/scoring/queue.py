"""What to review next."""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.scoring.decisions.rule import Decisions
from trustgraph.scoring.method import Estimate


def plan(evidence: Evidence, estimate: Estimate, decisions: Decisions) -> pl.DataFrame:
    """For each annotation its `place` in the queue, from 0, and its `pick`: "doubt" or "audit".

    Both are null where no review is wanted.
    """
    doubt = pl.Series(abs(estimate.opinion.expectation - 0.5))
    waiting = pl.col("right").is_null()
    return evidence.annotations.select(
        place=pl.when(waiting).then(doubt).rank("ordinal") - 1,
        pick=pl.when(waiting).then(pl.lit("doubt")),
    )
