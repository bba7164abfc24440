"""Methods compared on held-out reviews, beside the baselines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields

import numpy as np
import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError
from trustgraph.evaluation import correlations, figures, significance, splits
from trustgraph.evaluation.predictions import ACCEPT_EVERYTHING, BASELINES, held_out
from trustgraph.evidence import Evidence
from trustgraph.scoring.options import Options

_FEW = 30

_TESTS = pl.Schema(
    {
        "method": pl.String(),
        "against": pl.String(),
        "test": pl.String(),
        "better": pl.Int64(),
        "worse": pl.Int64(),
        "statistic": pl.Float64(),
        "p_value": pl.Float64(),
        "undefined": pl.String(),
    }
)


@dataclass(frozen=True)
class Evaluation:
    """The first column of each frame but `correlations` is the `method`, baselines last."""

    split: str
    threshold: float
    reviews: int
    """How many reviewed annotations were held out."""
    wrong: int
    targets: int
    metrics: pl.DataFrame
    """`metric`, `value`, its 95% interval `low` to `high`, and why it is `undefined`, if it is."""
    confusion: pl.DataFrame
    tests: pl.DataFrame
    """On how many targets it makes fewer (`better`) or more (`worse`) wrong calls than the rival
    it is set `against`, and each `test` of that. Against chance, its confusion is tested."""
    correlations: pl.DataFrame
    calibration: pl.DataFrame
    acceptance: pl.DataFrame
    predictions: pl.DataFrame
    """Each held-out annotation with each method's `trust` and `decision`."""
    notes: tuple[str, ...]
    remarks: tuple[str, ...]
    """The methods' own notes. They may name annotators, so the report leaves them out."""

    @property
    def table(self) -> pl.DataFrame:
        """A row per method and a column per metric."""
        return self.metrics.pivot("metric", index="method", values="value")

    @property
    def headline(self) -> str:
        return (
            f"Tested on {self.reviews:,} reviewed annotations of {self.targets:,} targets, "
            f"{self.wrong:,} of them wrong, by {self.split}."
        )

    def to_dict(self) -> dict[str, object]:
        """All but the predictions, ready for JSON."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: value.to_dicts() if isinstance(value, pl.DataFrame) else value
            for name, value in values.items()
            if name != "predictions"
        }


def compare(
    evidence: Evidence, runs: Sequence[Options], split: splits.Split, threshold: float = 0.5
) -> Evaluation:
    """Compare runs that differ in their method. The same evidence gives the same result."""
    if not 0 <= threshold <= 1:
        raise InputError(f"--threshold must lie between 0 and 1, not {threshold}.")
    plan = splits.plan(evidence, split)
    said, remarks = held_out(evidence, plan.folds, runs)
    truth = said[ACCEPT_EVERYTHING]
    wrong = int((~truth["right"]).sum())

    def for_each(compute: Callable[[pl.DataFrame], pl.DataFrame]) -> pl.DataFrame:
        return pl.concat(
            compute(rows).select(pl.lit(name).alias("method"), pl.all())
            for name, rows in said.items()
        )

    with progress.step("Resampling the targets"):
        metrics = for_each(lambda rows: figures.measure(rows, threshold))
    if not any(options.categories for options in runs):
        metrics = metrics.filter(pl.col("metric") != "category_accuracy")
    confusion = for_each(lambda rows: rows.select(**figures.confusion(threshold)).sum())
    return Evaluation(
        plan.description,
        threshold,
        len(truth),
        wrong,
        truth["target"].n_unique(),
        metrics,
        confusion,
        _tests(said, confusion, threshold),
        correlations.with_reputation(evidence),
        for_each(figures.calibration),
        for_each(figures.acceptance),
        for_each(lambda rows: rows.select("id", "fold", "right", "trust", "decision")),
        (*plan.notes, *_cautions(len(truth) - wrong, wrong)),
        tuple(remarks),
    )


def _tests(
    said: Mapping[str, pl.DataFrame], confusion: pl.DataFrame, threshold: float
) -> pl.DataFrame:
    """Each method against accepting everything, against the first method, and against chance."""
    is_wrong_call = (pl.col("trust") >= threshold) != pl.col("right")
    errors = {
        name: rows.group_by("target", maintain_order=True)
        .agg(errors=is_wrong_call.sum().cast(pl.Float64))["errors"]
        .to_numpy()
        for name, rows in said.items()
    }
    methods = [name for name in said if name not in BASELINES]
    results = []
    for method in methods:
        for rival in (ACCEPT_EVERYTHING, methods[0]):
            if rival != method:
                gains = errors[rival] - errors[method]
                tally = {"better": int((gains > 0).sum()), "worse": int((gains < 0).sum())}
                results += [
                    {"method": method, "against": rival, "test": test, **tally, **asdict(outcome)}
                    for test, outcome in significance.paired_tests(gains).items()
                ]
        cells = np.reshape(confusion.filter(method=method).row(0)[1:], (2, 2))
        outcome = asdict(significance.chi_squared(cells))
        results.append({"method": method, "against": "chance", "test": "chi-squared", **outcome})
    return pl.DataFrame(results, _TESTS)


def _cautions(right: int, wrong: int) -> list[str]:
    return [
        f"Only {count} of the held-out annotations are {kind}, so even the intervals are rough."
        for kind, count in (("right", right), ("wrong", wrong))
        if 0 < count < _FEW
    ]
