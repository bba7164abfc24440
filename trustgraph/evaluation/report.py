"""An evaluation for people to read: its tables, its conclusion in words, and the HTML report."""

from collections.abc import Sequence

import polars as pl

from trustgraph.evaluation import charts, page
from trustgraph.evaluation.comparison import Evaluation
from trustgraph.evaluation.figures import UNDEFINED_BECAUSE
from trustgraph.evaluation.predictions import ACCEPT_EVERYTHING, BASELINES

DECISIONS = ("accepted", "accepted_precision", "rejected", "rejected_precision", "to_review")
SCORES = tuple(metric for metric in UNDEFINED_BECAUSE if metric not in DECISIONS)

_SIGNIFICANT = 0.05
_LEAST_IN_BIN = 5
_LEAST_ACCEPTED = 30


def table(evaluation: Evaluation, metrics: Sequence[str], intervals: bool = True) -> pl.DataFrame:
    """A row per method and a column of text per metric, with the interval on a second line."""

    def text(value: float | None, low: float | None, high: float | None) -> str:
        if value is None:
            return "undefined"
        has_interval = intervals and low is not None and low != high
        return f"{value:.3f}" + (f"\n{low:.3f}–{high:.3f}" if has_interval else "")

    chosen = evaluation.metrics.filter(pl.col("metric").is_in(metrics))
    cells = [text(*row) for row in chosen.select("value", "low", "high").iter_rows()]
    return chosen.with_columns(value=pl.Series(cells)).pivot(
        "metric", index="method", values="value"
    )


def undefined(evaluation: Evaluation) -> list[str]:
    """A sentence for each metric that some method has no value for."""
    missing, everyone = evaluation.metrics.drop_nulls("undefined"), len(evaluation.confusion)
    reasons = missing.group_by("metric", "undefined", maintain_order=True).agg("method")
    return [
        f"{metric} is undefined for {'each' if len(methods) == everyone else ', '.join(methods)}: "
        f"{reason}."
        for metric, reason, methods in reasons.iter_rows()
    ]


def conclusions(evaluation: Evaluation) -> list[str]:
    """Which methods make fewer wrong calls than accepting everything, and which make more."""
    errors = pl.col("false_positives") + pl.col("false_negatives")
    tests = evaluation.tests.filter(against=ACCEPT_EVERYTHING, test="t")
    rows = tests.join(evaluation.confusion, on="method", maintain_order="left")
    is_clear = (pl.col("p_value") < _SIGNIFICANT).fill_null(False)
    sentences = [f"Accepting everything makes {evaluation.wrong:,} wrong calls."]
    for opening, chosen in (
        (
            f"Fewer, by a paired t-test at {_SIGNIFICANT:.0%}",
            is_clear & (errors < evaluation.wrong),
        ),
        ("No clear difference", ~is_clear),
        (f"More, by a paired t-test at {_SIGNIFICANT:.0%}", is_clear & (errors > evaluation.wrong)),
    ):
        found = rows.filter(chosen).select("method", errors)
        if len(found):
            listed = ", ".join(f"{method} ({count:,})" for method, count in found.iter_rows())
            sentences.append(f"{opening}: {listed}.")
    return sentences


def html(evaluation: Evaluation) -> str:
    return page.document(
        "How well the methods judge these annotations",
        page.paragraph(evaluation.headline),
        page.paragraph(" ".join(conclusions(evaluation))),
        page.bullets(evaluation.notes),
        page.section(
            "Trust against the reviews",
            page.paragraph(
                f"Trust of {evaluation.threshold:g} or more calls an annotation right. Lower is "
                "better for Brier and calibration error, higher for the rest. Under each figure is "
                "its 95% interval, from resampling the targets. The baseline base-rate gives every "
                "annotation the share that was right among the reviews learned from."
            ),
            page.table(table(evaluation, SCORES)),
            page.side_by_side(_acceptance(evaluation), _calibration(evaluation)),
            page.side_by_side(
                _intervals(evaluation, "auroc", "AUROC", "0.5 is chance, and 1 a perfect ranking."),
                _intervals(evaluation, "accuracy", "Accuracy", "The share of calls that hold."),
            ),
        ),
        page.section(
            "Decisions",
            page.paragraph("What the decision rule settles without a review, and how well."),
            page.table(table(evaluation, DECISIONS)),
            page.bullets(undefined(evaluation)),
        ),
        page.section("Confusion matrices", page.table(evaluation.confusion)),
        page.section(
            "Significance",
            page.paragraph(
                "Better and worse count the targets on which a method makes fewer or more wrong "
                "calls than its rival. The p-values are two-sided, and not corrected for the "
                "number of tests. Chi-squared treats annotations as independent, so it is generous."
            ),
            page.table(_p_values(evaluation.tests)),
        ),
        page.section(
            "What goes with a good reputation",
            page.paragraph("Correlations over the annotators whose work has been reviewed."),
            page.table(_with_p_as_text(evaluation.correlations)),
        ),
    )


def _p(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def _with_p_as_text(rows: pl.DataFrame) -> pl.DataFrame:
    texts = [
        f"undefined\n{reason}" if reason else _p(value)
        for value, reason in rows.select("p_value", "undefined").iter_rows()
    ]
    return rows.drop("undefined").with_columns(p_value=pl.Series(texts, dtype=pl.String))


def _p_values(tests: pl.DataFrame) -> pl.DataFrame:
    index = ["method", "against", "better", "worse"]
    return _with_p_as_text(tests).pivot("test", index=index, values="p_value")


def _lines(rows: pl.DataFrame, x: str, y: str) -> list[charts.Line]:
    methods = rows.filter(~pl.col("method").is_in(BASELINES))
    each = methods.group_by("method", maintain_order=True).agg(x, y)
    return [charts.Line(*row) for row in each.iter_rows()]


def _acceptance(evaluation: Evaluation) -> str:
    right = 1 - evaluation.wrong / evaluation.reviews
    baseline = charts.Line(ACCEPT_EVERYTHING, (0, 1), (right, right), is_reference=True)
    # The precision of the first few would only stretch the axis.
    points = evaluation.acceptance.filter(
        pl.col("share") >= min(_LEAST_ACCEPTED / evaluation.reviews, 0.2)
    )
    series = [*_lines(points, "share", "precision"), baseline]
    return page.figure(
        charts.lines(series, "Share accepted", "Precision"),
        "Accepting the most trusted first: the higher a line stays, the less there is to review.",
    )


def _calibration(evaluation: Evaluation) -> str:
    is_full = (pl.col("count") >= _LEAST_IN_BIN) | (
        pl.col("count") == pl.max("count").over("method")
    )
    ideal = charts.Line("perfect calibration", (0, 1), (0, 1), is_reference=True)
    series = [*_lines(evaluation.calibration.filter(is_full), "trust", "right"), ideal]
    return page.figure(
        charts.lines(series, "Trust", "Share right", dots=True),
        "Calibration: on the diagonal, trust can be read as a probability. "
        f"Tenths of the scale with fewer than {_LEAST_IN_BIN} annotations are left out.",
    )


def _intervals(evaluation: Evaluation, metric: str, label: str, caption: str) -> str:
    rows = evaluation.metrics.filter(metric=metric).select("method", "value", "low", "high")
    chart = charts.intervals([charts.Interval(*row) for row in rows.iter_rows()], label)
    return page.figure(chart, caption)
