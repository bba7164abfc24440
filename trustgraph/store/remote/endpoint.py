"""The three protocols of a triple store: query, update and graph store."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from urllib.parse import urlencode

import httpx
import SPARQLWrapper as sw

from trustgraph.errors import InputError, StoreError
from trustgraph.rdf import sparql
from trustgraph.store.remote import address, dialects, results
from trustgraph.store.remote.address import Address, Credentials
from trustgraph.store.remote.http import Http, RefusedError, Result


class _Operation(sw.SPARQLWrapper):
    """SPARQLWrapper's request, sent by `Http`.

    Left to itself, it would guess the kind of operation from the text, follow redirects with
    the credentials, and install its Digest login for the whole process.
    """

    def __init__(self, url: str, text: str, is_update: bool) -> None:
        self._url, self._kind = url, sw.INSERT if is_update else sw.SELECT
        super().__init__(url, returnFormat=sw.JSON, agent="trustgraph")
        self.setMethod(sw.POST)
        self.setOnlyConneg(True)
        self.setRequestMethod(sw.POSTDIRECTLY if is_update else sw.URLENCODED)
        self.setQuery(text)

    def _parseQueryType(self, query: str) -> str:
        return self._kind

    def send(self, http: Http, read: Callable[[httpx.Response], Result]) -> Result:
        request = self._createRequest()
        assert isinstance(request.data, bytes)
        return http.post(self._url, request.data, dict(request.header_items()), read)


class Endpoint:
    def __init__(self, location: Address, *login_prefixes: str) -> None:
        url, connection = location.url, location.connection
        credentials = Credentials.find(url, *login_prefixes)
        if not 0 < connection.timeout <= 1e6:
            raise InputError("The timeout must be more than 0 and at most 1,000,000 seconds.")
        self.name = address.shown(url)
        self._url, self._connection = address.without_login(url), connection
        self._has_login = bool(credentials.user or credentials.token)
        self._http = Http(credentials, connection.timeout)

    @cached_property
    def dialect(self) -> dialects.Dialect:
        def read(response: httpx.Response) -> dialects.Dialect:
            results.first_row(response)
            return dialects.recognise(response, self._has_login)

        probe = _Operation(self._url.geturl(), sparql.load("remote/probe"), is_update=False)
        return probe.send(self._http, read)

    @cached_property
    def graph_store(self) -> str | None:
        given, path = self._connection.data_url, self.dialect.graph_store
        return None if given == "none" or not (given or path) else self._located(given, path or "")

    def query(
        self,
        query: str,
        dataset: Mapping[str, Sequence[str]],
        read: Callable[[httpx.Response], Result],
    ) -> Result:
        """One answer to a SELECT, which the store may have capped."""
        operation = _Operation(self._located(None, self.dialect.query), query, is_update=False)
        for parameter, graphs in dataset.items():
            for graph in graphs:
                operation.addParameter(parameter, graph)
        return operation.send(self._http, read)

    def update(self, update: str) -> None:
        """Send an update. Status 200 proves nothing, so callers check its effect."""
        url = self._located(self._connection.update_url, self.dialect.update)
        try:
            _Operation(url, update, is_update=True).send(self._http, lambda _: None)
        except RefusedError as error:
            raise StoreError(
                f"Cannot write: {error} Writing needs a login that may write (TRUSTGRAPH_USER and "
                "TRUSTGRAPH_PASSWORD, or TRUSTGRAPH_TOKEN) and the right update URL (see --help). "
                "To score a read-only endpoint, use `score --into`."
            ) from None

    def post(self, graph: str, ntriples: bytes) -> None:
        """Add triples to a graph through the Graph Store Protocol."""
        assert self.graph_store
        separator = "&" if "?" in self.graph_store else "?"
        url = self.graph_store + separator + urlencode({"graph": graph})
        self._http.post(url, ntriples, {"Content-Type": "application/n-triples"}, lambda _: None)

    def _located(self, given: str | None, path: str) -> str:
        return (address.without_login(given) if given else self._url._replace(path=path)).geturl()
