"""Scores as two Data Cubes with Hoonoh expertise relationships and the run's provenance."""

import json
from collections.abc import Iterator
from dataclasses import fields
from datetime import UTC, datetime

import polars as pl

from trustgraph import __version__
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, as_iri, digest, segment
from trustgraph.rdf.namespaces import DCTERMS, FOAF, HOONOH, OA, PROV, QB, RDF, SKOS, TG
from trustgraph.rdf.terms import constant
from trustgraph.rdf.triples import Triples, describe
from trustgraph.scoring import peer_records
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import Scores
from trustgraph.store import Settings

CHUNK_OPINIONS = 25_000

_DISPUTED = 0.7

_MEASURES = {
    TG.belief: terms.double("belief"),
    TG.disbelief: terms.double("disbelief"),
    TG.uncertainty: terms.double("uncertainty"),
    TG.baseRate: terms.double("base_rate"),
    TG.trust: terms.double("trust"),
}


def stereotypes_prefix(minter: Minter) -> str:
    return f"{minter.scores}stereotype/"


def header(scores: Scores, settings: Settings, started: datetime) -> Triples:
    """The data sets, their structure and the run: what each chunk needs to be validated."""
    summary, at = scores.summary, settings.minter.scores
    run, software, institution = (f"<{at}{name}>" for name in ("run", "software", "institution"))
    statements = [
        (run, RDF.type, PROV.Activity),
        (run, DCTERMS.identifier, constant(scores.fingerprint)),
        (run, TG.method, constant(summary.options.method)),
        (run, TG.precision, constant(summary.options.precision)),
        (run, TG.parameters, constant(_parameters(summary.options))),
        (run, TG.version, constant(__version__)),
        (run, PROV.startedAtTime, constant(started)),
        (run, PROV.endedAtTime, constant(datetime.now(UTC))),
        (run, PROV.wasAssociatedWith, software),
        (run, TG.annotationCount, constant(summary.evidence.annotations)),
        (run, TG.reviewCount, constant(summary.evidence.reviews)),
        (run, TG.annotatorCount, constant(summary.evidence.annotators)),
        (run, TG.scoredCount, constant(summary.scored)),
        (run, TG.acceptedCount, constant(summary.accepted)),
        (run, TG.rejectedCount, constant(summary.rejected)),
        (software, RDF.type, PROV.SoftwareAgent),
        (software, FOAF.name, constant("trustgraph")),
        (institution, RDF.type, FOAF.Organization),
        (institution, FOAF.name, constant(settings.institution)),
        *peer_records.provenance(summary.peers, settings.minter),
    ]
    for name, structure, title in (
        ("annotations", TG.AnnotationStructure, "Trust in annotations"),
        ("expertise", TG.ExpertiseStructure, "Annotators' expertise"),
    ):
        cube = f"<{at}{name}>"
        statements += [
            (cube, RDF.type, QB.DataSet),
            (cube, QB.structure, structure),
            (cube, DCTERMS.title, constant(title)),
            (cube, PROV.wasGeneratedBy, run),
            (cube, PROV.wasAttributedTo, institution),
        ]
        if settings.licence:
            statements.append((cube, DCTERMS.license, f"<{settings.licence}>"))
    return triples.concat([triples.bundled("cubes.ttl"), triples.of(statements)])


def chunks(scores: Scores, minter: Minter) -> Iterator[Triples]:
    """Everything but the header. Each chunk holds whole observations."""
    # Ties are not left in the evidence's order, which gives away how annotators' names sort.
    ranked = scores.annotations.sort(-pl.col("trust").round(9), "target", "tag", "id")
    annotations = with_artefacts(ranked, minter).with_row_index("rank", offset=1)
    for rows in annotations.iter_slices(CHUNK_OPINIONS):
        derived = plain_annotations(rows.drop_nulls("parent"), minter)
        yield triples.concat([_annotation_opinions(rows, minter), derived])
    for rows in scores.expertise.iter_slices(CHUNK_OPINIONS):
        yield _expertise(rows, minter)
    if len(scores.members):
        yield _stereotypes(scores.members, minter)


def with_artefacts(annotations: pl.DataFrame, minter: Minter) -> pl.DataFrame:
    """Add the term `artefact`: the target or, for the link of a tag, the tag's target."""
    tags = annotations.filter(pl.col("id").is_in(pl.col("of_tag").drop_nulls().implode()))
    of_tag = pl.col("of_tag").replace(tags["id"], tags["target"])
    return annotations.with_columns(artefact=minter.iri("artefact", pl.coalesce(of_tag, "target")))


