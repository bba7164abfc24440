"""Decide only as far as held-out reviews back the precision that was asked for."""

import math
from dataclasses import dataclass

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints, clusters, starts
from trustgraph.scoring.decisions.bounds import RISK, ROUNDING, Sample, Sets, lower_bound
from trustgraph.scoring.decisions.coverage import unsampled
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, REVIEW, Backing, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options
from trustgraph.scoring.own_reviews import review_weights

_Z_RISK, _Z_POWER = 1.645, 0.524
"""The normal quantiles for a risk of 5%, and for a 70% chance that the reviews will suffice."""
_FORECAST_WORTH = 10
_UNSAMPLED = (
    "The random reviews pass over some annotators, fields or motivations, so {count:,} of their "
    "annotations are left to review. The audit picks of `trustgraph queue` will cover them."
)


@dataclass(frozen=True)
class _Side:
    call: int
    done: str

    def sureness(self, trust: Reals) -> Reals:
        """The probability that this call is right."""
        return trust if self.call == ACCEPT else 1 - trust


_SIDES = (_Side(ACCEPT, "accepted"), _Side(REJECT, "rejected"))


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    """Accept down to the lowest trust that is backed, and reject up to the highest.

    Neither goes past a trust of 0.5: nothing is accepted that is more likely wrong than right.
    """
    trust = estimate.opinion.expectation
    held_out = trust if estimate.held_out is None else estimate.held_out
    rows, right = _random_reviews(evidence, estimate)
    annotations, cluster = evidence.annotations, clusters(evidence.annotations)
    claim = cluster[rows] + np.cumsum(starts(annotations["term"].gather(rows)))
    is_open = annotations["accepts"].to_numpy() + annotations["rejects"].to_numpy() == 0
    calls, backings, notes = np.zeros(len(trust), np.int8), [], []
    for side in _SIDES:
        sureness, before = side.sureness(trust), side.sureness(held_out)
        sets = Sets.of(Sample(before[rows], side.sureness(right), claim, cluster[rows]))
        if (backed := _largest_backed(sets, options.precision)) is not None:
            calls[sureness >= sets.threshold[backed] - ROUNDING] = side.call
            threshold = side.sureness(sets.threshold)[backed]
            backings.append(Backing(float(threshold), float(sets.bound[backed])))
        elif np.any(sureness[is_open] > 0.5) or not len(rows):
            needed = _reviews_needed(sets, before, options.precision)
            backings.append(Backing(reviews_needed=needed))
            notes.append(_why_not(side, needed, len(rows), options.precision))
        else:
            backings.append(Backing())
    if not len(rows):
        notes = [_without_reviews(evidence, backings[0])]
    elif calls.any():
        unseen = unsampled(annotations, rows, cluster) & is_open & (calls != REVIEW)
        if unseen.any():
            calls[unseen] = REVIEW
            notes.append(_UNSAMPLED.format(count=unseen.sum()))
    return Decisions(calls, backings[0], backings[1], tuple(notes))


def _random_reviews(evidence: Evidence, estimate: Estimate) -> tuple[Ints, Reals]:
    """The rows that were reviewed without being picked for doubt, and whether each is right.

    A tie between reviewers is half right. Repeats count as their first.
    """
    reviews, size = evidence.reviews, len(evidence.annotations)
    row = evidence.annotations["first"].to_numpy()[reviews["row"].to_numpy()]
    value = reviews["value"].to_numpy()
    weights = review_weights(evidence, estimate)
    is_doubt = reviews["pick"].eq_missing("doubt").to_numpy()
    is_random = np.bincount(row, (value != 0) & ~is_doubt, size) > 0
    rows = np.flatnonzero(is_random)
    return rows, (1 + np.sign(np.bincount(row, value * weights, size)[rows])) / 2


def _largest_backed(sets: Sets, precision: float) -> int | None:
    """Test ever larger sets, and stop at the first that fails, so that the risks do not add up.

    The first is the one that the forecasts alone make most likely to pass.
    """
    if not len(sets.threshold):
        return None
    first = int(np.argmax(lower_bound(sets.forecast, sets.forecast_size)))
    passed = int(np.cumprod(sets.bound[first:] >= precision).sum())
    return first + passed - 1 if passed else None


def _reviews_needed(sets: Sets, sureness: Reals, precision: float) -> int | None:
    """About how many more random reviews would back some set. None if no set looks good enough."""
    hoped = (1 + precision) / 2
    likely = np.sort(sureness[sureness > 0.5])
    if len(sets.threshold):
        size = sets.size
        share = (len(likely) - np.searchsorted(likely, sets.threshold)) / len(sureness)
        prior = _FORECAST_WORTH * np.maximum(sets.forecast, hoped)
        expected = (sets.precision * size + prior) / (size + _FORECAST_WORTH)
    else:
        size, expected = np.zeros(1), np.array([hoped])
        share = np.array([len(likely) / len(sureness) or 0.5])
    spread = _Z_RISK * math.sqrt(precision * (1 - precision))
    spread += _Z_POWER * np.sqrt(expected * (1 - expected))
    flawless = math.log(RISK) / math.log(precision)
    wanted = np.maximum((spread / np.maximum(expected - precision, 1e-9)) ** 2, flawless)
    more = np.min(
        np.maximum(wanted - size, size / 4) / share, where=expected > precision, initial=np.inf
    )
    return None if math.isinf(more) else math.ceil(float(f"{more:.2g}"))


def _why_not(side: _Side, needed: int | None, reviews: int, precision: float) -> str:
    start = f"Nothing is {side.done} automatically"
    goal = f"a precision of {precision:g}"
    if needed is None:
        return f"{start}: the reviews show no set that reaches {goal}. Try a lower --precision."
    have = f"{reviews:,} random reviews are" if reviews > 1 else "one random review is"
    return f"{start}: {have} too few to back {goal}. It takes about {needed:,} more."


def _without_reviews(evidence: Evidence, accepting: Backing) -> str:
    cause = (
        "all reviews are of annotations picked for doubt, which are no random sample"
        if evidence.reviews["value"].ne(0).any()
        else "there are no reviews to back a precision"
    )
    return (
        f"Nothing is decided automatically: {cause}. It takes about {accepting.reviews_needed:,} "
        "random reviews, such as the audit picks of `trustgraph queue`."
    )
