"""Real triple stores on loopback, each in a folder of its own."""

import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

USER, PASSWORD = "dba", "dba"  # what a new Virtuoso database has

_VIRTUOSO_INI = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase

[TempDatabase]
DatabaseFile = temporary.db
TransactionFile = temporary.trx

[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
NumberOfBuffers = 100000
MaxDirtyBuffers = 75000

[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 10

[SPARQL]
ResultSetMaxRows = 10000
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def oxigraph(program, folder, *options):
    """The query URL of an Oxigraph server."""
    address = f"127.0.0.1:{free_port()}"
    command = [program, "serve", "--location", folder, "--bind", address, *options]
    with _serving(command, folder, f"http://{address}/query") as url:
        yield url


@contextmanager
def virtuoso(program, folder):
    """The query URL of a Virtuoso that cuts results at 10,000 rows."""
    http = free_port()
    (folder / "virtuoso.ini").write_text(_VIRTUOSO_INI.format(sql=free_port(), http=http))
    with _serving([program, "+foreground"], folder, f"http://127.0.0.1:{http}/sparql") as url:
        yield url


@contextmanager
def _serving(command, folder, url):
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            while not _answers(url):
                if process.poll() is not None:
                    raise RuntimeError(f"{command[0]} did not start in {folder}")
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.post(url, data={"query": "ASK {}"}, trust_env=False).is_success
    return False


class Server:
    """Plain HTTP to a running store, to see and set up what is there without trustgraph."""

    def __init__(self, url):
        self.url, self.is_virtuoso = url, url.endswith("/sparql")
        root = url.rpartition("/")[0]
        paths = (
            ("sparql-auth", "sparql-graph-crud-auth") if self.is_virtuoso else ("update", "store")
        )
        self._update, self._data = (f"{root}/{path}" for path in paths)
        login = httpx.DigestAuth(USER, PASSWORD)
        self._client = httpx.Client(auth=login, timeout=3600, trust_env=False)
        self._system = set()
        self._system = set(self.graphs())
        self.update("DROP SILENT GRAPH <urn:example:login>")

    def select(self, query):
        accept = {"Accept": "application/sparql-results+json"}
        answer = self._client.post(self.url, data={"query": query}, headers=accept)
        rows = answer.raise_for_status().json()["results"]["bindings"]
        return [{name: term["value"] for name, term in row.items()} for row in rows]

    def update(self, update):
        self._client.post(self._update, data={"update": update}).raise_for_status()

    def put(self, graph, turtle, media_type="text/turtle"):
        """Replace a graph; None is the default graph."""
        self._client.put(
            self._data,
            params={"graph": graph} if graph else {"default": ""},
            content=turtle,
            headers={"Content-Type": media_type},
        ).raise_for_status()

    def graphs(self):
        """The size of each graph that the server did not start with."""
        rows = self.select("SELECT ?g (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g")
        return {row["g"]: int(row["n"]) for row in rows if row["g"] not in self._system}

    def count(self, pattern):
        """Matches in all named graphs."""
        return int(self.select(f"SELECT (COUNT(*) AS ?n) {{ GRAPH ?g {{ {pattern} }} }}")[0]["n"])

    def clear(self):
        for graph in self.graphs() if self.is_virtuoso else ():
            self.update(f"DROP SILENT GRAPH <{graph}>")
        if not self.is_virtuoso:
            self.update("DROP ALL")
