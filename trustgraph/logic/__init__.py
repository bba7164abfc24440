"""Subjective logic on arrays. It knows nothing of RDF, stores or annotations."""

from trustgraph.logic.opinion import PRIOR_WEIGHT, Opinion, Reals

__all__ = ["PRIOR_WEIGHT", "Opinion", "Reals"]
