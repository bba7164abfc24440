"""Lower confidence bounds on precision, from reviews that are not independent."""

from dataclasses import dataclass

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints

RISK = 0.05
ROUNDING = 1e-9
"""Trust values that differ by less are the same."""

_MOST_SETS = 100
_LEAST_CORRELATION = 0.25
"""Assumed between different tags on one target, until the reviews show more."""


@dataclass(frozen=True)
class Sample:
    """Reviewed annotations, in order of cluster and claim."""

    sureness: Reals
    """The held-out probability that the call is right."""
    right: Reals
    claim: Ints
    cluster: Ints


@dataclass(frozen=True)
class Sets:
    """Ever larger sets of the sample: those with a sureness of at least each `threshold`."""

    threshold: Reals
    precision: Reals
    size: Reals
    """How many independent reviews would say as much."""
    forecast: Reals
    forecast_size: Reals
    """The precision and size to expect, before looking at the verdicts."""
    bound: Reals

    @classmethod
    def none(cls) -> "Sets":
        return cls(*np.zeros((6, 0)))

    @classmethod
    def of(cls, sample: Sample) -> "Sets":
        """Only what is more likely right than wrong is in any set."""
        likely = np.sum(sample.sureness > 0.5 + 2 * ROUNDING)
        order = np.argsort(-sample.sureness, kind="stable")[:likely]
        if not len(order):
            return cls.none()
        sureness, wrong = sample.sureness[order], 1 - sample.right[order]
        ends = np.flatnonzero(np.diff(sureness, append=0) < -ROUNDING)
        ends = ends[np.unique(np.linspace(0, len(ends) - 1, _MOST_SETS).round().astype(np.intp))]
        by_claim, by_cluster = (_Groups(key[order], ends) for key in (sample.claim, sample.cluster))
        ones, doubt = np.ones(len(order)), np.maximum(1 - sureness, 1e-9)
        count, errors, doubts = ends + 1, np.cumsum(wrong)[ends], np.cumsum(doubt)[ends]
        rate = errors / count

        # A design effect is the variance of the error count over that of independent reviews.
        squares = by_cluster.products(ones, ones)
        least = 1 + _LEAST_CORRELATION * (squares / by_claim.products(ones, ones) - 1)
        expected = least * by_claim.products(ones, doubt) / doubts
        variance = by_cluster.products(wrong, wrong) + rate**2 * squares
        variance -= 2 * rate * by_cluster.products(wrong, ones)
        # One error of the expected size is added, so a sample without errors does not look exact.
        effect = np.maximum((variance + expected**2) / (errors * (1 - rate) + expected), least)
        size = count / effect
        bound = lower_bound(1 - rate, size)
        return cls(sureness[ends], 1 - rate, size, 1 - doubts / count, count / expected, bound)


def lower_bound(precision: Reals, size: Reals) -> Reals:
    """The one-sided Jeffreys bound, but never above the exact bound for a flawless sample."""
    from scipy.special import betaincinv

    right = precision * size
    return np.minimum(betaincinv(right + 0.5, size - right + 0.5, RISK), RISK ** (1 / size))


class _Groups:
    """Sums by group, for each of the sets that the rows up to each of `ends` make."""

    def __init__(self, key: Ints, ends: Ints) -> None:
        self._order, self._ends = np.argsort(key * len(key) + np.arange(len(key))), ends
        is_first = np.diff(key[self._order], prepend=-1) > 0
        self._first = np.maximum.accumulate(np.arange(len(key)) * is_first)

    def products(self, one: Reals, other: Reals) -> Reals:
        """Σ over the groups of (the sum of `one`) · (the sum of `other`)."""
        added = one * self._before(other) + other * self._before(one) + one * other
        return np.cumsum(added)[self._ends]

    def _before(self, values: Reals) -> Reals:
        running = np.cumsum(values[self._order]) - values[self._order]
        before = np.empty(len(values))
        before[self._order] = running - running[self._first]
        return before
