"""What a reviewer needs to see of an artefact or a concept: its metadata and its picture."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import polars as pl

from trustgraph.rdf import sparql, terms
from trustgraph.rdf.minting import Minter, iri_name
from trustgraph.rdf.namespaces import DC, DCTERMS, EDM, FOAF, IIIF_2, IIIF_3, RDF, RDFS, SKOS
from trustgraph.store import Reader

_TITLES = (DC.title, DCTERMS.title, SKOS.prefLabel, RDFS.label, FOAF.name)
_PICTURES = (EDM.isShownBy, EDM.object, FOAF.depiction, EDM.hasView)
_PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|avif|svg)([?#]|$)", re.IGNORECASE)
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_BOX = re.compile(rf"xywh=(percent:|pixel:)?({_NUMBER}),({_NUMBER}),({_NUMBER}),({_NUMBER})")
_POLYGON = re.compile(r"""<polygon[^<>]*?points=["']([\d.,\s]+)["']""")


@dataclass(frozen=True)
class Region:
    points: str
    """The corners of a polygon, as SVG writes them."""
    in_percent: bool = False

    @classmethod
    def of(cls, part: str | None) -> "Region | None":
        """From a media fragment or an SVG polygon."""
        if box := _BOX.search(part or ""):
            x, y, width, height = map(float, box.groups()[1:])
            corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
            return cls(" ".join(f"{x:g},{y:g}" for x, y in corners), box[1] == "percent:")
        polygon = _POLYGON.search(part or "")
        return cls(polygon[1]) if polygon else None


@dataclass(frozen=True)
class Resource:
    name: str
    title: str | None
    facts: dict[str, list[str]]
    """Its other texts, by the property in words."""
    picture: str | None = None
    size: tuple[float, float] | None = None
    """What regions in pixels are measured against, where that is not the picture's own size."""


def resource(name: str, reader: Reader, minter: Minter, kind: str = "artefact") -> Resource:
    """An artefact or concept, with what its EDM aggregation and proxies say of it."""
    term = minter.one(kind, name)
    said = reader.select(sparql.load("web/metadata", resource=term))
    is_foreign = terms.language_of("o").fill_null("en") != "en"
    values: dict[str, list[str]] = {}
    facts: dict[str, list[str]] = {}
    rows = said.sort("p", is_foreign, "o").select(
        "p", terms.value_of("o"), terms.is_resource("o").alias("is")
    )
    for property_, value, is_resource in rows.iter_rows():
        values.setdefault(property_, []).append(value)
        if not is_resource:
            facts.setdefault(words(property_), []).append(value)
    title = next((values[name][0] for name in _TITLES if name in values), None)
    facts = {key: rest for key, texts in facts.items() if (rest := _without(texts, title))}
    pictures = [value for name in _PICTURES for value in values.get(name, ())]
    size = None
    if {IIIF_2.Canvas[1:-1], IIIF_3.Canvas[1:-1]} & set(values.get(RDF.type, ())):
        pictures, size = _painted(term, reader)
    if _PICTURE_FILE.search(name):
        pictures.append(name)
    return Resource(name, title, facts, next(filter(is_on_the_web, pictures), None), size)


def _without(texts: list[str], title: str | None) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text != title]


def _painted(canvas: str, reader: Reader) -> tuple[list[str], tuple[float, float] | None]:
    found = reader.select(sparql.load("web/painted", canvas=canvas)).select(
        terms.value_of("picture"), terms.number_of("width"), terms.number_of("height")
    )
    sizes = found.select("width", "height").drop_nulls().rows()
    return found["picture"].sort().to_list(), sizes[0] if sizes else None


def picture_for(annotation: Mapping[str, Any], artefact: Resource) -> str | None:
    """What the annotation's region was drawn on, or else any picture of the artefact."""
    is_drawn_on_target = Region.of(annotation["part"]) is not None
    choices = (annotation["image"], artefact.picture, is_drawn_on_target and artefact.name)
    return next((url for url in choices if url and is_on_the_web(url)), None)


def narrower(concept: str, reader: Reader, minter: Minter) -> list[str]:
    found = reader.select(sparql.load("web/narrower", concept=minter.one("concept", concept)))
    return (
        found.filter(pl.col("narrower").str.starts_with("<"))
        .select(iri_name("narrower"))
        .to_series()
        .to_list()
    )


def is_on_the_web(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def words(name: str) -> str:
    """The last part of an IRI, in words: `skos:altLabel` gives "alt label"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", last_part(name)).lower()


def last_part(name: str) -> str:
    return unquote(re.split(r"[/#]", name.rstrip("/#>"))[-1]) or name
