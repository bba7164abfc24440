"""Measures of predictions against verdicts. A measure that is undefined is NaN, never 0.

Counts may be numbers or arrays, so one call also serves all the resamples of a bootstrap.
"""

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.logic import Reals


def share(part: ArrayLike, whole: ArrayLike) -> Reals:
    return np.divide(part, np.where(np.equal(whole, 0), np.nan, whole))


def precision(hits: ArrayLike, false_alarms: ArrayLike) -> Reals:
    return share(hits, np.add(hits, false_alarms))


def recall(hits: ArrayLike, misses: ArrayLike) -> Reals:
    return share(hits, np.add(hits, misses))


def f1(hits: ArrayLike, false_alarms: ArrayLike, misses: ArrayLike) -> Reals:
    return share(hits, np.add(hits, np.add(false_alarms, misses) / 2))


def ordered_pairs(right: Reals, wrong: Reals) -> tuple[Reals, Reals]:
    """Of the pairs of a right and a wrong item, how many are in order, and how many there are.

    The last axis counts the items at each score, in rising order. A tie is half in order.
    AUROC is the first result's share of the second.
    """
    below = np.cumsum(wrong, axis=-1) - wrong / 2
    return (right * below).sum(-1), right.sum(-1) * wrong.sum(-1)


def calibration_error(surplus: Reals, total: ArrayLike) -> Reals:
    """Expected calibration error, from each bin's sum of predicted minus observed (last axis)."""
    return share(np.abs(surplus).sum(-1), total)
