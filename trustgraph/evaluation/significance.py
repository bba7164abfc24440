"""How far a figure can be relied on. Every result is the same on each run.

Annotations of one target rise and fall together, so the unit here is a group, not an annotation.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import stats

from trustgraph.logic import Reals

LEVEL = 0.95

_BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Outcome:
    """A two-sided test's result, or why it is `undefined`."""

    statistic: float | None = None
    p_value: float | None = None
    undefined: str | None = None


def bootstrap(
    statistic: Callable[[Reals], Reals], groups: int, resamples: int = 1000, width: int = 0
) -> tuple[Reals, Reals]:
    """The ends of a 95% percentile interval for each figure that `statistic` gives.

    `statistic` takes a matrix of how often each resample (row) drew each group (column), and gives
    a row of figures for each, NaN where one is undefined. The interval is NaN if that is so in more
    than half of them. `width` is the size of one resample's working data, if above `groups`.
    """
    random = np.random.default_rng(0)

    def draw(count: int) -> Reals:
        drawn = random.integers(groups, size=(count, groups))
        return np.array([np.bincount(row, minlength=groups) for row in drawn], np.float64)

    figures = np.concatenate([statistic(draw(n)) for n in _batches(resamples, max(groups, width))])
    usable = (np.isnan(figures).mean(0) <= 0.5) & (groups > 1)
    ends = np.nanquantile(np.where(usable, figures, 0), [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return np.where(usable, ends[0], np.nan), np.where(usable, ends[1], np.nan)


def permutation_test(
    first: Reals, second: Reals, statistic: Callable[[Reals], Reals], resamples: int = 9999
) -> Outcome:
    """Approximate randomisation: would swapping two systems' answers give as large a difference?

    `first` and `second` have a row of counts for each group, such as hits, false alarms and
    misses. `statistic` turns totals of those, on the last axis, into one figure.
    """
    totals = first.sum(0), second.sum(0)
    observed = float(statistic(totals[0]) - statistic(totals[1]))
    if np.isnan(observed):
        return Outcome(undefined="the measure is undefined for one of the two")
    change = (second - first)[(first != second).any(1)].astype(np.float64)
    random, as_large = np.random.default_rng(0), 0
    for count in _batches(resamples, len(change)):
        moved = (random.random((count, len(change))) < 0.5) @ change
        difference = statistic(totals[0] + moved) - statistic(totals[1] - moved)
        as_large += int((~(np.abs(difference) < abs(observed) - 1e-12)).sum())
    return Outcome(observed, (as_large + 1) / (resamples + 1))


def paired_tests(differences: Reals) -> dict[str, Outcome]:
    """The sign, Wilcoxon signed-rank and t tests of whether paired differences centre on 0."""
    untied = differences[differences != 0]
    if not len(untied):
        return dict.fromkeys(("sign", "wilcoxon", "t"), Outcome(undefined="no pair differs"))
    above = int((untied > 0).sum())
    wilcoxon = stats.wilcoxon(untied, method="auto" if len(untied) > 1 else "exact")
    t = Outcome(undefined="the differences do not vary")
    if np.ptp(differences) > 0:
        result = stats.ttest_1samp(differences, 0)
        t = Outcome(float(result.statistic), float(result.pvalue))
    return {
        "sign": Outcome(above, float(stats.binomtest(above, len(untied)).pvalue)),
        "wilcoxon": Outcome(float(wilcoxon.statistic), float(wilcoxon.pvalue)),
        "t": t,
    }


def chi_squared(table: Reals) -> Outcome:
    """Pearson's test of whether the rows and columns of a table of counts are independent."""
    if not (table.sum(0).all() and table.sum(1).all()):
        return Outcome(undefined="a row or column of the table is empty")
    result = stats.chi2_contingency(table)
    return Outcome(float(result.statistic), float(result.pvalue))


def _batches(total: int, width: int) -> Iterator[int]:
    size = max(_BATCH_CELLS // max(width, 1), 1)
    return (min(size, total - start) for start in range(0, total, size))
