"""Thresholds, and also decide where sources sustain each other (Ceolin 3.4, speed of variation).

An annotation is decided early when all its sources lean one way, and fusing the others into the
most certain one takes it at least a third of the remaining way to 0 or 1.
"""

from dataclasses import replace

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, cumulative_fusion
from trustgraph.scoring.decisions import threshold
from trustgraph.scoring.decisions.rule import REVIEW, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options

SPEED = 1 / 3


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    decisions = threshold.decide(evidence, estimate, options)
    # Base rates are left out: only evidence can sustain anything.
    opinions = [Opinion(*source.opinion.parts[:3]) for source in estimate.sources.values()]
    if len(opinions) < 2:
        note = f"{options.method} has no sources to sustain each other, so only thresholds decide."
        return replace(decisions, notes=(note,))
    side = np.sign(estimate.opinion.expectation - 0.5)
    leanings = np.stack([opinion.expectation - 0.5 for opinion in opinions]) * side
    surest = np.stack([opinion.uncertainty for opinion in opinions]).argmin(0)
    before = np.take_along_axis(leanings, surest[None], 0)[0]
    after = (cumulative_fusion(*opinions).expectation - 0.5) * side
    is_sustained = (leanings >= 0).all(0) & (before > 0)
    is_fast = after - before >= SPEED * (0.5 - before) - 1e-12
    early = (decisions.calls == REVIEW) & is_sustained & is_fast
    return replace(decisions, calls=np.where(early, side, decisions.calls).astype(np.int8))
