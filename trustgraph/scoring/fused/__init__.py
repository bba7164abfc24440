"""The default method: an opinion from each kind of evidence, fused."""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.options import Options


def estimate(evidence: Evidence, options: Options) -> Estimate:
    def elsewhere(key: str, outcome: bool) -> pl.Expr:
        counts = ((pl.col("right") == outcome) & ~pl.col("repeat")).fill_null(False).cast(pl.Int32)
        rest = counts.sum().over(key) - counts.sum().over(key, "target")
        return pl.when(pl.col(key).is_not_null()).then(rest).otherwise(0)

    agreeing = pl.col("annotator").n_unique().over("target", "term")
    seen = pl.col("annotator").n_unique().over("target")
    kinds = {
        "annotator's record": (elsewhere("annotator", True), elsewhere("annotator", False)),
        "term's record": (elsewhere("term", True), elsewhere("term", False)),
        "agreement": (agreeing - 1, (seen - agreeing) / 2),
    }
    counted = {name: evidence.annotations.select(p=p, n=n) for name, (p, n) in kinds.items()}
    total = sum(counts.to_numpy() for counts in counted.values())
    sources = {name: Source(Opinion.from_evidence(*counts)) for name, counts in counted.items()}
    return Estimate(Opinion.from_evidence(total[:, 0], total[:, 1]), sources)
