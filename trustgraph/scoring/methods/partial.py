"""Trust from matches alone (thesis 4.5 and 5.5). Reviews play no part.

A tag's evidence is its matches. Its base rate is its annotator's reputation, to which each of
their other tags is a partial observation: cumulated (eq. 4.12) or averaged (eq. 4.13).
"""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import matches, records
from trustgraph.scoring.methods.annotators import reputations
from trustgraph.scoring.options import Options

MATCHES = "matches"


def estimate(evidence: Evidence, options: Options) -> Estimate:
    annotations = evidence.annotations
    matched = matches.counts(annotations)
    base_rates = np.full(len(annotations), options.base_rate)
    if not matched.any():
        note = "Nobody's tag matches anyone else's, so each annotation gets the base rate."
        return Estimate(Opinion.vacuous(base_rates), notes=(note,))
    amounts = matches.as_evidence(annotations, matched)
    keys = records.numbered(annotations, "annotator")
    others = records.gather(annotations, keys, amounts)
    if options.matches == "averaged":
        others = _averaged(others, others)
        amounts = _averaged(amounts, records.totals(keys, amounts))
    reputation = Opinion.from_evidence(others[:, 0], others[:, 1], base_rates)
    return Estimate(
        Opinion.from_evidence(matched, 0, reputation.expectation),
        sources={
            MATCHES: Source(Opinion.from_evidence(matched, 0)),
            "annotator's matches": Source(reputation),
        },
        reputations=reputations(annotations, amounts, base_rates),
    )


def _averaged(amounts: Reals, whole: Reals) -> Reals:
    return np.asarray(amounts / whole.sum(1, keepdims=True).clip(1))
