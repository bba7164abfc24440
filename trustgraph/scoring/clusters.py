"""Which annotations' reviews hang together, and so are held out and counted together."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.intp]

_MOST_TERMS = 200


def clusters(annotations: pl.DataFrame) -> Ints:
    """A number for each row of the evidence's annotations, rising from 0: one for each target.

    A target with hundreds of terms, such as a film, is a collection in itself. There each term
    is a cluster, or its reviews could teach nothing about its other tags.
    """
    new_target, new_term = (starts(annotations[name]) for name in ("target", "term"))
    target = runs(new_target)
    is_huge = np.bincount(target, new_target | new_term) > _MOST_TERMS
    return runs(new_target | (new_term & is_huge[target]))


def starts(values: pl.Series) -> NDArray[np.bool_]:
    """Where a run of equal values begins."""
    return np.diff(values.rle_id().to_numpy().astype(np.intp), prepend=-1) > 0


def runs(is_start: NDArray[np.bool_]) -> Ints:
    """For each place the number of its run, from 0."""
    return np.subtract(np.cumsum(is_start), 1)
