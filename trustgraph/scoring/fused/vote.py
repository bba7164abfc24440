"""A vote in which each annotator weighs by how often they were right on other items."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import logit, sums, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.rivalry import settled
from trustgraph.scoring.fused.verdicts import Verdicts

ROUNDS = 3
UNREVIEWED_WORTH = 0.1
CROWD_WORTH = 3
POWER = 2
SMOOTHING = 0.3


def weighted_vote(crowd: Crowd, voice: Reals, verdicts: Verdicts, exclusive: bool) -> Reals:
    """For each claim, the log of the weight for it over that of the visitors who did not make it.

    Where there is no verdict, the last round's vote stands in for one, at a tenth of its worth.
    """
    known = verdicts.known
    if exclusive:
        known = np.minimum(totals(crowd.claims.item, known * verdicts.right) + known, 1)
    worth = np.maximum(known, UNREVIEWED_WORTH * (crowd.visitors > 1))[crowd.claim]
    tried = crowd.elsewhere(worth)
    chance = logit(1 / np.clip(crowd.terms, 2, 5))
    truth = sums(crowd.claim, voice) / crowd.on_item(voice)
    for _ in range(ROUNDS):
        right = worth * settled(truth, crowd, verdicts, exclusive)[crowd.claim]
        usual = (right.sum() + 1.4) / (worth.sum() + 2)
        accuracy = (crowd.elsewhere(right) + CROWD_WORTH * usual) / (tried + CROWD_WORTH)
        weight = np.maximum(logit(accuracy) - chance, 0.03) ** POWER
        weight *= voice / weight.mean()
        support = sums(crowd.claim, weight)
        silence = np.maximum(crowd.on_item(weight) - support, 0)
        rivals = totals(crowd.claims.item, support**2) if exclusive else support**2 + silence**2
        truth = support**2 / rivals
    return np.log((support + SMOOTHING) / (silence + SMOOTHING)) * (crowd.visitors > 1)
