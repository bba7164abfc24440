"""Small array functions that the sources share."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints


def logit(probability: ArrayLike) -> Reals:
    bounded = np.clip(np.asarray(probability, np.float64), 1e-12, 1 - 1e-12)
    return np.log(bounded / (1 - bounded))


def sigmoid(log_odds: ArrayLike) -> Reals:
    odds_against: Reals = np.exp(-np.maximum(log_odds, -500.0))
    return 1 / (1 + odds_against)


def tempered(log_odds: Reals, beyond: float = 4) -> Reals:
    """Models that take votes for independent grow too sure: let large odds grow slowly."""
    return beyond * np.arcsinh(log_odds / beyond)


def sums(keys: Ints, values: ArrayLike, size: int = 0) -> Reals:
    """The sum of the values for each key from 0 up."""
    return np.bincount(keys, np.asarray(values), size).astype(np.float64, copy=False)


def totals(keys: Ints, values: ArrayLike) -> Reals:
    """For each place, the sum over all places with its key."""
    return sums(keys, values)[keys]


def numbered(keys: Ints) -> Ints:
    """The same grouping and order, with numbers from 0 up and no gaps."""
    if keys.max(initial=0) > 16 * len(keys):
        return np.unique(keys, return_inverse=True)[1]
    numbers: Ints = np.cumsum(np.bincount(keys) > 0) - 1
    return numbers[keys]


def paired(first: Ints, second: Ints) -> Ints:
    """A number for each distinct pair, in their order."""
    return numbered(first * (second.max(initial=0) + 1) + second)


def coded(values: pl.Series) -> Ints:
    """Text numbered from 1 in sorted order, and null as 0."""
    if values.null_count() == len(values):
        return np.zeros(len(values), np.intp)
    codes = values.cast(pl.Enum(values.unique().drop_nulls().sort())).to_physical().to_numpy()
    return np.asarray(np.nan_to_num(codes + 1.0), np.intp)


def per_key(keys: Ints, values: Ints) -> Ints:
    """The value of each key, where a key has only one."""
    found = np.zeros(keys.max(initial=-1) + 1, np.intp)
    found[keys] = values
    return found
