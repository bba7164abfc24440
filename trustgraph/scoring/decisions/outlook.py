"""How many more reviews it would take to back a precision."""

import math

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.decisions.bounds import RISK, Sets

_Z_RISK, _Z_POWER = 1.645, 0.524
"""The normal quantiles for a risk of 5%, and for a 70% chance that the reviews will suffice."""
_FORECAST_WORTH = 10
_CANDIDATES = 50


def reviews_needed(sets: Sets, sureness: Reals, precision: float) -> int | None:
    """About how many more random reviews would back some set. None if no set looks good enough.

    `sureness` is of all annotations. A set with few reviews gets the benefit of the doubt.
    """
    likely = -np.sort(-sureness[sureness > 0.5])
    if not len(likely):
        return None
    ends = np.linspace(0, len(likely) - 1, _CANDIDATES).astype(np.intp)
    share, forecast = (ends + 1) / len(sureness), np.cumsum(likely)[ends] / (ends + 1)
    sampled = np.searchsorted(-sets.threshold, -likely[ends], side="right")
    size, seen = np.r_[0, sets.size][sampled], np.r_[0, sets.precision][sampled]
    hoped = np.maximum(forecast, (1 + precision) / 2)
    expected = (seen * size + hoped * _FORECAST_WORTH) / (size + _FORECAST_WORTH)
    is_hopeful = (expected > precision) & (share >= share[-1] / 20)
    if not is_hopeful.any():
        return None
    share, size, expected = share[is_hopeful], size[is_hopeful], expected[is_hopeful].clip(0, 1)
    spread = _Z_RISK * math.sqrt(precision * (1 - precision))
    spread += _Z_POWER * np.sqrt(expected * (1 - expected))
    wanted = np.maximum((spread / (expected - precision)) ** 2, flawless_reviews(precision))
    more = np.min(np.maximum(wanted - size, size / 4) / share)
    return math.ceil(float(f"{more:.2g}"))


def flawless_reviews(precision: float) -> int:
    """The fewest independent reviews that can back a precision."""
    return math.ceil(math.log(RISK) / math.log(precision))
