"""As `weighted`, with the day and part of the day in place of the annotator (Algorithm 10)."""

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate, Group, Source
from trustgraph.scoring.methods import inputs, records
from trustgraph.scoring.options import Options

_HOUR = pl.col("time").dt.hour()
_PART_OF_DAY = (
    pl.when(_HOUR.is_between(6, 11))
    .then(pl.lit("morning"))
    .when(_HOUR.is_between(12, 17))
    .then(pl.lit("afternoon"))
    .otherwise(pl.lit("night"))
)
_STEREOTYPE = pl.col("time").dt.strftime("%A ") + _PART_OF_DAY


def estimate(evidence: Evidence, options: Options) -> Estimate:
    annotations = evidence.annotations.with_columns(stereotype=_STEREOTYPE)
    keys, amounts = records.numbered(annotations, "stereotype"), records.outcomes(evidence, options)
    kernel = records.Kernel.of(evidence, options)
    positive, negative = records.gather(annotations, keys, amounts, kernel).T
    opinion = Opinion.from_evidence(positive, negative, options.base_rate)
    members = annotations.drop_nulls("stereotype").group_by("stereotype").agg("id")
    return Estimate(
        opinion,
        sources={"similar tags at this time of the week": Source(opinion)},
        groups=tuple(
            Group(label, annotations=tuple(ids)) for label, ids in members.sort("stereotype").rows()
        ),
        notes=inputs.missing(evidence, "time") + kernel.similarity.notes,
    )
