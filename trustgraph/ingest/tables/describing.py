"""Tables as triples."""

from dataclasses import replace

import polars as pl

from trustgraph.ingest import schemes
from trustgraph.ingest.tables.rows import REVIEW_KEY, Rows, content_of
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, as_iri, digest, segment
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA, PROV, RDF, TG
from trustgraph.rdf.triples import Triples


def with_terms(rows: Rows, minter: Minter) -> Rows:
    """Add the term `s` of each annotation and review, and what each review is of, `whole`."""
    reviews = rows.reviews.with_columns(
        s=terms.iri(f"{minter.base}annotation/" + digest(content_of(*REVIEW_KEY))),
        whole=minter.iri("annotation", "annotation"),
    )
    annotations = rows.annotations.with_columns(s=minter.iri("annotation", "id"))
    return replace(rows, annotations=annotations, reviews=reviews)


def describe_rows(rows: Rows, minter: Minter) -> Triples:
    """From rows `with_terms`: annotations, activities, reviews, their scheme, and the people."""
    people = pl.concat([rows.annotations["annotator"], rows.reviews["reviewer"]]).unique()
    return triples.concat(
        [
            _annotations(rows.annotations, minter),
            _activities(rows.annotations, minter),
            _reviews(rows.reviews, minter),
            triples.describe(
                people.to_frame("name"), minter.iri("agent", "name"), {RDF.type: FOAF.Person}
            ),
            schemes.describe(rows.scheme) if rows.scheme else triples.of(),
        ]
    )


def _annotations(annotations: pl.DataFrame, minter: Minter) -> Triples:
    annotations = annotations.with_columns(concept=as_iri("tag"))
    return triples.describe(
        annotations,
        pl.col("s"),
        {
            RDF.type: OA.Annotation,
            OA.hasTarget: minter.iri("artefact", "target"),
            OA.hasBody: pl.col("concept"),
            OA.bodyValue: pl.when(pl.col("concept").is_null()).then(terms.literal("tag")),
            OA.motivatedBy: OA.tagging,
            DCTERMS.creator: minter.iri("agent", "annotator"),
            DCTERMS.created: terms.date_time("time"),
            TG.field: minter.iri("field", "field"),
            TG.confidence: terms.double("confidence"),
        },
    )


def _activities(annotations: pl.DataFrame, minter: Minter) -> Triples:
    known = pl.col("start", "end", "typing_ms", "media_ms", "sitting").is_not_null()
    made = annotations.filter(pl.any_horizontal(known)).with_columns(
        activity=terms.iri(f"{minter.base}activity/" + segment("id"))
    )
    generated: triples.Properties = {RDF.type: PROV.Entity, PROV.wasGeneratedBy: pl.col("activity")}
    activity: triples.Properties = {
        RDF.type: PROV.Activity,
        PROV.wasAssociatedWith: minter.iri("agent", "annotator"),
        PROV.startedAtTime: terms.date_time("start"),
        PROV.endedAtTime: terms.date_time("end"),
        TG.typingTime: terms.double("typing_ms"),
        TG.mediaTime: terms.double("media_ms"),
        TG.sitting: minter.iri("sitting", "sitting"),
    }
    sittings = made.select(pl.col("sitting").unique())
    return triples.concat(
        [
            triples.describe(made, pl.col("s"), generated),
            triples.describe(made, pl.col("activity"), activity),
            triples.describe(sittings, minter.iri("sitting", "sitting"), {RDF.type: PROV.Activity}),
        ]
    )


def _reviews(reviews: pl.DataFrame, minter: Minter) -> Triples:
    return triples.describe(
        reviews,
        pl.col("s"),
        {
            RDF.type: OA.Annotation,
            OA.hasTarget: pl.col("whole"),
            OA.hasBody: pl.col("concept"),
            OA.motivatedBy: OA.assessing,
            DCTERMS.creator: minter.iri("agent", "reviewer"),
            DCTERMS.created: terms.date_time("time"),
            TG.pickedFor: terms.literal("pick"),
        },
    )
