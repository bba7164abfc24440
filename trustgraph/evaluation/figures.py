"""One method's held-out predictions as figures, intervals and curves."""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from trustgraph.evaluation import metrics
from trustgraph.evaluation.significance import bootstrap
from trustgraph.logic import Reals

UNDEFINED_BECAUSE = {
    "accuracy": "no review was held out",
    "precision": "it calls no annotation right",
    "recall": "no held-out annotation is right",
    "f1": "no held-out annotation is right, and it calls none right",
    "auroc": "no fold holds both a right and a wrong annotation",
    "brier": "no review was held out",
    "calibration_error": "no review was held out",
    "accepted": "no review was held out",
    "accepted_precision": "it accepts nothing",
    "rejected": "no review was held out",
    "rejected_precision": "it rejects nothing",
    "to_review": "no review was held out",
    "category_accuracy": "it predicts no verdict category",
}
"""Every metric, in the order in which they are reported."""

_BINS = 10
_CURVE_POINTS = 200
_RESAMPLES = 500

_BIN = (pl.col("trust") * _BINS).floor().clip(0, _BINS - 1).cast(pl.Int32)


def confusion(threshold: float) -> dict[str, pl.Expr]:
    """Whether each row is in each cell. Trust at or above the threshold calls a row right."""
    called, right = pl.col("trust") >= threshold, pl.col("right")
    return {
        "true_positives": called & right,
        "false_positives": called & ~right,
        "false_negatives": ~called & right,
        "true_negatives": ~called & ~right,
    }


def measure(rows: pl.DataFrame, threshold: float) -> pl.DataFrame:
    """Each `metric`'s `value` with its interval from `low` to `high`, or why it is `undefined`."""
    targets = rows["target"].n_unique()
    statistic = _statistic(rows.with_columns(pl.col("target").rank("dense") - 1), threshold)
    low, high = bootstrap(statistic, targets, _RESAMPLES, width=len(rows))
    value = statistic(np.ones((1, targets)))[0]
    figures = {"metric": list(UNDEFINED_BECAUSE), "value": value, "low": low, "high": high}
    reason = pl.when(pl.col("value").is_null()).then(pl.col("metric").replace(UNDEFINED_BECAUSE))
    return pl.DataFrame(figures).fill_nan(None).with_columns(undefined=reason)


def calibration(rows: pl.DataFrame) -> pl.DataFrame:
    """For each tenth of the trust scale in use: the mean `trust`, share `right` and `count`."""
    bins = rows.group_by(bin=_BIN).agg(pl.col("trust", "right").mean(), count=pl.len())
    return bins.sort("bin").drop("bin")


def acceptance(rows: pl.DataFrame) -> pl.DataFrame:
    """The `share` accepted and its `precision` as the `threshold` falls."""
    levels = rows.group_by(threshold="trust").agg(pl.len(), pl.col("right").sum())
    curve = levels.sort("threshold", descending=True).select(
        "threshold",
        share=pl.col("len").cum_sum() / len(rows),
        precision=pl.col("right").cum_sum() / pl.col("len").cum_sum(),
    )
    return curve.filter((pl.col("share") * _CURVE_POINTS).ceil().is_last_distinct())


def _statistic(rows: pl.DataFrame, threshold: float) -> Callable[[Reals], Reals]:
    """All metrics as a function of how often each target counts: a row of them per row of weights.

    Sums are taken per target first, so that a resample costs only matrix products.
    """
    right, decision = pl.col("right"), pl.col("decision")
    amounts = {
        **confusion(threshold),
        "squared_error": (pl.col("trust") - right) ** 2,
        "accepted": decision == "accept",
        "accepted_well": (decision == "accept") & right,
        "rejected": decision == "reject",
        "rejected_well": (decision == "reject") & ~right,
        "categorised": pl.col("category").is_not_null(),
        "categorised_well": pl.col("category") == pl.col("verdict"),
        **{f"bin_{n}": (pl.col("trust") - right) * (n == _BIN) for n in range(_BINS)},
    }
    sums = rows.group_by("target").agg(**{name: each.sum() for name, each in amounts.items()})
    by_target = sums.sort("target").drop("target").cast(pl.Float64).to_numpy()
    # Each fold has a model of its own, so scores are compared only within a fold.
    rankings = [_by_score(fold, len(sums)) for fold in rows.partition_by("fold")]

    def statistic(weights: Reals) -> Reals:
        totals = weights @ by_target
        total = dict(zip(amounts, totals.T, strict=True))
        hits, false_alarms, misses, passes = totals.T[:4]
        count = hits + false_alarms + misses + passes
        pairs = [metrics.ordered_pairs(weights @ good, weights @ bad) for good, bad in rankings]
        figures = {
            "accuracy": metrics.share(hits + passes, count),
            "precision": metrics.precision(hits, false_alarms),
            "recall": metrics.recall(hits, misses),
            "f1": metrics.f1(hits, false_alarms, misses),
            "auroc": metrics.share(*np.sum(pairs, axis=0)),
            "brier": metrics.share(total["squared_error"], count),
            "calibration_error": metrics.calibration_error(totals[:, -_BINS:], count),
            "accepted": metrics.share(total["accepted"], count),
            "accepted_precision": metrics.share(total["accepted_well"], total["accepted"]),
            "rejected": metrics.share(total["rejected"], count),
            "rejected_precision": metrics.share(total["rejected_well"], total["rejected"]),
            "to_review": metrics.share(count - total["accepted"] - total["rejected"], count),
            "category_accuracy": metrics.share(total["categorised_well"], total["categorised"]),
        }
        return np.column_stack([figures[name] for name in UNDEFINED_BECAUSE])

    return statistic


def _by_score(rows: pl.DataFrame, targets: int) -> tuple[sparse.csc_array, sparse.csc_array]:
    """How many right, and how many wrong, rows each target has at each score, in rising order."""
    scores, level = np.unique(rows["trust"].to_numpy().round(12), return_inverse=True)
    places, right = (rows["target"].to_numpy(), level), rows["right"].to_numpy().astype(float)
    good, bad = (
        sparse.csc_array((counts, places), shape=(targets, len(scores)))
        for counts in (right, 1 - right)
    )
    return good, bad
