"""A loopback proxy that misbehaves on demand."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx

_HOP_HEADERS = ("host", "content-length", "connection", "transfer-encoding", "content-encoding")


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def query(self):
        """The SPARQL query; empty for a write."""
        if "urlencoded" not in self.headers.get("content-type", ""):
            return ""
        return parse_qs(self.body.decode())["query"][0]

    @property
    def is_upload(self):
        return "graph=" in self.path


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    promised: int | None = None
    """A Content-Length that the body does not live up to."""


def honest(request, forward):
    return forward(request)


def unavailable(request, forward):
    return Reply(503, headers={"Retry-After": "0"})


def deadlock(request, forward):
    """As Virtuoso words it, which is another way for an upload."""
    page = b"<h3>Error 40001</h3><xmp>SR172: Transaction deadlocked</xmp>"
    return Reply(500, page if request.is_upload else b"Virtuoso 40001 Error SR172")


def web_page(request, forward):
    return Reply(200, b"<html>Down for maintenance</html>", {"Content-Type": "text/html"})


def cut_body(request, forward):
    """Half of the answer, with a length that says it is whole."""
    reply = forward(request)
    return replace(reply, body=reply.body[: len(reply.body) // 2])


def cut_connection(request, forward):
    reply = forward(request)
    return replace(reply, body=reply.body[: len(reply.body) // 2], promised=len(reply.body) + 1)


def appended_error(request, forward):
    reply = forward(request)
    return replace(reply, body=reply.body + b'{"code": "TimeLimitExceeded"}' * bool(reply.body))


def lost_answer(request, forward):
    forward(request)


def dropped_midway(request, forward):
    """Half of an upload reaches the store, and then the line is dead."""
    if request.is_upload:
        lines = request.body.splitlines(keepends=True)
        forward(replace(request, body=b"".join(lines[: len(lines) // 2])))


def dying_after(writes):
    """The line goes dead for good in the middle of a write."""
    left = [writes]

    def behaviour(request, forward):
        left[0] -= not request.query and left[0] >= 0
        if left[0] >= 0:
            return forward(request)
        return dropped_midway(request, forward)

    return behaviour


FAULTS = (
    unavailable,
    deadlock,
    web_page,
    cut_body,
    cut_connection,
    appended_error,
    lost_answer,
    dropped_midway,
)


@dataclass
class Proxy:
    url: str
    behaviour: object = honest
    """Takes a request and the function that forwards one. Gives a reply, or None to hang up."""
    requests: list = field(default_factory=list)


@contextmanager
def proxy_to(url):
    target = urlsplit(url)

    def forward(request):
        answer = client.post(request.path, headers=request.headers, content=request.body)
        return Reply(answer.status_code, answer.content, _end_to_end(answer.headers))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            request = Request(self.path, _end_to_end(self.headers), body)
            proxy.requests.append(request)
            if reply := proxy.behaviour(request, forward):
                with suppress(ConnectionError):  # the client may have given up
                    self.send_response_only(reply.status)
                    length = {"Content-Length": reply.promised or len(reply.body)}
                    for name, value in (reply.headers | length).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(reply.body)

    with (
        httpx.Client(base_url=f"http://{target.netloc}", timeout=60, trust_env=False) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        proxy = Proxy(f"http://127.0.0.1:{server.server_port}{target.path}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield proxy
        finally:
            server.shutdown()


def _end_to_end(headers):
    return {
        name.lower(): value for name, value in headers.items() if name.lower() not in _HOP_HEADERS
    }
