"""Precision, pooled recall and F (section 5), from counts by stratum.

The report counts every rated enrichment once, which describes the sample. Weighting each by how
many it stands for describes all that the tool made.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import betaincinv

from trustgraph.evaluation.metrics import share
from trustgraph.evaluation.significance import LEVEL
from trustgraph.logic import Reals

WEIGHTINGS = ("weighted", "unweighted")

Figure = tuple[float, float, float]
"""A value and the ends of its interval. NaN is undefined."""


@dataclass(frozen=True)
class Tally:
    """For each stratum its `size`, how many have a verdict, and the `true` ones among those."""

    size: Reals
    judged: Reals
    true: Reals
    is_weighted: bool = True

    @classmethod
    def of(cls, strata: pl.DataFrame, rows: pl.DataFrame, standard: str, weighting: str) -> "Tally":
        """From a row for each sampled enrichment with its `stratum` and verdicts."""
        counts = rows.group_by("stratum").agg(
            judged=pl.col(standard).count(), true=pl.col(standard).sum()
        )
        counts = strata.join(counts, on="stratum", how="left", maintain_order="left")
        size, judged, true = counts.select("size", "judged", "true").fill_null(0).to_numpy().T
        return cls(size * 1.0, judged * 1.0, true * 1.0, weighting == "weighted")

    @property
    def weight(self) -> Reals:
        """Unsure and unrated enrichments are taken to be like the others of their stratum."""
        stands_for = self.size / np.maximum(self.judged, 1) if self.is_weighted else 1
        return np.where(self.judged > 0, stands_for, 0.0)

    @property
    def unseen(self) -> Reals:
        """The size of each stratum that has no verdict at all."""
        return np.where((self.judged == 0) & self.is_weighted, self.size, 0.0)


def precision(tally: Tally, made: Reals, part: Tally | None = None) -> Figure:
    """Formula 1, for the strata that a tool `made`, or for a `part` of each of them."""
    part, unseen = part or tally, tally.unseen @ made
    return _proportion(tally, made * part.true, made * part.judged, unseen, unseen)


def pooled_recall(tally: Tally, made: Reals) -> Figure:
    """Formula 2."""
    unseen = tally.unseen
    return _proportion(tally, made * tally.true, tally.true, unseen @ (1 - made), unseen @ made)


def maximum_pooled_recall(strict: Tally, made: Reals) -> Figure:
    """Formula 3. It passes 1 for a tool that made more than the pool has true."""
    value = share(strict.weight @ (made * strict.judged), strict.weight @ strict.true)
    return float(value), np.nan, np.nan


def f_measure(tally: Tally, made: Reals) -> Figure:
    """F is 2J / (1 + J), where J is the share of hits among hits, false alarms and misses."""
    trials = made * tally.judged + (1 - made) * tally.true
    unseen = tally.unseen
    value, low, high = (
        2 * j / (1 + j)
        for j in _proportion(tally, made * tally.true, trials, unseen.sum(), unseen @ made)
    )
    return value, low, high


def _proportion(tally: Tally, hits: Reals, trials: Reals, worst: Reals, best: Reals) -> Figure:
    """The weighted share of hits, with Korn and Graubard's interval.

    That is Clopper and Pearson's at the effective sample size, which holds up near 0 and 1 where a
    normal one fails. It is widened for strata with no verdict, which could add `worst` failures or
    `best` hits.
    """
    weight, judged = tally.weight, np.maximum(tally.judged, 1)
    total = weight @ trials
    if not total:
        return np.nan, np.nan, np.nan
    value = low = high = float(weight @ hits / total)
    undrawn = 1 - tally.judged / tally.size if tally.is_weighted else 1
    influence = undrawn * (weight / total) ** 2
    # Kish's variance: a floor, since a stratum that looks uniform in a sample need not be.
    unit_variance = influence @ trials
    if unit_variance and tally.is_weighted and 0 < value < 1:
        squares = hits * (1 - value) ** 2 + (trials - hits) * value**2
        spread = (squares - (hits - value * trials) ** 2 / judged) / np.maximum(1 - 1 / judged, 0.5)
        unit_variance = max(unit_variance, influence @ spread / (value * (1 - value)))
    if unit_variance:
        right, wrong, tail = value / unit_variance, (1 - value) / unit_variance, (1 - LEVEL) / 2
        low = float(betaincinv(right, wrong + 1, tail)) if right > 0 else 0
        high = float(betaincinv(right + 1, wrong, 1 - tail)) if wrong > 0 else 1
    seen_at_worst, seen_at_best = (float(total / (total + more)) for more in (worst, best))
    return value, low * seen_at_worst, max(high, 1 - (1 - high) * seen_at_best)
