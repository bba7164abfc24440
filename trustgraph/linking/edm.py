"""Enriched EDM: records as they came, their links, and a contextual entity for each link."""

import zipfile
from pathlib import Path
from typing import IO

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, dialects
from trustgraph.linking import fields, properties
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.vocabulary import with_label_texts
from trustgraph.publishing import files
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, as_iri, digest
from trustgraph.rdf.namespaces import DC, DCTERMS, EDM, FOAF, ORE, OWL, RDF, SKOS
from trustgraph.rdf.triples import Triples

_CLASSES = {
    "concept": SKOS.Concept,
    "place": EDM.Place,
    "person": EDM.Agent,
    "organisation": EDM.Agent,
    "period": EDM.TimeSpan,
}
_ORDER = (EDM.ProvidedCHO, EDM.WebResource, EDM.Agent, EDM.Place, EDM.TimeSpan, SKOS.Concept)
"""Of the elements in a record, as EDM's XML schema lists them. The aggregation follows."""
_FILES = (EDM.isShownAt, EDM.isShownBy, EDM.hasView, EDM.object)
_NAMESPACES = (
    *(namespace.iri for namespace in (DC, DCTERMS, EDM, ORE)),
    "http://www.ebu.ch/metadata/ontologies/ebucore/ebucore#",
    "http://purl.org/ontology/mo/",
    "http://rdfs.org/sioc/services#",
)
"""Of EDM and its profiles for sound and IIIF. Other properties may name a cataloguer or a donor."""
_OTHER_PROPERTIES = (RDF.type, OWL.sameAs, FOAF.depiction)
_CONTROL = r"[\x00-\x08\x0b\x0c\x0e-\x1f]"


def exportable(annotations: pl.DataFrame, decisions: pl.DataFrame, accepted: bool) -> pl.DataFrame:
    """The links among `records.with_targets` that are not rejected, or that are `accepted`.

    A review outweighs the last run's decision. A tag's link needs its tag to be accepted.
    """
    verdicts = annotations.join(
        decisions.select("id", "decision"), on="id", how="left"
    ).with_columns(
        verdict=pl.coalesce(
            "right",
            pl.col("decision").replace_strict({"accept": True, "reject": False}, default=None),
        )
    )
    tags = verdicts.filter("verdict")["id"].implode()
    return verdicts.filter(
        "is_entity",
        pl.col("motivation").is_in(dialects.LINKING),
        pl.col("verdict").fill_null(not accepted),
        pl.col("of_tag").is_null() | pl.col("of_tag").is_in(tags),
    )


def enriched(
    records: pl.Series, links: pl.DataFrame, statements: Statements, dictionary: Dictionary
) -> pl.DataFrame:
    """The triples of each `record`."""
    entities = dictionary.entities.select("kind", "label", o=terms.iri("iri"))
    field, kind = as_iri("field"), pl.col("kind")
    # Titles and descriptions hold only text, so what they name is a subject of the record.
    is_kept = field.is_in(fields.PROPERTIES) & (fields.text_type("field") == "key term")
    by_kind = kind.replace_strict(
        {"place": DCTERMS.spatial, "period": DCTERMS.temporal}, default=DC.subject
    )
    claims = (
        links.with_columns(o=as_iri("concept"))
        .filter(pl.col("record").is_in(records.implode()))
        .join(entities, on="o")
        .select("record", s="record", p=pl.when(is_kept).then(field).otherwise(by_kind), o="o")
    )
    own = _own(records, statements)
    typed = own.filter(p=RDF.type).filter(pl.col("o").is_in(properties.RECORDS))
    untyped = records.to_frame("record").join(typed, on="record", how="anti")
    types = untyped.with_columns(s="record", p=pl.lit(RDF.type), o=pl.lit(EDM.ProvidedCHO))
    named = pl.concat([own, claims]).join(entities, on="o").select("record", "kind", s="o").unique()
    context = named.select("record", "s").join(_contextual(named, statements), on="s")
    return pl.concat([own, claims, types, context]).unique()


