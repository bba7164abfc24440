"""The annotator's opinion on each tag, discounted by its similarity and then fused (thesis 4.3)."""

from dataclasses import replace
from functools import partial

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals, base_rate_discounting
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import records
from trustgraph.scoring.methods.annotators import by_record
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Grid
from trustgraph.semantics.opinions import MAPPINGS
from trustgraph.semantics.similarity import Similarity


def estimate(evidence: Evidence, options: Options) -> Estimate:
    kernel = replace(records.Kernel.of(evidence, options), weigh=partial(_kept, options.mapping))
    return by_record(evidence, options, "record on similar tags", kernel)


def _kept(mapping: str, similarity: Similarity, grid: Grid, amounts: Reals) -> Reals:
    """The share of the evidence that eq. 4.5 leaves. Cumulative fusion is then a sum."""
    values = similarity.over(grid)
    cells = np.flatnonzero(values)
    confidence = np.ones(len(cells))
    if similarity.confidence is not None:
        confidence = np.minimum(*(similarity.confidence[terms[cells]] for terms in grid.terms))
    total = amounts.sum(1)[grid.right_entries[cells]]
    sameness = MAPPINGS[mapping](values[cells], confidence)
    kept, _ = base_rate_discounting(Opinion.from_evidence(total, 0), sameness).evidence
    values[cells] = kept / total
    return values
