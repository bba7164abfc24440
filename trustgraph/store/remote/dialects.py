"""What differs between triple stores: where writes go, and what their default graph is."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx


@dataclass(frozen=True)
class Dialect:
    query: str
    """This and the next two are paths on the host of the query URL."""
    update: str
    graph_store: str | None = None
    has_unnamed_graph: bool = True
    """Whether there may be triples that no graph name reaches."""
    default_graph: str | None = None
    """The store's own name for its default graph."""
    system_graphs: str = r"(?!)"
    rounds_doubles: bool = False


_QLEVER_DEFAULT = "http://qlever.cs.uni-freiburg.de/builtin-functions/default-graph"
_VIRTUOSO_GRAPHS = (
    r"http://www\.openlinksw\.com/schemas/|http://localuriqaserver/|urn:(core:services|activity"
    r"streams-owl):|http://www\.w3\.org/(ns/ldp|2002/07/owl)#$|http://localhost:\d+/(DAV/?|sparql)$"
)


def recognise(answer: httpx.Response, has_login: bool) -> Dialect:
    """The store that gave this answer. Proxies drop headers, so the URL counts too."""
    url = urlsplit(str(answer.url))
    path, server = url.path.rstrip("/"), answer.headers.get("Server", "")
    root = re.sub(r"/(sparql|query)$", "", path)
    if server.startswith("Virtuoso") or b'"results": { "distinct":' in answer.content:
        return _virtuoso(path, has_login and "Authorization" not in answer.request.headers)
    if "Fuseki-Request-Id" in answer.headers:
        return Dialect(url.path, f"{root}/update", f"{root}/data", False, "urn:x-arq:DefaultGraph")
    if server.startswith("Oxigraph") or path == "/query":
        return Dialect(url.path, f"{root}/update", f"{root}/store")
    if re.search(r"/repositories/[^/]+$", path):
        nil = "http://www.openrdf.org/schema/sesame#nil"
        return Dialect(url.path, f"{path}/statements", f"{path}/rdf-graphs/service", False, nil)
    if ".neptune." in url.netloc:
        return Dialect(url.path, path, f"{path}/gsp/", has_unnamed_graph=False)
    if re.fullmatch(r"/[^/]+/(sparql|query)", path) and not re.search("blazegraph|bigdata", path):
        return Dialect(url.path, f"{root}/update", f"{root}/data")
    return Dialect(url.path, url.path, default_graph=_QLEVER_DEFAULT)


def _virtuoso(path: str, may_log_in: bool) -> Dialect:
    # Anonymous readers may be shown fewer graphs, so a login serves for queries too.
    if may_log_in and path.endswith("/sparql"):
        path += "-auth"
    graph_store, is_standard = re.subn(r"/sparql(-auth)?$", r"/sparql-graph-crud\1", path)
    return Dialect(
        path,
        path,
        graph_store if is_standard else None,
        has_unnamed_graph=False,
        system_graphs=_VIRTUOSO_GRAPHS,
        rounds_doubles=True,
    )
