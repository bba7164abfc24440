"""Accept each annotation with a probability equal to its trust (Ceolin 3.4).

The draw is systematic, which limits its variance: each annotator's accepts are within one of the
expected number. It is seeded, so a run can be repeated.
"""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import records
from trustgraph.scoring.options import Options


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    annotations, trust = evidence.annotations, estimate.opinion.expectation
    is_open = annotations.select(pl.col("right").is_null() & ~pl.col("repeat")).to_series()
    random = np.random.default_rng(0)
    people = records.numbered(annotations, "annotator")
    order = np.lexsort((random.random(len(trust)), people, is_open, annotations["repeat"]))
    marks = np.floor(random.random() + np.cumsum(trust[order]))
    accepted = np.empty(len(trust), bool)
    accepted[order] = np.diff(marks, prepend=0) > 0
    calls = np.where(accepted[annotations["first"]], ACCEPT, REJECT).astype(np.int8)
    if not is_open.any():
        return Decisions(calls)
    right = (trust**2 + (1 - trust) ** 2)[is_open]
    deviation = np.sqrt((right * (1 - right)).sum()) / len(right)
    note = (
        f"Decisions were drawn at random. If trust is calibrated, {right.mean():.1%} of the "
        f"draws are right, with a standard deviation of about {deviation:.1%}."
    )
    return Decisions(calls, notes=(note,))
