"""What each method says of the annotations whose reviews it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from trustgraph import parallel, progress
from trustgraph.evaluation.splits import Fold
from trustgraph.evidence import Evidence, Statements, keep_reviews
from trustgraph.evidence.background import Background
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import judge

ACCEPT_EVERYTHING, BASE_RATE = "accept-everything", "base-rate"
BASELINES = (ACCEPT_EVERYTHING, BASE_RATE)


def held_out(
    evidence: Evidence, folds: Sequence[Fold], runs: Sequence[Options]
) -> tuple[dict[str, pl.DataFrame], list[str]]:
    """For each method, and then each baseline, the same rows in the same order; and its notes.

    The columns are `fold`, `id`, `target`, `right` and `verdict`, with the method's `trust`,
    `decision` and `category`.
    """
    if parallel.width() > 1:
        evidence = _detached(evidence)
    said: dict[str, list[pl.DataFrame]] = {options.method: [] for options in runs}
    notes: list[str] = []
    jobs = [(evidence, fold, options) for options in runs for fold in folds]
    with progress.step("Comparing the methods", len(jobs)) as advance:
        results = parallel.map_parts(_predict, jobs)
        for (_, fold, options), (rows, remarks) in zip(jobs, results, strict=True):
            said[options.method].append(rows)
            if fold is folds[0]:  # the other folds say the same with other counts
                notes += [f"{options.method}: {remark}" for remark in remarks]
            advance(1)

    facts = evidence.annotations.select("id", "target", "right", verdict=_verdicts(evidence))
    said[ACCEPT_EVERYTHING] = [_constant(facts, fold, 1.0) for fold in folds]
    said[BASE_RATE] = [_constant(facts, fold, _share_right(facts[fold.training])) for fold in folds]
    truth = pl.concat(facts[fold.test].with_columns(fold=n) for n, fold in enumerate(folds))
    return {name: truth.hstack(pl.concat(parts)) for name, parts in said.items()}, notes


def _predict(job: tuple[Evidence, Fold, Options]) -> tuple[pl.DataFrame, tuple[str, ...]]:
    evidence, fold, options = job
    judgement = judge(keep_reviews(evidence, fold.training), options)
    category = pl.lit(judgement.estimate.categories, pl.String)
    rows = judgement.annotations.select("trust", "decision", category=category)
    return rows[fold.test], judgement.estimate.notes


def _detached(evidence: Evidence) -> Evidence:
    """The evidence with its background in memory, since an open store cannot go to a worker."""
    if evidence.background.is_empty:
        return evidence
    statements = evidence.background.statements
    background = Background(Statements(statements.everything(), statements.minter))
    return replace(evidence, background=background)


def _verdicts(evidence: Evidence) -> pl.Expr:
    """Each annotation's most frequent verdict category."""
    counted = evidence.reviews.group_by("row", "verdict").len().sort("len", "verdict")
    usual = counted.unique("row", keep="last")
    row = pl.int_range(pl.len(), dtype=pl.UInt32)
    return row.replace_strict(usual["row"], usual["verdict"], default=None)


def _share_right(training: pl.DataFrame) -> float:
    return float(training.select(pl.col("right").mean().fill_null(0.5)).item())


def _constant(facts: pl.DataFrame, fold: Fold, trust: float) -> pl.DataFrame:
    usual = facts[fold.training]["verdict"].drop_nulls().mode().min()
    return pl.select(
        trust=pl.repeat(trust, len(fold.test), dtype=pl.Float64),
        decision=pl.lit("accept" if trust >= 0.5 else "reject"),
        category=pl.lit(usual, pl.String),
    )
