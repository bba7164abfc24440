"""Subjective logic on arrays. It knows nothing of RDF, stores or annotations."""

from trustgraph.logic.discounting import (
    base_rate_discounting,
    disbelief_favouring_discounting,
    uncertainty_favouring_discounting,
)
from trustgraph.logic.fusion import averaging_fusion, cumulative_fusion, weighted_fusion
from trustgraph.logic.multinomial import Multinomial
from trustgraph.logic.opinion import PRIOR_WEIGHT, Opinion, Reals

__all__ = [
    "PRIOR_WEIGHT",
    "Multinomial",
    "Opinion",
    "Reals",
    "averaging_fusion",
    "base_rate_discounting",
    "cumulative_fusion",
    "disbelief_favouring_discounting",
    "uncertainty_favouring_discounting",
    "weighted_fusion",
]
