"""An annotation is trusted as far as its annotator's other annotations were right (thesis 2.3)."""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.options import Options


def estimate(evidence: Evidence, options: Options) -> Estimate:
    def others(outcome: bool) -> pl.Expr:
        counts = ((pl.col("right") == outcome) & ~pl.col("repeat")).fill_null(False).cast(pl.Int32)
        rest = counts.sum().over("annotator") - counts.sum().over("first")
        return pl.when(pl.col("annotator").is_not_null()).then(rest).otherwise(0)

    record = evidence.annotations.select(positive=others(True), negative=others(False))
    opinion = Opinion.from_evidence(record["positive"], record["negative"])
    return Estimate(opinion, sources={"annotator's record": Source(opinion)})