def tag_term() -> pl.Expr:
    """A tag as it was given: a resource or a text."""
    resource = as_iri(pl.when(pl.col("tag") == pl.col("concept")).then("tag"))
    return pl.coalesce(resource, terms.literal("tag"))


def plain_annotations(rows: pl.DataFrame, minter: Minter) -> Triples:
    """Rows with an `artefact` as single-body annotations in the 2017 vocabulary."""
    is_resource = terms.is_resource("body")
    return describe(
        rows.with_columns(body=tag_term()),
        minter.iri("annotation", "id"),
        {
            RDF.type: OA.Annotation,
            OA.hasTarget: pl.col("artefact"),
            OA.hasBody: pl.when(is_resource).then("body"),
            OA.bodyValue: pl.when(~is_resource).then("body"),
            DCTERMS.creator: minter.iri("agent", "annotator"),
            DCTERMS.created: terms.date_time("time"),
            PROV.wasDerivedFrom: minter.iri("annotation", "parent"),
        },
    )


def _parameters(options: Options) -> str:
    chosen = {
        field.name: getattr(options, field.name)
        for field in fields(options)
        if getattr(options, field.name) != field.default and not field.metadata.get("private")
    }
    return json.dumps(chosen)


def _annotation_opinions(rows: pl.DataFrame, minter: Minter) -> Triples:
    is_short = pl.col("id").str.contains(r"^[A-Za-z0-9~][A-Za-z0-9._~-]{0,40}$")
    name = pl.coalesce(digest(pl.when(~is_short).then("id")), "id")
    conflict = 2 * pl.min_horizontal("belief", "disbelief")
    is_disputed = (pl.col("accepts") * pl.col("rejects") > 0) | (conflict >= _DISPUTED)
    return describe(
        rows,
        terms.iri(f"{minter.scores}annotations/" + name),
        {
            RDF.type: QB.Observation,
            QB.dataSet: f"<{minter.scores}annotations>",
            TG.annotation: minter.iri("annotation", "id"),
            **_MEASURES,
            **peer_records.shares(rows),
            TG.decision: terms.literal("decision"),
            TG.artefact: pl.col("artefact"),
            TG.tag: tag_term(),
            TG.annotator: minter.iri("agent", "annotator"),
            TG.rank: terms.integer("rank"),
            TG.conflict: terms.double(pl.when(is_disputed).then(conflict)),
        },
    )


def _expertise(rows: pl.DataFrame, minter: Minter) -> Triples:
    is_concept = pl.col("is_concept")
    rows = rows.with_columns(
        topic=pl.coalesce(
            as_iri(pl.when(is_concept).then("topic")),
            terms.iri(f"{minter.scores}topic/" + segment("topic")),
            pl.lit(TG.Overall),
        ),
        agent=minter.iri("agent", "annotator"),
    ).with_columns(name=digest(pl.col("agent") + pl.col("topic")))
    relationship = terms.iri(f"{minter.scores}relationship/" + pl.col("name"))
    topics = rows.drop_nulls("is_concept").unique("topic")
    relationships: triples.Properties = {
        RDF.type: HOONOH.ExpertiseRelationship,
        HOONOH["from"]: pl.col("agent"),
        HOONOH.toTopic: pl.col("topic"),
        HOONOH.value: terms.double("trust"),
    }
    opinions: triples.Properties = {
        RDF.type: QB.Observation,
        QB.dataSet: f"<{minter.scores}expertise>",
        TG.expertise: relationship,
        **_MEASURES,
        **peer_records.shares(rows),
    }
    own_label = pl.when(~is_concept).then(terms.literal("label"))
    return triples.concat(
        [
            describe(rows, relationship, relationships),
            describe(rows, terms.iri(f"{minter.scores}expertise/" + pl.col("name")), opinions),
            describe(topics, pl.col("topic"), {RDF.type: SKOS.Concept, SKOS.prefLabel: own_label}),
            describe(topics, pl.col("topic"), {RDF.type: HOONOH.Topic}),
        ]
    )


def _stereotypes(members: pl.DataFrame, minter: Minter) -> Triples:
    is_group = pl.col("annotator").is_not_null()
    properties = {
        RDF.type: pl.when(is_group).then(pl.lit(FOAF.Group)).otherwise(pl.lit(PROV.Bundle)),
        DCTERMS.title: terms.literal("label"),
        FOAF.member: minter.iri("agent", "annotator"),
        DCTERMS.hasPart: minter.iri("annotation", "annotation"),
    }
    stereotype = terms.iri(stereotypes_prefix(minter) + segment("label"))
    return describe(members, stereotype, properties).unique()
