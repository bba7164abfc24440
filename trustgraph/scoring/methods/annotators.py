"""The estimate of a method whose key is the annotator."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import inputs, profiles, records
from trustgraph.scoring.options import Options


def by_record(
    evidence: Evidence, options: Options, source: str, kernel: records.Kernel | None = None
) -> Estimate:
    annotations, amounts = evidence.annotations, records.outcomes(evidence, options)
    base_rates, notes = profiles.base_rates(evidence, options, amounts)
    found = records.gather(annotations, records.numbered(annotations, "annotator"), amounts, kernel)
    opinion = Opinion.from_evidence(found[:, 0], found[:, 1], base_rates)
    notes += inputs.missing(evidence, "annotator")
    if (options.half_life or options.window) and (undated := annotations["time"].null_count()):
        notes += (
            f"{undated:,} annotations have no time: they never age, and leave a window first.",
        )
    return Estimate(
        opinion,
        sources={source: Source(opinion)},
        reputations=reputations(annotations, amounts, base_rates),
        notes=notes + (kernel.similarity.notes if kernel else ()),
    )


def reputations(annotations: pl.DataFrame, amounts: Reals, base_rates: Reals) -> pl.DataFrame:
    """Each annotator's whole record, for `Estimate.reputations`."""
    people = records.numbered(annotations, "annotator")
    _, rows = np.unique(people, return_index=True)
    positive, negative = records.totals(people, amounts)[rows].T
    return pl.DataFrame(
        {
            "annotator": annotations["annotator"][rows],
            "positive": positive,
            "negative": negative,
            "base_rate": base_rates[rows],
        }
    ).drop_nulls("annotator")
