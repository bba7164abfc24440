"""IRIs under the store's base, the ontology and the shapes, as RDF or as a page."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import unquote, urlsplit

import polars as pl
from fastapi import APIRouter, Query, Request, Response

from trustgraph.errors import InputError, NotFoundError
from trustgraph.publishing.browsing import endpoint
from trustgraph.publishing.browsing.descriptions import Description
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import RDFS
from trustgraph.rdf.triples import Triples
from trustgraph.resources import ONTOLOGIES, SHAPES
from trustgraph.store import Answer
from trustgraph.web.negotiation import best, wants_page
from trustgraph.web.rendering import page, url
from trustgraph.web.site import AnySite
from trustgraph.web.tasks import NotAcceptableError

_BY_NAME = {"turtle": "text/turtle", "jsonld": "application/ld+json"}
_READ = ["GET", "HEAD"]

router = APIRouter(include_in_schema=False)


def graph_response(request: Request, graph: Triples) -> Response:
    """In the format that the Accept header or the parameter `format` asks for."""
    named = _BY_NAME.get(request.query_params.get("format", ""))
    media_type = named or best(request, endpoint.GRAPH_FORMATS)
    if media_type is None:
        raise NotAcceptableError(f"This comes as {', '.join(endpoint.GRAPH_FORMATS)}.")
    body = endpoint.serialised(Answer(graph=graph.unique(maintain_order=True)), media_type)
    return Response(body, media_type=media_type)


@router.api_route("/ontology", methods=_READ)
@router.api_route("/ontology/{name}", methods=_READ)
def ontology(request: Request, name: str = "") -> Response:
    return _bundled(request, "Ontology", ONTOLOGIES, name)


@router.api_route("/shapes", methods=_READ)
@router.api_route("/shapes/{name}", methods=_READ)
def shapes(request: Request, name: str = "") -> Response:
    return _bundled(request, "Shapes", SHAPES, name)


def _bundled(request: Request, title: str, folder: Path, name: str) -> Response:
    paths = [path for path in sorted(folder.glob("*.ttl")) if name in ("", path.name)]
    if not paths:
        raise NotFoundError(f"There is no file {name!r} here.")
    if _wants_html(request):
        texts = {path.name: path.read_text(encoding="utf-8") for path in paths}
        return page(request, "turtle", title=title, texts=texts)
    return graph_response(request, endpoint.turtle_files(paths))


@router.api_route("/resource", methods=_READ)
def any_resource(request: Request, site: AnySite, iri: Annotated[str, Query()]) -> Response:
    return _described(request, site.store.describe(iri), site.store.settings.base_iri)


@router.api_route("/{path:path}", methods=_READ)
def minted_resource(request: Request, site: AnySite) -> Response:
    """The path is that of the IRI, or what a proxy leaves of it after the base."""
    store, path = site.store, request.scope["raw_path"].decode("latin-1")
    base = store.settings.base_iri
    tails = (path.removeprefix(urlsplit(base).path), path.removeprefix("/"))
    # Browsers escape the letters of an IRI that are not ASCII.
    for tail in dict.fromkeys((*tails, *map(unquote, tails))):
        with suppress(InputError):
            description = store.describe(base + tail)
            break
    else:
        raise NotFoundError("There is no page or resource at this address.")
    return _described(request, description, base)


def _described(request: Request, description: Description, base: str) -> Response:
    if _wants_html(request):
        about, mentions = (_readable(part) for part in (description.about, description.mentions))
        iri, more = description.term[1:-1], description.has_more
        return page(
            request, "resource", iri=iri, base=base, about=about, mentions=mentions, has_more=more
        )
    parts = [description.about, description.mentions]
    if description.has_more:
        query = f"CONSTRUCT WHERE {{ ?s ?p {description.term} }}"
        rest = url(f"{request.base_url}sparql", query=query)
        parts.append(triples.of([(description.term, RDFS.seeAlso, f"<{rest}>")]))
    return graph_response(request, triples.concat(parts))


def _readable(graph: Triples) -> list[dict[str, object]]:
    return graph.select(
        *(terms.value_of(name).alias(name) for name in "spo"),
        is_iri=pl.col("o").str.starts_with("<"),
        language=terms.language_of("o"),
    ).to_dicts()


def _wants_html(request: Request) -> bool:
    return wants_page(request) and "format" not in request.query_params
