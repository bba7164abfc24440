"""Each annotator either knows the answer or guesses by a habit of their own (after MACE).

    P(says s | truth t) = skill · [s = t] + (1 - skill) · habit(s)

So a vote for a term that its annotator gives to everything is worth little. Only the terms that
an item was given are weighed, which keeps the work linear for any number of terms.
"""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import logit, sums, totals
from trustgraph.scoring.fused.crowd import Crowd

_SKILL_PRIOR, _HABIT_PRIOR = 8, 20
_KNEW_IF_RIGHT = 0.7


def knowing_or_guessing(crowd: Crowd, voice: Reals, truth: Reals, shares: Reals) -> Reals:
    """Each claim's log-odds. Annotators are judged by the `truth` of their other claims.

    `shares` says how often each term is the true one.
    """
    item = crowd.claims.item
    knew = _KNEW_IF_RIGHT * truth[crowd.claim]
    usual = _SKILL_PRIOR * knew.mean().clip(0.05)
    skill = (crowd.elsewhere(knew) + usual) / (crowd.elsewhere(np.ones(len(knew))) + _SKILL_PRIOR)
    ratio = 1 + skill / (1 - skill) / _habit(crowd, 1 - knew)
    prior = shares[crowd.claims.term]
    scores = np.log(prior) + sums(crowd.claim, voice * np.log(ratio))
    top = np.maximum.reduceat(scores, np.flatnonzero(np.diff(item, prepend=-1)))[item]
    odds = np.exp(scores - top)
    none_given = np.maximum(1 - totals(item, prior), 0) * np.exp(-top)
    return logit(odds / (totals(item, odds) + none_given))


def _habit(crowd: Crowd, guessed: Reals) -> Reals:
    """For each vote, how likely its annotator is to give this term when guessing."""
    usual = np.bincount(crowd.term)[crowd.term] / len(guessed)
    same = (totals(crowd.usage, guessed) - guessed) * crowd.named
    return (same + _HABIT_PRIOR * usual) / (crowd.elsewhere(guessed) + _HABIT_PRIOR)
