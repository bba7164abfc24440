"""Whether an item takes one term, and what a verdict then says about the rival claims."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import sums, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.verdicts import Verdicts


def is_exclusive(crowd: Crowd, verdicts: Verdicts) -> bool:
    """People give one term each, often the same, from a closed list; and few items have two right.

    Where the votes look open-ended, enough reviews can still show that the terms are rivals.
    """
    several = sums(crowd.annotator, (crowd.breadth > 1) / crowd.breadth)
    visits = sums(crowd.annotator, 1 / crowd.breadth)
    pairs = (crowd.visitors - 1) @ crowd.supporters
    if np.mean(several[visits > 0] / visits[visits > 0]) > 0.05 or pairs < len(crowd.claim) / 4:
        return False
    agreement = (crowd.supporters - 1) @ crowd.supporters / pairs
    unique_terms = np.sum(np.bincount(crowd.claims.term) == 1) / len(crowd.claims)
    looks_closed = agreement > 0.25 and unique_terms < 0.1
    is_known = verdicts.known > 0.5
    accepted = sums(crowd.claims.item, is_known & (verdicts.right > 0.5))
    is_test = (accepted > 0) & (sums(crowd.claims.item, is_known) > 1)
    doubles = np.sum(accepted > 1) + (0 if looks_closed else 3)
    return bool(doubles / (is_test.sum() + 6) < 0.15)


def settled(truth: Reals, crowd: Crowd, verdicts: Verdicts, exclusive: bool) -> Reals:
    """Each claim's probability once the verdicts on its item are taken into account."""
    known, right = verdicts.known, verdicts.right
    if exclusive:
        item = crowd.claims.item
        left = np.maximum(1 - totals(item, known * right), 0)
        truth = np.minimum(left * truth / np.maximum(1 - totals(item, known * truth), 1e-9), 1)
    return known * right + (1 - known) * truth
