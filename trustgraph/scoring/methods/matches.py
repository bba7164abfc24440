"""Other people's matching tags as evidence, where nothing has been reviewed (thesis 4.5, 5.5)."""

import math

import numpy as np
import polars as pl

from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.methods import records
from trustgraph.semantics.grid import Ints

DECAY = -math.log(1 - 0.85) / 10_000
"""Per millisecond: the exponential distribution that has 85% of its mass within ten seconds."""


def counts(annotations: pl.DataFrame) -> Reals:
    """How often others gave the same tag to the same target, each time weighed by exp(-DECAY·Δt).

    Tags with no media time match each other in full. Repeats are no matches, and anonymous
    annotators count as one person.
    """
    said = annotations.select(
        "media_ms",
        claim=records.numbered(annotations, "target", "term", pl.col("media_ms").is_null()),
        person=records.numbered(annotations, "annotator"),
        weight=(~pl.col("repeat")).cast(pl.Float64),
    )
    # Someone who gives a tag twice at one moment, to two fields or regions, is still one match.
    said = said.with_columns(
        pl.col("weight") / pl.sum("weight").over("claim", "person", "media_ms")
    )
    time, weight = said["media_ms"].fill_null(0).to_numpy(), said["weight"].to_numpy()
    everyone = _nearby(said["claim"].to_numpy(), time, weight)
    own = _nearby(records.numbered(said, "claim", "person"), time, weight)
    return (everyone - own).round(9).clip(0)


def as_evidence(annotations: pl.DataFrame, matched: Reals) -> Reals:
    """Each tag as a partial observation of its annotator: E for, and 1 - E against (eq. 4.14)."""
    trust = Opinion.from_evidence(matched, 0).expectation
    return np.asarray(np.stack([trust, 1 - trust], 1) * ~annotations["repeat"].to_numpy()[:, None])


def _nearby(groups: Ints, time: Reals, weight: Reals) -> Reals:
    """Σ weightⱼ·exp(-DECAY·|tᵢ - tⱼ|) within each group, with no pair ever formed."""
    order = np.lexsort((time, groups))
    groups, time, weight = groups[order], time[order], weight[order]
    carried = np.where(np.diff(groups) == 0, np.exp(-DECAY * np.abs(np.diff(time))), 0)
    found = np.empty(len(order))
    found[order] = _scan(weight, carried) + _scan(weight[::-1], carried[::-1])[::-1] - weight
    return found


def _scan(weight: Reals, carried: Reals) -> Reals:
    """sᵢ = weightᵢ + carriedᵢ₋₁·sᵢ₋₁, by doubling the reach in each round."""
    sums, reach = weight.copy(), 1
    while carried.any():
        sums[reach:] += carried * sums[:-reach]
        carried = carried[reach:] * carried[:-reach]
        reach *= 2
    return sums
