"""How much of an independent voice each vote is: sock puppets and anonymous votes share one."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import sums
from trustgraph.scoring.fused.crowd import Crowd

_NEIGHBOURS = 8
_BENEFIT_OF_DOUBT = 1.0
_HONEST_OVERLAP, _COPIED_OVERLAP = 0.6, 0.85


def voices(crowd: Crowd) -> Reals:
    """From 0 to 1 for each vote."""
    anonymous = sums(crowd.claim, 1 - crowd.named)[crowd.claim]
    ring = _ring_sizes(crowd)[crowd.annotator]
    return np.where(crowd.annotator > 0, 1 / ring, np.maximum(anonymous, 1) ** -0.5)


def _ring_sizes(crowd: Crowd) -> Reals:
    """For each annotator, how many accounts speak as they do, their own included.

    Honest people share the claims that most others make too. Copies also share those that the
    others do not make, so each claim counts by how far it is disputed.
    """
    annotators = int(crowd.annotator.max()) + 1
    dissent = 1 - crowd.supporters / crowd.visitors
    weight = (dissent**2)[crowd.claim] * crowd.named
    disputed = sums(crowd.annotator, weight)
    # The widely shared claims weigh little, and have nearly all the pairs.
    kept = np.flatnonzero((weight > 0.05) & (crowd.supporters[crowd.claim] > 1))
    claim, annotator, weight = crowd.claim[kept], crowd.annotator[kept], weight[kept]
    firsts = [np.flatnonzero(claim[:-gap] == claim[gap:]) for gap in range(1, _NEIGHBOURS + 1)]
    first = np.concatenate(firsts)
    second = np.concatenate([places + gap for gap, places in enumerate(firsts, 1)])
    pairs, pair = np.unique(annotator[first] * annotators + annotator[second], return_inverse=True)
    one, other = np.divmod(pairs, annotators)
    most = np.maximum(disputed[one], disputed[other])
    overlap = sums(pair, weight[first]) / (most + _BENEFIT_OF_DOUBT)
    is_copy = np.interp(overlap, (_HONEST_OVERLAP, _COPIED_OVERLAP), (0, 1))
    size = 1 + sums(one, is_copy, annotators) + sums(other, is_copy, annotators)
    # Accounts that make up most of the crowd are the crowd.
    return np.where(size > (annotators - 1) / 2, 1, size)
