"""Decide only as far as held-out reviews back the precision that was asked for."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints, clusters, starts
from trustgraph.scoring.decisions.bounds import ROUNDING, Sample, Sets, lower_bound
from trustgraph.scoring.decisions.coverage import unsampled
from trustgraph.scoring.decisions.outlook import flawless_reviews, reviews_needed
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, REVIEW, Backing, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options
from trustgraph.scoring.own_reviews import review_weights

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class _Audit:
    """The annotations that were reviewed without being picked for doubt."""

    rows: Ints
    right: Reals
    """A tie between reviewers is half right."""
    claim: Ints
    cluster: Ints

    @classmethod
    def of(cls, evidence: Evidence, estimate: Estimate, cluster: Ints) -> "_Audit":
        annotations, reviews = evidence.annotations, evidence.reviews
        row = annotations["first"].to_numpy()[reviews["row"].to_numpy()]
        value = reviews["value"].to_numpy()
        is_random = (value != 0) & reviews["pick"].ne_missing("doubt").to_numpy()
        rows = np.flatnonzero(np.bincount(row[is_random]))
        lead = np.bincount(row, value * review_weights(evidence, estimate))[rows]
        claim = cluster[rows] + np.cumsum(starts(annotations["term"].gather(rows)))
        return cls(rows, (1 + np.sign(lead)) / 2, claim, cluster[rows])

    def sets(self, call: int, sureness: Reals) -> Sets:
        right = _sureness(call, self.right)
        return Sets.of(Sample(sureness[self.rows], right, self.claim, self.cluster))


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    """Accept down to the lowest trust that is backed, and reject up to the highest.

    Neither goes past a trust of 0.5: nothing is accepted that is more likely wrong than right.
    """
    annotations, cluster = evidence.annotations, clusters(evidence.annotations)
    audit = _Audit.of(evidence, estimate, cluster)
    calls = np.full(len(annotations), REVIEW, np.int8)
    if not len(audit.rows):
        return _without_audit(evidence, estimate, options.precision, calls)
    is_open = annotations["accepts"].to_numpy() + annotations["rejects"].to_numpy() == 0
    is_inferred, backings, notes = np.zeros(len(calls), np.bool_), [], []
    for call in (ACCEPT, REJECT):
        is_decided, backing = _side(call, estimate, audit, is_open, options.precision)
        calls[is_decided] = call
        backings.append(_within_reach(backing or Backing(), int(is_open.sum())))
        if backing and (backing.precision is None or backing.reviews_needed):
            notes.append(_shortfall(call, backing, len(audit.rows), is_open, options.precision))
        is_inferred |= is_decided & is_open & (_settled(call, estimate, options.precision) == 0)
    if is_inferred.any():
        unseen = is_inferred & unsampled(annotations, audit.rows, cluster)
        calls[unseen] = REVIEW
        if unseen.any():
            notes.append(
                "The random reviews pass over some annotators, fields or motivations, so "
                f"{unseen.sum():,} of their annotations are left to review. "
                "The audit picks of `trustgraph queue` will cover them."
            )
    return Decisions(calls, backings[0], backings[1], tuple(notes))


def _within_reach(backing: Backing, unreviewed: int) -> Backing:
    """More reviews than there are annotations to review are no advice."""
    is_beyond = (backing.reviews_needed or 0) > unreviewed
    return replace(backing, reviews_needed=None) if is_beyond else backing


def _sureness(call: int, trust: Reals) -> Reals:
    """The probability that this call is right."""
    return trust if call == ACCEPT else 1 - trust


def _held_out(estimate: Estimate) -> Reals:
    return estimate.opinion.expectation if estimate.held_out is None else estimate.held_out


def _settled(call: int, estimate: Estimate, precision: float) -> Reals:
    """The sureness where a review of the same or a rival tag all but settles the call, else 0."""
    sureness = _sureness(call, estimate.opinion.expectation)
    is_raised = sureness > _sureness(call, _held_out(estimate)) + ROUNDING
    return np.where(is_raised & (sureness >= precision), sureness, 0)


def _side(
    call: int, estimate: Estimate, audit: _Audit, is_open: Mask, precision: float
) -> tuple[Mask, Backing | None]:
    """Which annotations get this call, and its backing: None if there is nothing to back."""
    sureness = _sureness(call, estimate.opinion.expectation)
    held_out = _sureness(call, _held_out(estimate))
    sets = audit.sets(call, held_out)
    if backed := _largest_backed(call, sets, sureness, precision):
        return backed
    nothing = np.zeros(len(sureness), np.bool_)
    if not np.any(sureness[is_open] > 0.5):
        return nothing, None
    needed = reviews_needed(sets, held_out, precision)
    settled = _settled(call, estimate, precision)
    if settled[is_open].any() and (
        backed := _largest_backed(call, audit.sets(call, settled), settled, precision)
    ):
        return backed[0], replace(backed[1], reviews_needed=needed)
    return nothing, Backing(reviews_needed=needed)


def _largest_backed(
    call: int, sets: Sets, sureness: Reals, precision: float
) -> tuple[Mask, Backing] | None:
    """Test ever larger sets, and stop at the first that fails, so that the risks do not add up.

    The first is the one that the forecasts alone make most likely to pass.
    """
    if not len(sets.threshold):
        return None
    first = int(np.argmax(lower_bound(sets.forecast, sets.forecast_size)))
    last = first + int(np.cumprod(sets.bound[first:] >= precision).sum()) - 1
    if last < first:
        return None
    backing = Backing(float(_sureness(call, sets.threshold)[last]), float(sets.bound[last]))
    return sureness >= sets.threshold[last] - ROUNDING, backing


def _shortfall(call: int, backing: Backing, reviews: int, is_open: Mask, precision: float) -> str:
    what = "Only what a review of the same target settles" if backing.precision else "Nothing"
    start = f"{what} is {'accepted' if call == ACCEPT else 'rejected'} automatically"
    goal, needed, left = f"a precision of {precision:g}", backing.reviews_needed, is_open.sum()
    if needed is None:
        return f"{start}: the reviews show no set that reaches {goal}. Try a lower --precision."
    have = f"{reviews:,} random reviews are" if reviews > 1 else "one random review is"
    outlook = f", with only {left:,} left unreviewed" if needed > left else ""
    return f"{start}: {have} too few to back {goal}. It takes about {needed:,} more{outlook}."


def _without_audit(
    evidence: Evidence, estimate: Estimate, precision: float, calls: NDArray[np.int8]
) -> Decisions:
    trust = estimate.opinion.expectation
    accepting, rejecting = (
        reviews_needed(Sets.none(), _sureness(call, trust), precision) for call in (ACCEPT, REJECT)
    )
    accepting = accepting or flawless_reviews(precision)
    cause = (
        "all reviews are of annotations picked for doubt, which are no random sample"
        if evidence.reviews["value"].ne(0).any()
        else "there are no reviews to back a precision"
    )
    note = (
        f"Nothing is decided automatically: {cause}. It takes about {accepting:,} "
        "random reviews, such as the audit picks of `trustgraph queue`."
    )
    accepts, rejects = (
        _within_reach(Backing(reviews_needed=needed), len(calls))
        for needed in (accepting, rejecting)
    )
    return Decisions(calls, accepts, rejects, (note,))
