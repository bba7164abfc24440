"""How much of an independent voice each vote is: sock puppets and anonymous votes share one."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import sums
from trustgraph.scoring.fused.crowd import Crowd

_NEIGHBOURS = 8
_BENEFIT_OF_DOUBT = 1.0
_HONEST_OVERLAP, _COPIED_OVERLAP = 0.6, 0.85
_OPEN_COINCIDENCE = 0.5


def voices(crowd: Crowd, exclusive: bool) -> Reals:
    """From 0 to 1 for each vote.

    Accounts that speak alike may be one person or several flawless ones, so n of them count as √n,
    and so do n anonymous votes. They count as one if they are also at odds with everyone else.
    """
    ring = _ring_sizes(crowd, exclusive)
    shares = ring ** -(0.5 + 0.5 * _estrangement(crowd, ring)) if ring.max() > 1 else ring
    anonymous = sums(crowd.claim, 1 - crowd.named)[crowd.claim]
    return np.where(crowd.annotator > 0, shares[crowd.annotator], np.maximum(anonymous, 1) ** -0.5)


def _ring_sizes(crowd: Crowd, exclusive: bool) -> Reals:
    """For each annotator, how many accounts speak as they do, their own included.

    Honest people share the claims that most others make too. Copies also share those that the
    others do not make, so each claim counts by how far it is disputed. With free text, hitting on
    the same words every time is telling even where nobody disputes them.
    """
    annotators = int(crowd.annotator.max()) + 1
    weight = (1 - crowd.supporters / crowd.visitors) ** 2
    weight = np.maximum(weight, 0 if exclusive else _OPEN_COINCIDENCE)[crowd.claim] * crowd.named
    disputed = sums(crowd.annotator, weight)
    # Claims that nearly everyone makes weigh little, and have most of the pairs.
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
    return 1 + sums(one, is_copy, annotators) + sums(other, is_copy, annotators)


def _estrangement(crowd: Crowd, ring: Reals) -> Reals:
    """From 0 to 1: how much less each annotator agrees with people in no ring than those do."""
    is_free = np.where(ring < 1.5, 1.0, 0.0)[crowd.annotator]
    support, present = sums(crowd.claim, is_free), crowd.on_item(is_free)
    usual = float(support @ (support - 1)) / max(float(support @ (present - 1)), 1)
    agreed, met = (sums(crowd.annotator, free[crowd.claim]) for free in (support, present))
    return np.asarray(np.interp((agreed + 1) / (usual * met + 1), (0.7, 0.9), (1, 0)))
