"""Real servers and a real browser, none of which reaches beyond loopback."""

import ssl
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx
import uvicorn

from tests.support import command, program
from trustgraph.web import server
from trustgraph.web.app import create_app

TAGS = "id,annotator,target,tag,verdict\n" + "".join(
    f"t{n},volunteer-{n % 4},print-{n % 10},{['tulip', 'rose', 'owl'][n % 3]},"
    f"{('accept', 'accept', 'reject')[n % 3] if n < 12 else ''}\n"
    for n in range(60)
)
BASE = "https://data.museum.example/trust/"
CATALOGUE = """
@prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<concept/flower> a skos:Concept ; skos:prefLabel "flower"@en .
<concept/tulip> a skos:Concept ; skos:prefLabel "tulip"@en, "tulp"@nl ;
    skos:broader <concept/flower> ; skos:definition "A spring bulb."@en .
<concept/rose> a skos:Concept ; skos:prefLabel "rose"@en ; skos:broader <concept/flower> .
<artefact/print-0> dc:title "Study with a tulip"@en .
<agent/volunteer-1> a foaf:Person ; foaf:mbox <mailto:secret@museum.example> .
"""
PICTURE = """<svg xmlns="http://www.w3.org/2000/svg" width="800" height="600">
<rect width="800" height="600" fill="#d9cfb8"/><circle cx="400" cy="300" r="150" fill="#9c8f72"/>
</svg>"""

# Loading the system's certificates for each client would take most of the tests' time.
_NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@dataclass
class Running:
    address: str
    token: str | None
    clients: ExitStack

    @property
    def link(self):
        return f"{self.address}/login?token={self.token}"

    def client(self, token=""):
        """Logged in as whoever started the server, with another token, or with None."""
        token = self.token if token == "" else token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(
            base_url=self.address,
            headers=headers,
            timeout=120,
            transport=httpx.HTTPTransport(verify=_NO_CERTIFICATES),
        )
        self.clients.callback(client.close)
        return client


@contextmanager
def serving(store, **options):
    """A server in a thread of this process."""
    app = create_app(store, **options)
    running = uvicorn.Server(server.configured(app))
    with server.listening("127.0.0.1", 0) as listener, ExitStack() as clients:
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            token = app.state.logins and app.state.logins.token
            yield Running(server.address(listener), token, clients)
        finally:
            running.should_exit = True
            thread.join()


@contextmanager
def served_by_command(location, *options):
    """`trustgraph serve` and its process."""
    arguments = command("serve", "--store", location, "--port", 0, *options)
    process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True)
    with process, ExitStack() as clients:
        try:
            link = urlsplit(process.stdout.readline().strip())
            token = link.query.removeprefix("token=")
            yield Running(f"http://{link.netloc}", token, clients), process
        finally:
            process.terminate()


def launch(playwright):
    return playwright.chromium.launch(executable_path=program("chromium"), args=_QUIET)


def new_page(browser, **options):
    """Whatever it asks of another host is answered with `PICTURE`."""
    page = browser.new_page(**options)
    page.route(
        lambda url: urlsplit(url).hostname != "127.0.0.1",
        lambda route: route.fulfill(body=PICTURE, content_type="image/svg+xml"),
    )
    return page


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.1)
    return result
