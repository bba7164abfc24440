"""How reliable each reviewer is, by the claims that several of them judged."""

import numpy as np
import polars as pl

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import coded, logit, paired, per_key, sigmoid, sums, totals
from trustgraph.scoring.fused.crowd import Crowd

_USUAL_ACCURACY, _USUAL_WORTH = 0.95, 8
_LEAST_WEIGHT = 0.02
_ROUNDS = 8


def reliability(reviews: pl.DataFrame, claim: Ints, crowd: Crowd) -> Reals:
    """For each review, from 1 for a reviewer as careful as usual to about 0 for one who guesses.

    It is one-coin Dawid-Skene. The annotators' agreement weighs in lightly, to tell which of two
    reviewers is the careless one.
    """
    reviewer = coded(reviews["reviewer"])
    if np.count_nonzero(np.bincount(reviewer)) < 2:
        return np.ones(len(reviews))
    reviewers = int(reviewer.max()) + 1
    stance = paired(claim, reviewer)
    side = np.sign(sums(stance, reviews["value"].to_numpy()))
    who, what = per_key(stance, reviewer), per_key(stance, claim)
    is_shared = (side != 0) & (totals(what, side != 0) > 1)
    side, who, what = side[is_shared], who[is_shared], what[is_shared]
    hint = logit((crowd.supporters + 1) / (crowd.visitors + 2))[what].clip(-1.5, 1.5)
    accuracy = np.full(reviewers, _USUAL_ACCURACY)
    for _ in range(_ROUNDS):
        is_correct = sigmoid(side * (hint + totals(what, side * logit(accuracy)[who])))
        correct = sums(who, is_correct, reviewers) + _USUAL_WORTH * _USUAL_ACCURACY
        accuracy = (correct / (np.bincount(who, minlength=reviewers) + _USUAL_WORTH)).clip(0.5)
    weight: Reals = (accuracy - 0.5) / (_USUAL_ACCURACY - 0.5)
    return weight.clip(_LEAST_WEIGHT, 1)[reviewer]
