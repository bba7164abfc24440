"""The annotator's reputation where it rests on enough evidence, else provenance (Algorithm 7)."""

from dataclasses import replace

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.methods import inputs, partial, provenance_svm, reputation
from trustgraph.scoring.options import Options


def estimate(evidence: Evidence, options: Options) -> Estimate:
    how = provenance_svm.estimate(evidence, options)
    is_reviewed = evidence.annotations["right"].is_not_null().any()
    who = (reputation.estimate if is_reviewed else partial.estimate)(evidence, options)
    # A method without its inputs has no source, and its opinion is the prior.
    sources = {name: each for name, each in who.sources.items() if name != partial.MATCHES}
    record = next((source.opinion for source in sources.values()), who.opinion)
    covered = inputs.missing(evidence, "annotator")  # provenance stands in for these
    return replace(
        who,
        opinion=choose(record, how.opinion, options.min_evidence),
        sources={**sources, **how.sources},
        notes=(*(note for note in who.notes if note not in covered), *how.notes),
    )


def choose(record: Opinion, provenance: Opinion, min_evidence: float) -> Opinion:
    is_enough = np.add(*record.evidence).round(6) > min_evidence
    return Opinion(*np.where(is_enough, record.parts, provenance.parts))
