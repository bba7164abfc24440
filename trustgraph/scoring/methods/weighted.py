"""The annotator's record, each review weighed by how alike the tags are (thesis 2.4, Algorithm 8).

p = Σ sim(t, tᵢ) over their accepted tags tᵢ, and n the same over the rejected ones.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Multinomial
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import categories, records
from trustgraph.scoring.methods.annotators import by_record
from trustgraph.scoring.options import Options


def estimate(evidence: Evidence, options: Options) -> Estimate:
    kernel = records.Kernel.of(evidence, options)
    found = by_record(evidence, options, "record on similar tags", kernel)
    return replace(found, categories=_categories(evidence, kernel)) if options.categories else found


def _categories(evidence: Evidence, kernel: records.Kernel) -> pl.Series | None:
    """The likeliest in a multinomial opinion whose base rates are the collection's shares."""
    annotations, verdicts = evidence.annotations, categories.observed(evidence)
    names = verdicts.drop_nulls().unique().sort()
    if names.is_empty():
        return None
    amounts = np.stack([verdicts.eq_missing(name).to_numpy() for name in names], 1, dtype=float)
    keys = records.numbered(annotations, "annotator")
    everyone = records.gather(annotations, np.ones_like(keys), amounts)
    opinion = Multinomial.from_evidence(
        records.gather(annotations, keys, amounts, kernel),
        Multinomial.from_evidence(everyone).expectation,
    )
    return names.gather(opinion.expectation.argmax(1))
