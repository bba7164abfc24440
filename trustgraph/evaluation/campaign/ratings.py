"""Ratings in the store. Each is one review, of every annotation that made the enrichment."""

from datetime import UTC, datetime

import polars as pl

from trustgraph.evaluation.campaign.criteria import CRITERIA
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import verdicts
from trustgraph.publishing import reviews
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import digest
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA, RDF, RDFS, TG

ANSWERS = (*(criterion.name for criterion in CRITERIA), "comment")
COLUMNS = ("enrichment", "rater", *ANSWERS)


def _concepts() -> dict[str, str]:
    scheme = verdicts.choose_scheme("ciu", verdicts.bundled_schemes())
    return {code: scheme.verdicts[code.lower()].concept for code in "CIU"}


def read_ratings(ledger: Ledger) -> pl.DataFrame:
    """`COLUMNS` and the `review`, for each rater's latest rating of each enrichment."""
    codes = {concept: code for code, concept in _concepts().items()}
    return (
        ledger.select("ratings")
        .sort(terms.time_of("time"), "review")
        .select(
            terms.text_of("enrichment").alias("enrichment"),
            ledger.minter.name("agent", "rater").alias("rater"),
            pl.col("correctness").replace_strict(codes, default=None),
            *(terms.text_of(name).alias(name) for name in ANSWERS[1:]),
            "review",
        )
        .unique(["enrichment", "rater"], keep="last")
        .drop_nulls("correctness")
        .sort("enrichment", "rater")
    )


def record(ledger: Ledger, rows: pl.DataFrame) -> int:
    """Store valid `COLUMNS` with their lists of `annotations`; return how many were news.

    A row with no correctness takes the rater's rating back.
    """
    minter = ledger.minter
    with ledger.store.locked():
        rows = rows.join(read_ratings(ledger), on=COLUMNS, how="anti", nulls_equal=True)
        if rows.is_empty():
            return 0
        now = terms.constant(datetime.now(UTC))
        content = pl.format("{} {} {}", pl.lit(ledger.term + now), "enrichment", "rater")
        rows = rows.with_columns(s=minter.iri("annotation", digest(content)))
        review: triples.Properties = {
            RDF.type: OA.Annotation,
            OA.motivatedBy: OA.assessing,
            OA.hasBody: pl.col("correctness").replace_strict(_concepts(), default=TG.Retracted),
            DCTERMS.creator: minter.iri("agent", "rater"),
            DCTERMS.created: now,
            # Strata are drawn at different rates, so this is no audit of the whole store.
            TG.pickedFor: terms.constant("doubt"),
            TG.campaign: ledger.term,
            TG.enrichment: terms.literal("enrichment"),
            TG.nameMatch: terms.literal("name_match"),
            TG.conceptMatch: terms.literal("concept_match"),
            RDFS.comment: terms.literal("comment"),
        }
        targets = {OA.hasTarget: pl.col("annotations")}
        data = [
            triples.describe(rows, pl.col("s"), review),
            triples.describe(rows.explode("annotations"), pl.col("s"), targets),
            ledger.agents(rows["rater"], FOAF.Person),
            reviews.definitions([*_concepts().values(), TG.Retracted]),
        ]
        ledger.write("ratings", "ratings", triples.concat(data))
    return len(rows)


def retract(ledger: Ledger, enrichment: str, rater: str) -> None:
    with ledger.store.locked():
        standing = read_ratings(ledger).filter(enrichment=enrichment, rater=rater)
        if len(standing):
            targets = ledger.about(standing["review"]).pairs(OA.hasTarget)["o"]
            blank = {name: pl.lit(None, pl.String) for name in ANSWERS}
            record(ledger, standing.with_columns(**blank, annotations=targets.implode()))
