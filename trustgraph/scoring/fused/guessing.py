"""Each annotator either knows the answer or guesses by a habit of their own (after MACE).

    P(says s | truth t) = skill · [s = t] + (1 - skill) · habit(s)

So a vote for a term that its annotator gives to everything is worth little. Only the terms that
an item was given are weighed, which keeps the work linear for any number of terms.
"""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import logit, sums, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.rivalry import settled
from trustgraph.scoring.fused.verdicts import Verdicts

ROUNDS = 5
SKILL_PRIOR, HABIT_PRIOR = 4, 10


def knowing_or_guessing(crowd: Crowd, voice: Reals, verdicts: Verdicts, truth: Reals) -> Reals:
    """Each claim's log-odds, by EM from `truth`. An annotator is judged by their other items."""
    claims = crowd.claims
    first_claims = np.flatnonzero(np.diff(claims.item, prepend=-1))
    tried = crowd.elsewhere(np.ones(len(voice))) + SKILL_PRIOR
    knew_if_right = np.full(len(voice), 0.7)
    for _ in range(ROUNDS):
        truth = settled(truth, crowd, verdicts, exclusive=True)
        knew = truth[crowd.claim] * knew_if_right
        skill = (crowd.elsewhere(knew) + SKILL_PRIOR * knew.mean().clip(0.05, 0.95)) / tried
        ratio = 1 + skill / (1 - skill) / _habit(crowd, 1 - knew)
        knew_if_right = 1 - 1 / ratio
        prior = _shares(sums(claims.term, truth))[claims.term]
        scores = np.log(prior) + sums(crowd.claim, voice * np.log(ratio))
        top = np.maximum(np.maximum.reduceat(scores, first_claims), 0)[claims.item]
        odds = np.exp(scores - top)
        none_given = np.maximum(1 - totals(claims.item, prior), 0) * np.exp(-top)
        truth = odds / (totals(claims.item, odds) + none_given)
    return logit(truth)


def _habit(crowd: Crowd, guessed: Reals) -> Reals:
    """For each vote, how likely its annotator is to give this term when guessing."""
    usual = _shares(sums(crowd.term, guessed))[crowd.term]
    same = (totals(crowd.usage, guessed) - guessed) * crowd.named
    return (same + HABIT_PRIOR * usual) / (crowd.elsewhere(guessed) + HABIT_PRIOR)


def _shares(counts: Reals) -> Reals:
    shares: Reals = (counts + 1) / (counts + 1).sum()
    return shares
