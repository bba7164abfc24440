"""The query operation of the SPARQL 1.1 Protocol, its service description and its page."""

from collections.abc import Iterator
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response
from starlette.exceptions import HTTPException

from trustgraph.errors import InputError
from trustgraph.publishing.browsing.endpoint import GRAPH_FORMATS, RESULT_FORMATS
from trustgraph.rdf import named, triples
from trustgraph.rdf.namespaces import RDF, Namespace
from trustgraph.web import tasks
from trustgraph.web.linked_data import graph_response
from trustgraph.web.negotiation import best, wants_page
from trustgraph.web.rendering import page
from trustgraph.web.site import AnySite

SD = Namespace("http://www.w3.org/ns/sparql-service-description#")

_READ_ONLY = "This endpoint is read-only: it takes no update, and so no LOAD."

router = APIRouter(include_in_schema=False)


@router.api_route("/sparql", methods=["GET", "HEAD", "POST"])
async def endpoint(request: Request, site: AnySite) -> Response:
    parameters = await _parameters(request)
    names = {name for name, value in parameters if value}
    queries = [value for name, value in parameters if name == "query"]
    if "update" in names:
        raise HTTPException(403, _READ_ONLY)
    if names & {"default-graph-uri", "named-graph-uri"}:
        raise InputError("All the data is in the default graph. Name no other.")
    if not queries and request.method != "POST":
        if wants_page(request):
            return page(request, "sparql", named=named.named_queries())
        return graph_response(request, triples.of(_service(request)))
    if len(queries) != 1:
        raise InputError("Send one query: as the parameter `query`, or as the body of a POST.")
    types = best(request, RESULT_FORMATS), best(request, GRAPH_FORMATS)
    query = tasks.Query(queries[0], *types, site.limits.result_bytes)
    body, media_type = await site.ask(tasks.answer, query)
    return Response(body, media_type=media_type)


async def _parameters(request: Request) -> list[tuple[str, str]]:
    given = request.query_params.multi_items()
    if request.method != "POST":
        return given
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        body = (await request.body()).decode()
        if kind == "application/x-www-form-urlencoded":
            return given + parse_qsl(body, errors="strict")
    except UnicodeDecodeError as error:
        raise InputError("The query is not in UTF-8.") from error
    if kind == "application/sparql-query":
        return [*given, ("query", body)]
    if kind == "application/sparql-update":
        raise HTTPException(403, _READ_ONLY)
    raise HTTPException(415, "Post a query as application/sparql-query, or as a form.")


def _service(request: Request) -> Iterator[tuple[str, str, str]]:
    address = f"{request.base_url}sparql"
    service, dataset, graph = (f"<{address}#{name}>" for name in ("service", "dataset", "graph"))
    yield service, RDF.type, SD.Service
    yield service, SD.endpoint, f"<{address}>"
    yield service, SD.supportedLanguage, SD.SPARQL11Query
    for formats in (RESULT_FORMATS, GRAPH_FORMATS):
        yield from ((service, SD.resultFormat, f"<{one.iri}>") for one in formats.values())
    yield service, SD.defaultDataset, dataset
    yield dataset, RDF.type, SD.Dataset
    yield dataset, SD.defaultGraph, graph
    yield graph, RDF.type, SD.Graph
