"""What the reviews say about each claim, each discounted by its reviewer's reliability."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import coded, logit, paired, per_key, sigmoid, sums, totals
from trustgraph.scoring.fused.crowd import Crowd

_USUAL_ACCURACY, _USUAL_WORTH = 0.95, 8
_LEAST_WEIGHT = 0.02
_ROUNDS = 8


@dataclass(frozen=True)
class Verdicts:
    weights: Reals
    """For each review, how far it is believed."""
    known: Reals
    """For each claim: 0 without a verdict, up to 1 with a reliable one."""
    right: Reals
    """For each claim, the share of its verdicts' weight that accepts it."""


def verdicts_of(reviews: pl.DataFrame, crowd: Crowd) -> Verdicts:
    claim = crowd.claims.of_row[reviews["row"].to_numpy()]
    value = reviews["value"].to_numpy().astype(np.float64)
    reviewer = coded(reviews["reviewer"])
    weights = _reliability(reviewer, claim, value, crowd)
    counted = weights * (value != 0)
    known = sums(claim, counted, len(crowd.claims))
    # Cubed, so that one careful reviewer outweighs several careless ones.
    accepting, judging = (sums(claim, counted**3 * on, len(known)) for on in (value > 0, 1))
    return Verdicts(weights, np.minimum(known, 1), accepting / np.maximum(judging, 1e-12))


def _reliability(reviewer: Ints, claim: Ints, value: Reals, crowd: Crowd) -> Reals:
    """One-coin Dawid-Skene on the claims that several reviewers judged.

    The annotators' agreement weighs in lightly, to tell which of two reviewers is the careless one.
    """
    if len(np.unique(reviewer)) < 2:
        return np.ones(len(value))
    reviewers = int(reviewer.max()) + 1
    stance = paired(claim, reviewer)
    side, who, what = (
        np.sign(sums(stance, value)),
        per_key(stance, reviewer),
        per_key(stance, claim),
    )
    is_shared = (side != 0) & (totals(what, side != 0) > 1)
    side, who, what = side[is_shared], who[is_shared], what[is_shared]
    hint = logit((crowd.supporters + 1) / (crowd.visitors + 2))[what].clip(-1.5, 1.5)
    accuracy = np.full(reviewers, _USUAL_ACCURACY)
    for _ in range(_ROUNDS):
        is_correct = sigmoid(side * (hint + totals(what, side * logit(accuracy)[who])))
        correct = sums(who, is_correct, reviewers) + _USUAL_WORTH * _USUAL_ACCURACY
        accuracy = (correct / (np.bincount(who, minlength=reviewers) + _USUAL_WORTH)).clip(0.5)
    return ((accuracy - 0.5) / (_USUAL_ACCURACY - 0.5)).clip(_LEAST_WEIGHT, 1)[reviewer]
