"""Permutation tests of whether two tools differ, on the weighted figures."""

from itertools import combinations

import numpy as np
import polars as pl

from trustgraph.evaluation import metrics
from trustgraph.evaluation.campaign.estimates import Tally
from trustgraph.evaluation.significance import Outcome, permutation_test
from trustgraph.logic import Reals

_RESAMPLES = 3999
_SCHEMA = {
    **dict.fromkeys(("first", "second", "measure"), pl.String),
    **dict.fromkeys(("difference", "p_value"), pl.Float64),
}


def comparisons(tally: Tally, tools: list[str], made: Reals) -> pl.DataFrame:
    """Each pair's `difference` in each `measure`. `p_holm` allows for the number of pairs."""
    rows = [
        (tools[a], tools[b], measure, outcome.statistic, outcome.p_value)
        for a, b in combinations(range(len(tools)), 2)
        for measure, test in (("precision", precision_test), ("f_measure", f_test))
        for outcome in [test(tally, made[a], made[b])]
    ]
    p = pl.col("p_value")
    holm = (p * (p.count() - pl.int_range(pl.len()))).cum_max().clip(upper_bound=1)
    return (
        pl.DataFrame(rows, _SCHEMA, orient="row")
        .sort("p_value", nulls_last=True)
        .with_columns(p_holm=holm.over("measure"))
        .sort("measure", "first", "second", descending=[True, False, False])
    )


def precision_test(tally: Tally, first: Reals, second: Reals) -> Outcome:
    """Shuffle the verdicts among the two tools' enrichments, each place keeping its weight.

    Swapping the tools' answers instead would find differences between a prolific tool and a
    sparing one that are not there. The difference is studentised (Chung and Romano), because what
    both tools make is more often right than what only one does.
    """
    weight = tally.weight
    totals = weight @ (first * tally.judged), weight @ (second * tally.judged)
    if not all(totals):
        return Outcome(undefined="one of the two has no rated enrichment")
    used = (first + second) * tally.judged > 0
    effect = (weight * (first / totals[0] - second / totals[1]))[used]
    judged, true = tally.judged[used], tally.true[used]
    if not effect.any():
        return Outcome(0.0, 1.0)

    def studentised(true: Reals) -> Reals:
        rate = (true + 0.5) / (judged + 1)
        return np.asarray(abs(true @ effect) / np.sqrt(rate * (1 - rate) @ (judged * effect**2)))

    shuffled = np.random.default_rng(0).multivariate_hypergeometric(
        judged.astype(int), int(true.sum()), _RESAMPLES
    )
    as_large = (studentised(shuffled.astype(np.float64)) >= studentised(true) - 1e-9).sum()
    return Outcome(float(true @ effect), (as_large + 1) / (_RESAMPLES + 1))


def f_test(tally: Tally, first: Reals, second: Reals) -> Outcome:
    """Approximate randomisation: swap, for each enrichment, which of the two made it."""
    counts = np.concatenate([tally.true, tally.judged - tally.true]).astype(int)
    stratum = np.tile(np.arange(len(first)), 2).repeat(counts)
    is_true = np.repeat([1.0, 0.0], len(first)).repeat(counts)

    def outcomes(made: Reals) -> Reals:
        found = made[stratum]
        cells = [found * is_true, found * (1 - is_true), (1 - found) * is_true]
        return np.asarray((np.array(cells) * tally.weight[stratum]).T)

    def f(totals: Reals) -> Reals:
        return metrics.f1(*totals.T)

    return permutation_test(outcomes(first), outcomes(second), f, _RESAMPLES)
