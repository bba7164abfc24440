"""Which reviews a method learns from, and which are held out to test it."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Evidence


@dataclass(frozen=True)
class Split:
    """`folds` holds out each of `folds` sets of targets in turn. `first` learns from each
    annotator's `first` reviewed annotations, and `date` from the earliest `share` of all."""

    kind: str = "folds"
    folds: int = 5
    first: int = 10
    share: float = 0.3

    def __post_init__(self) -> None:
        if self.kind not in ("folds", "first", "date"):
            raise InputError(f"There is no split {self.kind!r}. Choose one of: folds, first, date.")
        if not (isinstance(self.folds, Integral) and 2 <= self.folds <= 100):
            raise InputError(f"--folds must be a whole number from 2 to 100, not {self.folds}.")
        if not (isinstance(self.first, Integral) and 1 <= self.first <= 10**9):
            raise InputError(f"--first must be a whole number such as 10, not {self.first}.")
        if not 0 < self.share < 1:
            raise InputError(f"--share must lie between 0 and 1, such as 0.3, not {self.share}.")


@dataclass(frozen=True)
class Fold:
    """Rows of the evidence's annotations."""

    training: pl.Series
    test: pl.Series


@dataclass(frozen=True)
class Plan:
    folds: tuple[Fold, ...]
    description: str
    notes: tuple[str, ...]


def plan(evidence: Evidence, split: Split) -> Plan:
    """An annotation and its repeats are always on the same side."""
    reviewed, notes = _testable(_reviewed(evidence))
    if split.kind == "folds":
        fold, description = _by_target(reviewed, split.folds)
    else:
        divide = _first_of_each if split.kind == "first" else _earliest
        is_early, description = divide(reviewed, split)
        reviewed = reviewed.with_columns(is_early=is_early)
        fold = pl.when(~pl.col("is_early").any().over("first")).then(0)
        if undated := reviewed["time"].null_count():
            notes.append(f"{undated:,} reviewed annotations have no time, so they come last.")
    reviewed = reviewed.with_columns(fold=fold)
    tested = reviewed.filter("is_testable").drop_nulls("fold")
    if tested.is_empty():
        raise InputError(
            f"Learning from {description} leaves no review to test on. "
            f"Lower --{'first' if split.kind == 'first' else 'share'}, or use --split folds."
        )
    folds = tuple(
        Fold(
            reviewed.filter(pl.col("fold").ne_missing(number))["row"],
            tested.filter(fold=number)["row"],
        )
        for number in tested["fold"].unique().sort()
    )
    if split.kind != "folds":
        description = f"learning from {description}"
    return Plan(folds, description, tuple(notes))


def _reviewed(evidence: Evidence) -> pl.DataFrame:
    """The annotations with reviews of their own, in an arbitrary order that is always the same."""
    picks = evidence.reviews.group_by("row").agg(
        is_doubted=pl.col("pick").eq_missing("doubt").all()
    )
    annotations = evidence.annotations.select("first", "annotator", "target", "time", "right")
    rows = annotations.with_row_index("row").join(picks, on="row", maintain_order="left")
    return rows[np.random.default_rng(0).permutation(len(rows))]


def _testable(reviewed: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    has_verdict = pl.col("right").is_not_null()
    if reviewed.filter(has_verdict)["target"].n_unique() < 2:
        raise InputError(
            "Methods are compared on reviews, of at least two targets. Import some, "
            "or make some with `trustgraph queue` and `trustgraph review`."
        )
    is_fair = has_verdict & ~pl.col("is_doubted")
    doubted = len(reviewed.filter(has_verdict, "is_doubted"))
    if reviewed.filter(is_fair)["target"].n_unique() < 2:
        note = "The reviews were picked for being doubtful, so the figures are those of hard cases."
        return reviewed.with_columns(is_testable=has_verdict), [note]
    note = f"{doubted:,} reviews picked for being doubtful are learned from, but not tested on."
    return reviewed.with_columns(is_testable=is_fair), [note] if doubted else []


def _by_target(reviewed: pl.DataFrame, most: int) -> tuple[pl.Expr, str]:
    """Targets are dealt out like cards, those with a wrong annotation first, to spread them."""
    targets = (
        reviewed.filter("is_testable")
        .group_by("target", maintain_order=True)
        .agg(pl.col("right").all())
        .sort("right", maintain_order=True)["target"]
    )
    count = min(most, len(targets))
    numbers = pl.Series(np.arange(len(targets)) % count)
    fold = pl.col("target").replace_strict(targets, numbers, default=None)
    return fold, f"{count}-fold cross-validation by target"


def _first_of_each(reviewed: pl.DataFrame, split: Split) -> tuple[pl.Expr, str]:
    is_early = (_place().over("annotator") <= split.first) & pl.col("annotator").is_not_null()
    return is_early, f"each annotator's first {split.first} reviewed annotations"


def _earliest(reviewed: pl.DataFrame, split: Split) -> tuple[pl.Expr, str]:
    if reviewed["time"].is_null().all():
        raise InputError("No reviewed annotation has a time to split by. Use --split folds.")
    is_early = _place() <= max(round(split.share * len(reviewed)), 1)
    return is_early, f"the earliest {split.share:.0%} of the reviewed annotations"


def _place() -> pl.Expr:
    return pl.col("time").dt.epoch().fill_null(2**62).rank("ordinal")
