"""A vote in which each annotator weighs by how often they were right on other items."""

from dataclasses import dataclass

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import logit, sums, totals
from trustgraph.scoring.fused.crowd import Crowd

_ROUNDS = 2
_CROWD_WORTH = 20
_LEAST_LEAD, _OPEN_LEAD = 0.7, 2.0
"""How far the usual annotator is taken to be above chance, at least, in log-odds."""
_POWER = 2
_SMOOTHING = 0.3


@dataclass(frozen=True)
class Tally:
    """For each claim, the weight of the visitors who made it and of those who did not."""

    support: Reals
    silence: Reals

    @property
    def log_odds(self) -> Reals:
        return np.log((self.support + _SMOOTHING) / (self.silence + _SMOOTHING))


def consensus(crowd: Crowd, voice: Reals, exclusive: bool) -> Reals:
    """Each claim's probability by the annotations alone: votes and weights, found in turn."""
    truth = sums(crowd.claim, voice) / crowd.on_item(voice)
    for _ in range(_ROUNDS):
        tally = weighted_vote(
            crowd, voice, truth, np.where(crowd.visitors > 1, 1.0, 0.0), exclusive
        )
        strength = tally.support**2
        rivals = totals(crowd.claims.item, strength) if exclusive else strength + tally.silence**2
        truth = strength / rivals
    return truth


def weighted_vote(crowd: Crowd, voice: Reals, truth: Reals, worth: Reals, exclusive: bool) -> Tally:
    """Annotators are judged by each claim's `truth`, which counts as `worth` observations."""
    tried = worth[crowd.claim]
    right = tried * truth[crowd.claim]
    usual = (right.sum() + 1.4) / (tried.sum() + 2)
    accuracy = (crowd.elsewhere(right) + _CROWD_WORTH * usual) / (
        crowd.elsewhere(tried) + _CROWD_WORTH
    )
    # Where several terms can be right, being alone says little against an annotator.
    lead = _LEAST_LEAD if exclusive else _OPEN_LEAD
    chance = np.minimum(logit(1 / np.clip(crowd.terms, 2, 5)), logit(usual) - lead)
    weight = np.maximum(logit(accuracy) - chance, 0.03) ** _POWER
    weight *= voice / weight.mean()
    support = sums(crowd.claim, weight)
    return Tally(support, np.maximum(crowd.on_item(weight) - support, 0))
