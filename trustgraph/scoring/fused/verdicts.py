"""What the reviews say about each claim, each discounted by its reviewer's reliability."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import sums
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.reviewers import reliability

_USUAL_INCONSISTENCY, _USUAL_WORTH = 0.03, 2.0


@dataclass(frozen=True)
class Verdicts:
    weights: Reals
    """For each review, how far it is believed."""
    known: Reals
    """For each claim: 0 without a verdict, up to 1 with a reliable one."""
    right: Reals
    """For each claim, the share of its verdicts that accept it."""
    vote_known: Reals
    vote_right: Reals
    """The same for each vote: by its own reviews, or else by its claim's."""
    inconsistency: float
    """How often two reviews of one claim differ, over how often any two reviews do."""


def verdicts_of(reviews: pl.DataFrame, crowd: Crowd) -> Verdicts:
    vote = crowd.vote_of_row[reviews["row"].to_numpy()]
    claim, value = crowd.claim[vote], reviews["value"].to_numpy()
    weights = reliability(reviews, claim, crowd)
    counted = weights * (value != 0)

    def by(key: Ints, size: int) -> tuple[Reals, Reals]:
        # Cubed, so that one careful reviewer outweighs several careless ones.
        accepting, judging = (sums(key, counted**3 * on, size) for on in (value > 0, 1))
        return np.minimum(sums(key, counted, size), 1), accepting / np.maximum(judging, 1e-12)

    known, right = by(claim, len(crowd.claims))
    own_known, own_right = by(vote, len(crowd.claim))
    inconsistency = _inconsistency(sums(claim, counted * (value > 0)), sums(claim, counted))
    vote_known = np.maximum(own_known, (1 - inconsistency) * known[crowd.claim])
    vote_right = np.where(own_known > 0, own_right, right[crowd.claim])
    return Verdicts(weights, known, right, vote_known, vote_right, inconsistency)


def _inconsistency(accepts: Reals, count: Reals) -> float:
    accepts, count = accepts[count > 1.5], count[count > 1.5]
    differing = np.sum(2 * accepts * (count - accepts) / (count * (count - 1)))
    share = (np.sum(accepts / count) + 1) / (len(count) + 2)
    by_chance = len(count) * 2 * share * (1 - share)
    ratio = (differing + _USUAL_INCONSISTENCY * _USUAL_WORTH) / (by_chance + _USUAL_WORTH)
    return float(np.clip(ratio, 0.01, 0.95))
