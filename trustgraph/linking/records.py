"""The mentions in a store: its tags and transcripts, and its records' Dublin Core fields."""

import polars as pl

from trustgraph.evidence import Evidence, Statements, dialects
from trustgraph.evidence.model import conform
from trustgraph.linking import fields, properties
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.mentions import MENTIONS
from trustgraph.linking.timed_text import segment_of
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter, iri_name
from trustgraph.rdf.namespaces import DCAT, PROV, QB, RDF, SKOS, TG, VOID

_PROSE = ["commenting", "describing", "supplementing", "transcribing"]
_NOT_RECORDS = (
    *(class_ for class_ in properties.NOT_ENTITIES if class_ not in properties.RECORDS),
    *(*properties.KINDS["person"], *properties.KINDS["organisation"], PROV.Agent, PROV.Person),
    *(QB.DataSet, VOID.Dataset, DCAT.Dataset, SKOS.Concept),
)


def with_targets(evidence: Evidence, minter: Minter) -> pl.DataFrame:
    """The annotations, with the term of what each is `on`, and the `record` that it is about."""
    annotations = evidence.annotations
    artefacts = annotations.select(of_tag="id", artefact="target").unique("of_tag")
    return annotations.join(artefacts, on="of_tag", how="left").with_columns(
        on=pl.coalesce(minter.iri("annotation", "of_tag"), minter.iri("artefact", "target")),
        record=minter.iri("artefact", pl.coalesce("artefact", "target")),
        is_entity=pl.col("tag").eq_missing(pl.col("concept")),
    )


def record_terms(statements: Statements, annotated: pl.Series, dictionary: Dictionary) -> pl.Series:
    """Whatever has a field and is no annotation, person, file, campaign or part of a vocabulary."""
    described = statements.pairs(*fields.PROPERTIES)["s"].unique()
    annotations = statements.pairs(
        *dialects.TARGET, *dialects.BODY, *dialects.TEXT, *dialects.SOURCE
    )
    others = [
        annotations["s"],
        statements.pairs(*dialects.CREATOR).join(annotations, on="s", how="semi")["o"],
        statements.pairs(*properties.CONTACT)["s"],
        statements.pairs(RDF.type).filter(pl.col("o").str.starts_with(f"<{TG.iri}"))["s"],
        statements.instances(*_NOT_RECORDS),
        dictionary.entities.select(terms.iri("iri")).to_series(),
    ]
    plain = described.filter(~described.is_in(pl.concat(others).implode()))
    records = pl.concat([plain, statements.instances(*properties.RECORDS), annotated]).unique()
    return records.filter(records.str.starts_with("<"))


def field_mentions(statements: Statements, records: pl.Series) -> pl.DataFrame:
    """A value that is already an IRI is context for the others."""
    read = (*fields.PROPERTIES, *fields.DATES)
    statements.prefetch(read)
    values = pl.concat(statements.pairs(name).with_columns(p=pl.lit(name)) for name in read)
    mentions = values.filter(pl.col("s").is_in(records.implode())).select(
        id=statements.minter.name("artefact", "s"),
        record="s",
        target="s",
        text=terms.text_of("o"),
        known=terms.iri_of("o"),
        language=terms.language_of("o"),
        field=iri_name("p"),
        is_running=fields.text_type("p") == "text",
    )
    return conform(mentions, MENTIONS)


def tag_mentions(
    annotations: pl.DataFrame,
    evidence: Evidence,
    reputations: pl.DataFrame,
    minter: Minter,
    segment_seconds: float,
) -> pl.DataFrame:
    """From `with_targets`. An annotator's `trust` in `reputations` is their tags' reliability.

    A tag that is an entity is context, and so is a link once it has been accepted.
    """
    is_link = pl.col("motivation").is_in(dialects.LINKING).fill_null(False) & pl.col("is_entity")
    is_prose = pl.col("motivation").is_in(_PROSE).fill_null(False)
    is_tool = pl.col("annotator").is_in(evidence.background.tools.implode())
    is_recognised = is_prose & (is_tool | pl.col("motivation").is_in(_PROSE[2:]))
    is_seen = pl.col("part").str.contains("xywh=", literal=True) | pl.col("media_ms").is_null()
    times = annotations.select(of_tag="id", tag_ms="media_ms").unique("of_tag")
    mentions = (
        annotations.filter(pl.col("right").fill_null(~is_link))
        .filter(is_link | pl.col("of_tag").is_null())
        .join(times, on="of_tag", how="left")
        .join(reputations.select("annotator", reliability="trust"), on="annotator", how="left")
        .select(
            "id",
            "record",
            "field",
            "annotator",
            "reliability",
            segment=segment_of(pl.coalesce("media_ms", "tag_ms"), segment_seconds),
            text=pl.when(~pl.col("is_entity")).then("tag"),
            known=pl.when("is_entity").then("concept"),
            target=pl.when(~pl.col("is_entity")).then(minter.iri("annotation", "id")),
            is_running=is_prose,
            source=pl.when(is_recognised & is_seen)
            .then(pl.lit("ocr"))
            .when(is_recognised)
            .then(pl.lit("speech"))
            .otherwise(pl.lit("user")),
        )
    )
    return conform(mentions, MENTIONS)
