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
    A new crowd counts as one part, since each of its members may be too small to be missed.
    """
    rate = len(reviewed) / max(int((~annotations["repeat"]).sum()), 1)

    def passed_over(part: Ints) -> NDArray[np.bool_]:
        expected = rate * np.bincount(per_key(paired(cluster, part), part))
        seen = np.bincount(part[reviewed], minlength=len(expected))
        return np.asarray((expected >= _LEAST_EXPECTED) & (seen < _LEAST_SHARE * expected))[part]

    annotator, field, motivation = (coded(annotations[name]) for name in _PARTS)
    is_stranger = _strangers(annotator, reviewed, cluster)
    found = is_stranger & passed_over(is_stranger.astype(np.intp))
    for part in (annotator, field, motivation):
        if np.ptp(part):
            found |= passed_over(part)
    return found


def _strangers(annotator: Ints, reviewed: Ints, cluster: Ints) -> NDArray[np.bool_]:
    """Whose annotator has no review in another cluster. A random sample holds its share of them."""
    visit = paired(cluster, annotator)
    is_seen = np.bincount(visit[reviewed], minlength=visit.max() + 1) > 0
    seen = np.bincount(per_key(visit, annotator), is_seen)
    return np.asarray(seen[annotator] == is_seen[visit])