def _own(records: pl.Series, statements: Statements) -> pl.DataFrame:
    """What is said of each record, its aggregations and their files, in the terms of EDM."""
    selves = records.to_frame("record").with_columns(s="record")
    aggregations = statements.pairs(EDM.aggregatedCHO, ORE.proxyFor).select(record="o", s="s")
    aggregations = aggregations.join(selves, on="record", how="semi")
    shown = aggregations.join(statements.pairs(*_FILES), on="s").select("record", s="o")
    nodes = pl.concat([selves, aggregations, shown]).unique()
    is_edm = pl.col("p").str.contains_any([*_NAMESPACES]) | pl.col("p").is_in(_OTHER_PROPERTIES)
    said = statements.about(nodes["s"]).filter(is_edm)
    # A blank node means nothing outside the store, so its name stands in for it.
    is_blank = pl.col("o").str.starts_with(f"<{statements.minter.blank_nodes}")
    is_blank &= ~pl.col("o").is_in(nodes["s"].implode())
    blanks = Statements(statements.about(said.filter(is_blank)["o"]))
    names = blanks.single(*properties.NAMES, RDF.value).select(o="s", name="o")
    named = said.join(names, on="o").select("s", "p", o="name")
    return nodes.join(triples.concat([said.filter(~is_blank), named]), on="s")


def _contextual(named: pl.DataFrame, statements: Statements) -> Triples:
    """EDM's class for each entity, with one preferred label a language."""
    named = named.select("s", "kind").unique()
    said = with_label_texts(statements.about(named["s"]), statements.about).join(named, on="s")
    texts = said.filter(~terms.is_resource("o"), pl.col("o").str.contains('^"[^"]'))
    preferred = (
        texts.filter(pl.col("p").is_in(properties.PREFERRED))
        .with_columns(language=terms.language_of("o"))
        .sort(pl.col("p") != SKOS.prefLabel, "o")
        .unique(["s", "language"], keep="first")
    )
    is_concept = pl.col("kind") == "concept"
    up = said.filter(
        pl.col("p").is_in(properties.BROADER), is_concept | (pl.col("kind") == "place")
    )
    return triples.concat(
        [
            named.select(
                "s",
                p=pl.lit(RDF.type),
                o=pl.col("kind").replace_strict(_CLASSES, return_dtype=pl.String),
            ),
            preferred.select("s", p=pl.lit(SKOS.prefLabel), o="o"),
            texts.filter(pl.col("p").is_in([SKOS.altLabel, SKOS.note])).drop("kind"),
            up.select(
                "s",
                p=pl.when(is_concept)
                .then(pl.lit(SKOS.broader))
                .otherwise(pl.lit(DCTERMS.isPartOf)),
                o="o",
            ),
        ]
    )


def write(described: pl.DataFrame, path: Path, minter: Minter) -> None:
    """One RDF/XML document, or a zip of one for each record, as aggregators take them."""
    if files.extension(path) not in (".rdf", ".xml", ".zip"):
        raise InputError(f"EDM is RDF/XML: name the file .rdf, .xml or .zip, not {path.name}.")
    # Catalogue software leaves such characters for line breaks, and XML cannot hold them.
    ordered = _ordered(described.with_columns(pl.col("o").str.replace_all(_CONTROL, " ")))

    def write_xml(rows: pl.DataFrame, file: IO[bytes]) -> None:
        content = rows.unique(["s", "p", "o"], maintain_order=True).select("element", "s", "p", "o")
        # The writer sorts within a chunk, so each class is one.
        files.write_rdf(
            content.partition_by("element", include_key=False), file, ox.RdfFormat.RDF_XML, minter
        )

    with files.replacing(path) as file:
        if files.extension(path) != ".zip":
            write_xml(ordered, file)
            return
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for (name,), rows in ordered.group_by(
                digest("record").str.slice(1), maintain_order=True
            ):
                with archive.open(f"{name}.xml", "w") as member:
                    write_xml(rows, member)


def _ordered(described: pl.DataFrame) -> pl.DataFrame:
    """Each subject's EDM class comes first, since that names its element."""
    ranks = {class_: rank for rank, class_ in enumerate((*_ORDER, ORE.Aggregation, ORE.Proxy))}
    rank = pl.when(pl.col("p") == RDF.type).then(pl.col("o").replace_strict(ranks, default=None))
    is_preferred = pl.col("p") == SKOS.prefLabel
    ranked = described.with_columns(rank=rank).with_columns(element=pl.min("rank").over("s"))
    return ranked.sort("element", "s", "rank", ~is_preferred, "p", "o", nulls_last=True)
