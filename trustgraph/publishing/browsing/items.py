"""An annotation with all that is needed to judge it."""

from itertools import chain
from typing import Any

import polars as pl

from trustgraph.evidence import dialects
from trustgraph.publishing.browsing.artefacts import Region, is_on_the_web, picture_for, resource
from trustgraph.rdf import sparql, terms
from trustgraph.rdf.minting import Minter
from trustgraph.scoring.scores import Scores
from trustgraph.store import Reader

Row = dict[str, Any]


def is_link(annotation: Row) -> bool:
    return annotation["motivation"] in dialects.LINKING


def item(annotation: Row, link: Row | None, scores: Scores, reader: Reader, minter: Minter) -> Row:
    """`link` is what the linker recorded, if the annotation is one of its links."""
    shown = annotation
    if annotation["of_tag"]:  # the link of a tag is about that tag's artefact
        index = scores.annotations["id"].index_of(annotation["of_tag"])
        shown = annotation if index is None else scores.annotations.row(index, named=True)
    artefact = resource(shown["target"], reader, minter)
    concept, wording, region = None, annotation["tag"], Region.of(shown["part"])
    passage = None
    if link is None and annotation["part"] and not region:
        texts = [artefact.title or "", *chain.from_iterable(artefact.facts.values())]
        passage = _quoted(annotation["id"], texts, reader, minter)
    if annotation["tag"] == annotation["concept"]:
        concept = resource(annotation["concept"], reader, minter)
        # Accurator keeps the label that the annotator chose on the annotation.
        wording = concept.title or resource(annotation["id"], reader, minter, "annotation").title
        if passage and is_link(annotation):
            entity = {"entity": concept.name, "label": wording, "field": annotation["field"]}
            link = passage | entity
    return {
        "annotation": annotation,
        "wording": wording or annotation["label"],
        "artefact": artefact,
        "picture": picture_for(shown, artefact) or _drawn_on(shown["target"], scores),
        "region": region,
        "passage": passage,
        "concept": concept,
        "link": link,
    }


def _drawn_on(target: str, scores: Scores) -> str | None:
    """A picture on which somebody else marked a region of the artefact."""
    images = scores.annotations["image"]
    if not images.count():
        return None
    theirs = images.filter(scores.annotations["target"] == target).drop_nulls().unique().sort()
    return next(filter(is_on_the_web, theirs), None)


def _quoted(id_: str, texts: list[str], reader: Reader, minter: Minter) -> Row | None:
    """The `text` whose part is meant from `start` to `end`: one of `texts`, if it fits."""
    found = reader.select(sparql.load("web/quote", annotation=minter.one("annotation", id_)))
    if found.is_empty():
        return None
    words = (terms.text_of(name).fill_null("").alias(name) for name in found.columns)
    exact, prefix, suffix = found.select(words).sort(pl.all()).row(0)
    quote = prefix + exact + suffix
    text = max((quote, *(text for text in texts if quote in text)), key=len)
    start = text.index(quote) + len(prefix)
    return {"text": text, "start": start, "end": start + len(exact)}
