"""Lists and totals from a run's frames. Nothing here asks the store."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import fold
from trustgraph.logic import Opinion
from trustgraph.scoring.scores import SCORE_TABLE, Scores

PAGE_ROWS = 50
DECISIONS = ("accept", "review", "reject")
ORDERS = {
    "least-trusted": pl.col("trust"),
    "most-trusted": -pl.col("trust"),
    "most-uncertain": -pl.col("uncertainty"),
    "newest": -pl.col("time").dt.epoch(),
}

_BINS = 25
_LONGEST_SEARCH = 500
_SHOWN = (*SCORE_TABLE, "label", "concept", "part", "image", "time", "accepts", "rejects")


@dataclass(frozen=True)
class Filters:
    text: str = ""
    """Part of a tag, artefact, annotator or id, in any case."""
    decision: str = ""
    reviewed: bool | None = None
    annotator: str | None = None
    target: str | None = None
    topic: str | None = None
    """A term, or a concept with all that is narrower."""
    order: str = "least-trusted"
    page: int = 1

    def __post_init__(self) -> None:
        if len(self.text) > _LONGEST_SEARCH:
            raise InputError(f"Search for at most {_LONGEST_SEARCH} characters.")
        for what, value, known in (
            ("decision", self.decision or DECISIONS[0], DECISIONS),
            ("order", self.order, ORDERS),
        ):
            if value not in known:
                raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(known)}.")


@dataclass(frozen=True)
class Page:
    rows: pl.DataFrame
    total: int
    number: int

    @property
    def last(self) -> int:
        return max(-(-self.total // PAGE_ROWS), 1)


@dataclass(frozen=True)
class Found:
    """A page of annotations, and totals over all that match."""

    page: Page
    decisions: dict[str, int]
    right: int
    wrong: int
    """How many their reviews call right and wrong. Repeats count once."""

    @property
    def record(self) -> Opinion:
        return Opinion.from_evidence(self.right, self.wrong)


def row(scores: Scores, id_: str) -> dict[str, Any]:
    index = scores.annotations["id"].index_of(id_)
    if index is None:
        raise NotFoundError(f"The last run scored no annotation {id_!r}.")
    return scores.annotations.row(index, named=True)


def search(scores: Scores, filters: Filters, narrower: Collection[str] = ()) -> Found:
    judged = pl.col("right").filter(~pl.col("repeat"))
    matches = (
        scores.annotations.lazy()
        .with_row_index("row")
        .filter(_conditions(filters, narrower))
        .select("row", "decision", "right", "repeat", key=ORDERS[filters.order])
        .collect()
    )
    totals = matches.select(
        **{name: (pl.col("decision") == name).sum() for name in DECISIONS},
        right=judged.sum(),
        wrong=(~judged).sum(),
    ).row(0, named=True)
    page = _page(matches.select("row", "key"), "key", "row", number=filters.page)
    rows = scores.annotations.select(_SHOWN)[page.rows["row"]]
    decisions = {name: totals[name] for name in DECISIONS}
    return Found(Page(rows, page.total, page.number), decisions, totals["right"], totals["wrong"])


def _conditions(filters: Filters, narrower: Collection[str]) -> list[pl.Expr]:
    conditions = [pl.lit(True)]
    named = {
        "decision": filters.decision or None,
        "annotator": filters.annotator,
        "target": filters.target,
    }
    conditions += [pl.col(name) == value for name, value in named.items() if value is not None]
    if filters.topic is not None:
        topics = [filters.topic, *narrower]
        conditions.append(pl.coalesce("concept", "term").is_in(topics))
    if filters.reviewed is not None:
        conditions.append((pl.col("accepts") + pl.col("rejects") > 0) == filters.reviewed)
    if filters.text.strip():
        conditions.append(_mentions(filters.text, "label", "tag", "target", "annotator", "id"))
    return conditions


def _mentions(text: str, *columns: str) -> pl.Expr:
    pattern = "(?i)" + pl.escape_regex(pl.select(fold(pl.lit(text))).item())
    return pl.any_horizontal(pl.col(columns).str.contains(pattern))


def _page(rows: pl.DataFrame, *by: str | pl.Expr, number: int) -> Page:
    """The nearest page that there is."""
    number = min(max(number, 1), Page(rows, len(rows), 1).last)
    first = rows.bottom_k(number * PAGE_ROWS, by=by).sort(by, nulls_last=True)
    return Page(first.slice((number - 1) * PAGE_ROWS), len(rows), number)


def histogram(scores: Scores) -> list[dict[str, int]]:
    """The count of each decision in equal steps of trust."""
    trust, decision = scores.annotations["trust"], scores.annotations["decision"]
    steps = (trust * _BINS).cast(pl.Int32).clip(0, _BINS - 1)
    counts = {
        name: np.bincount(steps.filter(decision == name), minlength=_BINS) for name in DECISIONS
    }
    return pl.DataFrame(counts).to_dicts()


def annotators(scores: Scores, text: str = "", page: int = 1, least_first: bool = False) -> Page:
    """Reputations, each with the number of `annotations`."""
    people = scores.expertise.filter(pl.col("topic").is_null(), _mentions(text, "annotator"))
    counts = scores.annotations["annotator"].value_counts(name="annotations")
    order = pl.col("trust") * (1 if least_first else -1)
    return _page(people.join(counts, on="annotator"), order, "annotator", number=page)


def topics(scores: Scores, text: str = "", page: int = 1) -> Page:
    """Each topic's reviewed tags and number of `annotators`, most reviewed first."""
    rows = (
        scores.expertise.drop_nulls("topic")
        .group_by("topic", label=pl.coalesce("label", "topic"))
        .agg(pl.col("positive", "negative").sum(), annotators=pl.len())
        .filter(_mentions(text, "label", "topic"))
    )
    return _page(rows, -(pl.col("positive") + pl.col("negative")), "topic", number=page)


def topic(scores: Scores, name: str, found: Found) -> dict[str, Any]:
    """Its label, and those with a record on it, most trusted first."""
    experts = scores.expertise.filter(pl.col("topic") == name)
    if experts.is_empty() and not found.page.total:
        raise NotFoundError(f"No annotation is about {name!r}.")
    labels = pl.concat([experts["label"], found.page.rows.filter(concept=name)["label"]])
    return {
        "label": labels.first(ignore_nulls=True) or name,
        "experts": _page(experts, -pl.col("trust"), "annotator", number=1),
    }
