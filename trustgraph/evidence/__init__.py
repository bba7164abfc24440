"""SPARQL to frames: annotations, reviews, profiles and activities."""

from trustgraph.evidence.model import Counts, Evidence, RawEvidence
from trustgraph.evidence.reading import read_evidence, read_raw
from trustgraph.evidence.rules import apply_rules, fold, keep_reviews
from trustgraph.evidence.statements import Statements

__all__ = [
    "Counts",
    "Evidence",
    "RawEvidence",
    "Statements",
    "apply_rules",
    "fold",
    "keep_reviews",
    "read_evidence",
    "read_raw",
]
