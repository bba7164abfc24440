"""What is fit to publish: accepted annotations, for a catalogue or for a IIIF viewer."""

from typing import Any

import polars as pl

from trustgraph.evidence import Evidence, Statements, dialects
from trustgraph.publishing.cube import plain_annotations, tag_term
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, as_iri
from trustgraph.rdf.namespaces import DC, DCTERMS, EDM, SKOS
from trustgraph.rdf.triples import Triples

_ABOUT_THE_SUBJECT = ("tagging", *dialects.LINKING)
_W3C_MOTIVATIONS = (
    *_ABOUT_THE_SUBJECT,
    *("bookmarking", "commenting", "describing", "editing", "highlighting", "questioning"),
)
_CLAIM = ["id", "target", "tag"]


def still_accepted(scored: pl.DataFrame, now: Evidence) -> pl.DataFrame:
    """The accepted rows, less those that reviews since the run speak against."""
    current = now.annotations.select(*_CLAIM, rejects_now="rejects", accepts_now="accepts")
    has_lost_ground = (pl.col("rejects_now") > pl.col("rejects")) | (
        pl.col("accepts_now") < pl.col("accepts")
    )
    rows = scored.join(current, on=_CLAIM, maintain_order="left").filter(~has_lost_ground)
    return rows.filter(pl.col("decision") == "accept").select(scored.columns)


def catalogue(rows: pl.DataFrame, statements: Statements) -> Triples:
    """Each annotation, the plain statement that it makes, and the labels of its concept."""
    field = as_iri("field")
    is_metadata = pl.any_horizontal(
        field.str.starts_with(f"<{namespace.iri}") for namespace in (DC, DCTERMS, EDM)
    )
    claims = (
        rows.filter(pl.col("motivation").is_in(_ABOUT_THE_SUBJECT).fill_null(True))
        .select(
            "term",
            s="artefact",
            p=pl.when(is_metadata).then(field).otherwise(pl.lit(DCTERMS.subject)),
            o=tag_term(),
        )
        # Tulip and TULIP are one subject, in its commonest spelling.
        .sort(pl.len().over("o"), "o", descending=True)
        .unique(["s", "p", "term"], keep="first")
        .drop("term")
    )
    labels = statements.pairs(SKOS.prefLabel).join(claims, left_on="s", right_on="o", how="semi")
    parts = [claims, plain_annotations(rows, statements.minter)]
    labels = labels.select("s", p=pl.lit(SKOS.prefLabel), o="o")
    return triples.concat([*parts, labels]).sort(pl.all())


def annotation_page(rows: pl.DataFrame, minter: Minter) -> dict[str, Any]:
    """A W3C annotation page in the shape that IIIF Presentation 3 viewers load."""
    rows = rows.select(
        "tag",
        "part",
        "image",
        "motivation",
        id=terms.iri_of(minter.iri("annotation", "id")),
        artefact=terms.iri_of("artefact"),
        concept=terms.iri_of(tag_term()),
        label="label",
        creator=terms.iri_of(minter.iri("agent", "annotator")),
        created=pl.col("time").dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
    )
    return {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": f"{minter.scores}accepted",
        "type": "AnnotationPage",
        "items": [_item(row) for row in rows.iter_rows(named=True)],
    }


def _item(row: dict[str, Any]) -> dict[str, Any]:
    text = {"type": "TextualBody", "value": row["tag"], "format": "text/plain"}
    concept = {"type": "SpecificResource", "source": row["concept"]}
    region = _region(row["image"] or row["artefact"], row["part"])
    item = {
        "id": row["id"],
        "type": "Annotation",
        "motivation": row["motivation"] if row["motivation"] in _W3C_MOTIVATIONS else "tagging",
        # Viewers show only text, so a concept comes with its label.
        "body": [concept, text | {"value": row["label"]}] if row["concept"] else text,
        "target": [row["artefact"], region] if row["image"] else region,
        "creator": row["creator"],
        "created": row["created"],
    }
    return {name: value for name, value in item.items() if value is not None}


def _region(source: str, part: str | None) -> str | dict[str, Any]:
    if part and part.startswith(("xywh=", "t=")):
        selector = {"type": "FragmentSelector", "conformsTo": "http://www.w3.org/TR/media-frags/"}
    elif part and "<svg" in part:
        selector = {"type": "SvgSelector"}
    else:
        return source
    return {"type": "SpecificResource", "source": source, "selector": selector | {"value": part}}
