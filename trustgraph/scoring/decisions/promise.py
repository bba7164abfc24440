"""Decide only as far as held-out reviews back the precision that was asked for."""

import numpy as np
from scipy.special import betaincinv

from trustgraph.evidence import Evidence
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, Backing, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    trust = estimate.opinion.expectation
    known = evidence.annotations["right"].is_not_null().to_numpy()
    right = evidence.annotations["right"].fill_null(False).to_numpy()
    calls, backings = np.zeros(len(trust), np.int8), []
    for call, correct in ((ACCEPT, right), (REJECT, ~right)):
        order = np.argsort(-call * trust[known])
        hits = np.cumsum(correct[known][order])
        bound = betaincinv(hits, np.arange(len(hits)) + 2 - hits, 0.05)
        backed = np.flatnonzero(
            (bound >= options.precision) & (call * (trust[known][order] - 0.5) > 0)
        )
        if len(backed):
            threshold = float(trust[known][order][backed[-1]])
            calls[call * trust >= call * threshold] = call
            backings.append(Backing(threshold, float(bound[backed[-1]])))
        else:
            backings.append(Backing(reviews_needed=30))
    notes = () if calls.any() else ("Too few reviews to decide anything automatically.",)
    return Decisions(calls, backings[0], backings[1], notes)
