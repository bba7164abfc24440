"""An annotation's own reviews, which have the last word on its opinion and its decision."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.decisions.rule import REVIEW
from trustgraph.scoring.method import Estimate

REVIEW_WORTH = 38.0
"""The evidence in one fully believed review of an annotation: it leaves an uncertainty of 0.05."""


@dataclass(frozen=True)
class OwnReviews:
    """For each annotation. One without reviews has those of its repeats."""

    positive: Reals
    negative: Reals
    """The weight of the reviews for and against it."""
    call: NDArray[np.int8]
    """`REVIEW` unless its reviews settle it."""

    @property
    def exist(self) -> NDArray[np.bool_]:
        return self.positive + self.negative > 0

    def overrule(self, prior: Opinion) -> Opinion:
        """A reviewed annotation's opinion is its reviews', with the estimate as the base rate."""
        reviewed = Opinion.from_evidence(
            REVIEW_WORTH * self.positive, REVIEW_WORTH * self.negative, prior.expectation
        )
        exist = self.exist
        return Opinion(
            *(np.where(exist, *pair) for pair in zip(reviewed.parts, prior.parts, strict=True))
        )


def review_weights(evidence: Evidence, estimate: Estimate) -> Reals:
    weights = estimate.review_weights
    return np.ones(len(evidence.reviews)) if weights is None else weights


def own_reviews(evidence: Evidence, estimate: Estimate) -> OwnReviews:
    """Reviewers who disagree send an annotation back until one side leads by two.

    So does a verdict from someone who is believed less than half.
    """
    rows, values = (evidence.reviews[name].to_numpy() for name in ("row", "value"))
    first, accepts, rejects = (
        evidence.annotations[name].to_numpy() for name in ("first", "accepts", "rejects")
    )
    has_own = np.bincount(rows, minlength=len(first)) > 0

    def total(value: int) -> Reals:
        amounts = review_weights(evidence, estimate) * (values == value)
        own = np.bincount(rows, amounts, len(first))
        return np.where(has_own, own, np.bincount(first[rows], amounts, len(first))[first])

    positive, negative, side = total(1), total(-1), np.sign(accepts - rejects)
    is_clear = (accepts * rejects == 0) | (np.abs(accepts - rejects) >= 2)
    is_settled = is_clear & (side * (positive - negative) >= 0.5)
    return OwnReviews(positive, negative, np.where(is_settled, side, REVIEW).astype(np.int8))
