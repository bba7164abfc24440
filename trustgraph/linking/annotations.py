"""Links as annotations by a software agent, to be scored and reviewed like anyone's."""

import hashlib
from datetime import UTC, datetime

import polars as pl

from trustgraph.ingest.stale_links import KIND
from trustgraph.linking.configuration import Configuration
from trustgraph.linking.linker import Analysis
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import DIGEST, Minter, digest
from trustgraph.rdf.namespaces import DCTERMS, FOAF, OA, PROV, RDF, TG
from trustgraph.rdf.triples import Triples
from trustgraph.store import Batch

_QUOTE_CONTEXT = 32
_EXCERPT_CONTEXT = 200
_MEDIA_FRAGMENTS = "<http://www.w3.org/TR/media-frags/>"
_TEXT_FRAGMENTS = "<http://tools.ietf.org/rfc/rfc5147>"


def new_links(analysis: Analysis, stored: pl.DataFrame) -> pl.DataFrame:
    """The links that the `stored` annotations lack, each with its name `link`.

    An entity is linked once in a field of a record or segment. A term keeps the link that it
    has until a reviewer rejects that, so its name says which term it is for.
    """
    where = ["target", "field", "segment"]
    place = pl.concat_str(
        pl.col("target", "field", "fragment", "key").fill_null(""), separator="\n"
    )
    links = (
        analysis.spots.filter(pl.col("way") != "known")
        .drop_nulls(["entity", "target"])
        .sort(pl.col("fragment").str.len_bytes(), "fragment", "text_order", "start", "language")
        .unique([*where, "entity"], keep="first", maintain_order=True)
        .with_columns(place="link" + digest(place))
        .with_columns(link=pl.col("place") + digest("entity"))
        .unique("link", keep="first")
    )
    standing = stored.filter(pl.col("right").fill_null(True)).select(
        place=pl.col("id").str.extract(f"^(link{DIGEST}){DIGEST}$")
    )
    return links.join(standing, on="place", how="anti").sort("link")


def batch_of(
    links: pl.DataFrame, analysis: Analysis, configuration: Configuration, minter: Minter
) -> Batch:
    name = f"trustgraph-linker-{configuration.name}".removesuffix("-default")
    agent = minter.one("agent", name)
    links = links.join(_rivals(analysis.candidates), on="item")
    about_agent = [(agent, RDF.type, PROV.SoftwareAgent), (agent, FOAF.name, terms.constant(name))]
    statements = triples.concat(
        [_describe(links, agent, configuration, minter), triples.of(about_agent)]
    )
    content = hashlib.sha256(links["link"].sort().str.join().item().encode())
    return Batch(content.hexdigest()[:20], KIND, f"links by {name}", statements)


def _rivals(candidates: pl.DataFrame) -> pl.DataFrame:
    shown = pl.struct(
        "entity", "label", "within", pl.col("score").round(4), "matched", "role", "match", "scores"
    )
    return candidates.sort("item", "place").group_by("item").agg(candidates=shown)


def _describe(
    links: pl.DataFrame, agent: str, configuration: Configuration, minter: Minter
) -> Triples:
    link = minter.iri("annotation", "link")
    links = links.with_columns(pl.col("start", "end").cast(pl.Int64), node=link)
    start, end, text = pl.col("start"), pl.col("end"), pl.col("text")
    target, fragment, quote = (
        pl.col("node").str.head(-1) + f"/{part}>" for part in ("target", "fragment", "quote")
    )
    is_timed = pl.col("fragment").is_not_null()
    offset, before = (start - _EXCERPT_CONTEXT).clip(0), (start - _QUOTE_CONTEXT).clip(0)
    explanation = pl.struct(
        "candidates",
        "source",
        pl.col("confidence").round(3),
        configuration=pl.lit(configuration.name),
        text=text.str.slice(offset, end - offset + _EXCERPT_CONTEXT),
        start=start - offset,
        end=end - offset,
    )
    nodes: list[tuple[pl.Expr, dict[str, str | pl.Expr]]] = [
        (
            pl.col("node"),
            {
                RDF.type: OA.Annotation,
                OA.motivatedBy: OA.identifying,
                DCTERMS.creator: agent,
                DCTERMS.created: terms.constant(datetime.now(UTC).replace(microsecond=0)),
                OA.hasBody: terms.iri("entity"),
                OA.hasTarget: target,
                TG.field: minter.iri("field", "field"),
                TG.confidence: terms.double(pl.col("score").round(4)),
                TG.margin: terms.double(pl.col("margin").round(4)),
                TG.explanation: terms.literal(explanation.struct.json_encode()) + f"^^{RDF.JSON}",
            },
        ),
        (
            target,
            {
                RDF.type: OA.SpecificResource,
                OA.hasSource: pl.col("target"),
                OA.hasSelector: fragment,
            },
        ),
        (target, {OA.hasSelector: pl.when(~is_timed).then(quote)}),
        (
            fragment,
            {
                RDF.type: OA.FragmentSelector,
                RDF.value: terms.literal(
                    pl.coalesce("fragment", pl.format("char={},{}", start, end))
                ),
                DCTERMS.conformsTo: pl.when(is_timed)
                .then(pl.lit(_MEDIA_FRAGMENTS))
                .otherwise(pl.lit(_TEXT_FRAGMENTS)),
                OA.refinedBy: pl.when(is_timed).then(quote),
            },
        ),
        (
            quote,
            {
                RDF.type: OA.TextQuoteSelector,
                OA.exact: terms.literal(text.str.slice(start, end - start)),
                OA.prefix: terms.literal(text.str.slice(before, start - before).replace("", None)),
                OA.suffix: terms.literal(text.str.slice(end, _QUOTE_CONTEXT).replace("", None)),
            },
        ),
    ]
    return triples.concat(triples.describe(links, node, about) for node, about in nodes)
