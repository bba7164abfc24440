"""A linear SVM on the subtrees of the RDF around each annotation (thesis ch. 8)."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import inputs, learning
from trustgraph.scoring.methods.subtrees import subtree_features
from trustgraph.scoring.methods.svm import Svm
from trustgraph.scoring.options import Options

_SHOWN = 5


def estimate(evidence: Evidence, options: Options) -> Estimate:
    if notes := inputs.missing(evidence):
        base_rates = np.full(len(evidence.annotations), options.base_rate)
        return Estimate(Opinion.vacuous(base_rates), notes=notes)
    features, descriptions = subtree_features(evidence, options.depth)
    svm = Svm(features)
    opinion = learning.from_reviews(evidence, options, svm)
    if svm.weights:
        weights = np.mean(svm.weights, axis=0)
        notes = _top("for", weights, descriptions) + _top("against", -weights, descriptions)
    return Estimate(
        opinion,
        sources={"surrounding graph": Source(opinion)},
        categories=learning.likeliest_categories(evidence, svm) if options.categories else None,
        notes=notes,
    )


def _top(side: str, weights: Reals, descriptions: pl.Series) -> tuple[str, ...]:
    best = np.argsort(-weights.round(6), kind="stable")[:_SHOWN]
    listed = "; ".join(
        f"{descriptions[int(at)]} ({weights[at]:.2f})" for at in best if weights[at] > 0
    )
    return (f"Top features {side}: {listed}.",) if listed else ()
