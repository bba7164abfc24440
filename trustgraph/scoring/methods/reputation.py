"""An annotation is trusted as far as its annotator's other annotations were right (thesis 2.3)."""

from trustgraph.evidence import Evidence
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods.annotators import by_record
from trustgraph.scoring.options import Options


def estimate(evidence: Evidence, options: Options) -> Estimate:
    return by_record(evidence, options, "annotator's record")
