"""Parts of a collection that its reviews plainly are no sample of."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import coded, paired, per_key

_PARTS = ("annotator", "field", "motivation")
_LEAST_EXPECTED, _LEAST_SHARE = 10, 0.2
"""Chance gives under a fifth of ten or more expected reviews in under 0.3% of cases."""


def unsampled(annotations: pl.DataFrame, reviewed: Ints, cluster: Ints) -> NDArray[np.bool_]:
    """The annotations whose annotator, field or motivation got far too few of the `reviewed` rows.

    That happens when someone joins after the reviewing, or a tool's links arrive among the tags.
    """
    found = np.zeros(len(annotations), np.bool_)
    rate = len(reviewed) / max(int((~annotations["repeat"]).sum()), 1)
    for name in _PARTS:
        if annotations[name].n_unique() > 1:
            part = coded(annotations[name])
            expected = rate * np.bincount(per_key(paired(cluster, part), part))
            seen = np.bincount(part[reviewed], minlength=len(expected))
            found |= ((expected >= _LEAST_EXPECTED) & (seen < _LEAST_SHARE * expected))[part]
    return found
