"""An opinion on the system itself, from reviews of its decisions (Ceolin et al., strategy 5)."""

from dataclasses import dataclass, replace

import polars as pl

from trustgraph.logic import Opinion
from trustgraph.scoring.scores import Scores

WINDOW = 50
"""Only the latest checks count, so that a long good record cannot hide a slip."""

_CONFIDENCE = 0.9
_MOST_SOURCES = 5
_ASKED_PER_SOURCE = 5
_TABLE = pl.Schema(
    {
        "decision": pl.String(),
        **dict.fromkeys(("held", "failed"), pl.Int64()),
        **dict.fromkeys(("belief", "disbelief", "uncertainty", "trust"), pl.Float64()),
        "slipped": pl.Boolean(),
        "at_fault": pl.String(),
    }
)


@dataclass(frozen=True)
class Check:
    """How the latest automatic decisions of one kind fared when they were reviewed."""

    decision: str
    held: int
    failed: int
    opinion: Opinion
    """That such a decision is right. Its base rate is the precision that was asked for."""
    has_slipped: bool
    """Whether we are 90% sure that the precision is lower than was asked for."""
    at_fault: tuple[tuple[str, str], ...]
    """After a slip, the `annotator`s and `term`s with the most failures, as kind and name."""

    @property
    def blame(self) -> str:
        return ", ".join(f"{kind} {name}" for kind, name in self.at_fault)

    @property
    def note(self) -> str:
        told = f"Self-check: {self.held} of the last {self.held + self.failed} automatic "
        told += f"{self.decision}s that were reviewed held."
        if not self.has_slipped:
            return told
        return f"{told} Precision has slipped, so the queue asks first about: {self.blame}."


def check(annotations: pl.DataFrame, reviews: pl.DataFrame, precision: float) -> list[Check]:
    """A check for each of `accept` and `reject` that has been put to a review.

    Only an annotation's first review tests the system; later ones test that review.
    """
    if reviews["prior_decision"].is_null().all():
        return []
    earliest = reviews.filter(pl.col("value") != 0).sort("time", "row").unique("row", keep="first")
    earliest = earliest.sort("time", "row").select("row", "prior_decision")
    tested = earliest.hstack(annotations.select("annotator", "term", "right")[earliest["row"]])
    checks = []
    for decision, outcome in (("accept", True), ("reject", False)):
        latest = tested.drop_nulls("right").filter(prior_decision=decision).tail(WINDOW)
        if len(latest):
            latest = latest.with_columns(held=pl.col("right") == outcome)
            checks.append(_check(decision, latest, precision))
    return checks


def table(checks: list[Check]) -> pl.DataFrame:
    rows = [
        (
            *(each.decision, each.held, each.failed),
            *(*each.opinion.parts[:3], each.opinion.expectation),
            *(each.has_slipped, each.blame or None),
        )
        for each in checks
    ]
    return pl.DataFrame(rows, _TABLE, orient="row")


def applied(scores: Scores) -> Scores:
    """The scores with the checks as notes and, after a slip, a queue that looks into it."""
    checks = check(scores.annotations, scores.reviews, scores.summary.options.precision)
    if not checks:
        return scores
    summary = replace(scores.summary, notes=(*scores.summary.notes, *(c.note for c in checks)))
    return replace(scores, summary=summary, annotations=_requeued(scores.annotations, checks))


def _check(decision: str, latest: pl.DataFrame, precision: float) -> Check:
    held = int(latest["held"].sum())
    opinion = Opinion.from_evidence(held, len(latest) - held, precision)
    has_slipped = bool(opinion.credible_interval(2 * _CONFIDENCE - 1)[1] < precision)
    at_fault = _at_fault(latest, precision) if has_slipped else ()
    return Check(decision, held, len(latest) - held, opinion, has_slipped, at_fault)


def _at_fault(latest: pl.DataFrame, precision: float) -> tuple[tuple[str, str], ...]:
    """Sources with more failures than the precision allows. Single failures count only if no
    source has several."""
    excess = pl.col("failed") - (1 - precision) * pl.col("count")
    sources = (
        latest.unpivot(["annotator", "term"], index="held", variable_name="kind", value_name="name")
        .drop_nulls("name")
        .group_by("kind", "name")
        .agg(failed=(~pl.col("held")).sum(), count=pl.len())
        .filter(excess > 0)
        .filter(pl.col("failed") >= pl.col("failed").max().clip(upper_bound=2))
        .sort(-excess, "kind", "name")
    )
    return tuple(sources.head(_MOST_SOURCES).select("kind", "name").iter_rows())


def _requeued(annotations: pl.DataFrame, checks: list[Check]) -> pl.DataFrame:
    """A few unreviewed annotations of each source at fault take every other place at the head.

    They are no random sample, so they are doubts, and the audit picks stay as they were.
    """
    rows = annotations.with_row_index("row")
    waiting = rows.filter(
        pl.col("accepts") + pl.col("rejects") == 0,
        ~pl.col("repeat"),
        pl.col("pick").ne_missing("audit"),
    )
    asked = [
        waiting.filter(pl.col(kind) == name)
        .sort(pl.col("decision") != each.decision, "place", "row", nulls_last=True)
        .head(_ASKED_PER_SOURCE)
        .select("row", turn=pl.int_range(pl.len()))
        for each in checks
        for kind, name in each.at_fault
    ]
    if not asked:
        return annotations
    order = pl.concat(asked).sort("turn", maintain_order=True)["row"].unique(maintain_order=True)
    slot = pl.col("row").replace_strict(
        order, range(len(order)), default=None, return_dtype=pl.Float64
    )
    place = pl.coalesce(slot - 0.5, pl.when(slot.is_null()).then("place").rank("ordinal") - 1)
    return rows.with_columns(
        place=place.rank("ordinal") - 1,
        pick=pl.when(slot.is_null()).then("pick").otherwise(pl.lit("doubt")),
    ).drop("row")
