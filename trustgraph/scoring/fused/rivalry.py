"""Whether an item takes one term, and what a verdict then says about the rival claims."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import sums, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.verdicts import Verdicts

_STRAY_VOTES = 0.08


def is_exclusive(crowd: Crowd, verdicts: Verdicts) -> bool:
    """People give one term each, often the same, from a closed list; and few items have two right.

    Where the votes look open-ended, enough reviews can still show that the terms are rivals.
    """
    votes = np.bincount(crowd.annotator)
    several = sums(crowd.annotator, crowd.breadth > 1)[votes > 0] / votes[votes > 0]
    pairs = (crowd.visitors - 1) @ crowd.supporters
    if several.mean() > _STRAY_VOTES or pairs < len(crowd.claim) / 4:
        return False
    agreement = (crowd.supporters - 1) @ crowd.supporters / pairs
    unique_terms = np.sum(np.bincount(crowd.claims.term) == 1) / len(crowd.claims)
    looks_closed = agreement > 0.25 and unique_terms < 0.1
    is_known = verdicts.known > 0.5
    accepted = sums(crowd.claims.item, is_known & (verdicts.right > 0.5))
    is_test = (accepted > 0) & (sums(crowd.claims.item, is_known) > 1)
    doubles = np.sum(accepted > 1) + (0 if looks_closed else 3)
    return bool(doubles / (is_test.sum() + 6) < 0.15)


def settled(truth: Reals, crowd: Crowd, verdicts: Verdicts, exclusive: bool) -> tuple[Reals, Reals]:
    """Each claim's probability given the verdicts on its item, and how far those settle it."""
    known, right = verdicts.known, verdicts.right
    if not exclusive:
        return known * right + (1 - known) * truth, known
    taken = np.minimum(totals(crowd.claims.item, known * right), 1)
    left = np.maximum(1 - totals(crowd.claims.item, known * truth), 1e-9)
    truth = np.minimum((1 - taken) * truth / left, 1)
    return known * right + (1 - known) * truth, np.maximum(known, taken)
