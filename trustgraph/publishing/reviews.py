"""A curator's verdicts: writing them, and seeing those that the last run has not read yet."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, fold, verdicts
from trustgraph.evidence.model import REVIEWS, conform
from trustgraph.rdf import sparql, terms, triples
from trustgraph.rdf.minting import Minter, digest
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA, RDF, TG
from trustgraph.rdf.triples import Triples
from trustgraph.scoring.scores import Scores
from trustgraph.store import Batch, Reader

RETRACT = "retract"

GIVEN = pl.Schema(
    {
        **dict.fromkeys(("annotation", "verdict", "reviewer", "pick", "decision"), pl.String()),
        "time": terms.TIME,
    }
)
"""The fields of `Review`, with the `pick` and `decision` that the annotation had at the time."""

_QUEUE_COLUMNS = ("id", "annotator", "target", "tag", "pick", "trust", "uncertainty")
_LOOK_AHEAD = 20
_MOST_AT_ONCE = 1000


@dataclass(frozen=True)
class Review:
    annotation: str
    verdict: str
    """As a verdict scheme spells it, or `retract` to take back one's earlier verdict."""
    reviewer: str | None = None
    time: datetime = field(default_factory=lambda: datetime.now(UTC))


def batch(reviews: pl.DataFrame, statements: Statements) -> Batch:
    """Rows of `GIVEN` as triples, with the verdicts that they use."""
    minter = statements.minter
    concepts = {text: _concept(text, statements) for text in reviews["verdict"].unique()}
    content = pl.col("annotation", "verdict", "reviewer", "time").cast(pl.String).fill_null("")
    rows = reviews.with_columns(
        id=digest(pl.concat_str(content, separator="\n")),
        concept=pl.col("verdict").replace_strict(concepts),
    )
    said: triples.Properties = {
        RDF.type: OA.Annotation,
        OA.motivatedBy: OA.assessing,
        OA.hasTarget: minter.iri("annotation", "annotation"),
        OA.hasBody: pl.col("concept"),
        DCTERMS.creator: minter.iri("agent", "reviewer"),
        DCTERMS.created: terms.date_time("time"),
        TG.pickedFor: terms.literal("pick"),
        TG.priorDecision: terms.literal("decision"),
    }
    data = [
        triples.describe(rows, minter.iri("annotation", "id"), said),
        triples.describe(rows, minter.iri("agent", "reviewer"), {RDF.type: FOAF.Person}),
        definitions(concepts.values()),
    ]
    return Batch(rows["id"][0].removeprefix("~"), "review", "review", triples.concat(data))


def _concept(verdict: str, statements: Statements) -> str:
    spelling = pl.select(fold(pl.lit(verdict))).item()
    if spelling == RETRACT:
        return TG.Retracted
    schemes = verdicts.bundled_schemes()
    if not any(spelling in scheme.verdicts for scheme in schemes):
        schemes = verdicts.read_schemes(statements)
    meanings = [scheme.verdicts[spelling] for scheme in schemes if spelling in scheme.verdicts]
    if len({meaning.value for meaning in meanings}) != 1:
        cause = "means different things in different schemes" if meanings else "is not known"
        raise InputError(f"The verdict {verdict!r} {cause}. Use accept, reject, unsure or retract.")
    return min(meanings, key=lambda meaning: meaning.label != spelling).concept


def definitions(concepts: Iterable[str]) -> Triples:
    """What the ontologies say of these verdicts."""
    bundled = triples.concat(map(triples.bundled, ("verdicts.ttl", "trustgraph.ttl")))
    return bundled.filter(pl.col("s").is_in(list(concepts)))


def since_run(ids: pl.Series, scores: Scores, reader: Reader, minter: Minter) -> pl.DataFrame:
    """Each reviewer's latest verdict on these annotations, where the run has not counted it."""
    iris = ids.to_frame("id").select(minter.iri("annotation", "id")).to_series()
    found = reader.select(sparql.load("scores/reviews-of", annotations=" ".join(iris)))
    if found.is_empty():
        return REVIEWS.to_frame()
    found = found.select(
        id=minter.name("annotation", "review"),
        annotation=minter.name("annotation", "annotation"),
        reviewer=minter.name("agent", "reviewer"),
        time=terms.time_of("time"),
        verdict=terms.text_of("verdict"),
        value=pl.col("counts").replace_strict(verdicts.VALUES, default=0),
    )
    counted = scores.reviews.filter(pl.col("annotation").is_in(found["annotation"].implode()))
    return (
        conform(found, REVIEWS)
        .drop_nulls("time")
        .sort("time")
        .unique(["annotation", "reviewer"], keep="last", maintain_order=True)
        .join(counted, on="id", how="anti", maintain_order="left")
    )


def queue(
    scores: Scores,
    reader: Reader,
    minter: Minter,
    limit: int,
    reviewer: str | None = None,
    without: Collection[str] = (),
) -> pl.DataFrame:
    """The head of the run's queue, less `without` and what has been reviewed since.

    A reviewer is not given their own annotations, nor those that they have judged before.
    """
    passed = pl.Series(list(without), dtype=pl.String)
    is_wanted = pl.lit(True)
    if reviewer is not None:
        passed = pl.concat([passed, scores.reviews.filter(reviewer=reviewer)["annotation"]])
        is_wanted = pl.col("annotator").ne_missing(reviewer)
    annotations = scores.annotations.select(_QUEUE_COLUMNS)
    waiting, start, size = [annotations.clear()], 0, limit + len(without) + _LOOK_AHEAD
    while sum(map(len, waiting)) < limit and start < len(scores.queue_order):
        block = annotations[scores.queue_order[start : start + size]]
        block = block.filter(is_wanted, ~pl.col("id").is_in(passed.implode()))
        start, size = start + size, min(2 * size, _MOST_AT_ONCE)
        done = (
            since_run(block["id"], scores, reader, minter)
            .join(block.select("annotator", annotation="id"), on="annotation")
            .filter(pl.col("verdict").ne_missing(RETRACT))
            .filter((pl.col("reviewer") != pl.col("annotator")).fill_null(True))
        )
        waiting.append(block.filter(~pl.col("id").is_in(done["annotation"].implode())))
    return pl.concat(waiting).head(limit)
