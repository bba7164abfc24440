"""Who may ask what. Every request passes `Guard` before any of its body is read."""

import base64
import re
import secrets
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from trustgraph.api import TrustStore
from trustgraph.publishing.tokens import Login, new_token
from trustgraph.web import limits

LOOPBACK = ("localhost", "127.0.0.1", "::1")

_READING = ("GET", "HEAD", "OPTIONS")
_ENDPOINTS = ("/sparql", "/reconcile")
"""Other sites may call these, also by POST: they write nothing."""
_OPEN = re.compile(r"/login|/static/.*|/(ontology|shapes)(/\w+\.ttl)?")
_BODY_BYTES = {"/import": limits.UPLOAD_BYTES, "/api/annotations": limits.ANNOTATIONS_BYTES}
_COOKIE_SECONDS = 90 * 24 * 3600

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' http: https:; "
    "style-src-attr 'unsafe-inline'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Vary": "Accept",
}
# Browsers never show a page of another site an answer that took a cookie to get, given "*".
_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, HEAD, POST",
    "Access-Control-Allow-Headers": "Accept, Authorization, Content-Type",
    "Access-Control-Max-Age": "3600",
}


@dataclass(frozen=True)
class Logins:
    """The reviewers' tokens, and that of whoever started the server, which ends with it."""

    store: TrustStore
    starter: Login
    token: str = field(default_factory=new_token)

    def of(self, token: str) -> Login | None:
        is_starter = secrets.compare_digest(token.encode(), self.token.encode())
        return self.starter if is_starter else self.store.login(token)


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    hosts: Collection[str]
    logins: Logins | None
    """None for the public view."""
    refuse: Callable[[Request, Exception], Awaitable[Response]]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        is_shared = self.logins is None or scope["path"] in _ENDPOINTS

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "etag" in headers:  # a static file
                    headers["Cache-Control"] = "no-cache"
                for name, value in (_HEADERS | _CORS if is_shared else _HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        answer = self.app
        try:
            self._check_host(request)
            if is_shared and request.method == "OPTIONS":
                answer = Response(status_code=204)
            elif self.logins:
                _admit(request, self.logins)
            receive = _limited(request, receive)
        except HTTPException as error:
            answer = await self.refuse(request, error)
        return await answer(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """A page of another site can get its own name to resolve to this machine."""
        host = request.headers.get("host", "").lower()
        name = re.sub(r":\d+$", "", host)
        if name.strip("[]") not in (*self.hosts, (request.scope.get("server") or [None])[0]):
            raise HTTPException(400, "This server does not go by that name. See --allow-host.")


def _admit(request: Request, logins: Logins) -> None:
    path, is_foreign = request.scope["path"], _is_foreign(request)
    if is_foreign and request.method not in _READING and path not in _ENDPOINTS:
        raise HTTPException(403, "A page of another site may not change anything here.")
    token = _token_in_header(request.headers.get("authorization", ""))
    if path == "/reconcile":  # OpenRefine can be given nothing but an address
        token = token or request.query_params.get("token")
    if not (is_foreign and path in _ENDPOINTS):
        token = token or request.cookies.get(_cookie_name(request))
    request.state.login = logins.of(token) if token else None
    if request.state.login is None and not _OPEN.fullmatch(path):
        raise _unauthorised("Log in with your link, or send your token with the request.")


def _unauthorised(message: str) -> HTTPException:
    # Not Basic, which a browser would remember and then send along for any site.
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _is_foreign(request: Request) -> bool:
    origin = request.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != request.headers["host"]:
        return True
    return request.headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _token_in_header(authorization: str) -> str | None:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).decode().rpartition(":")[2]
    return value if scheme.lower() == "bearer" else None


def _limited(request: Request, receive: Receive) -> Receive:
    most, seen = _BODY_BYTES.get(request.scope["path"], limits.BODY_BYTES), 0
    too_large = HTTPException(413, f"That is more than the limit of {most >> 20} MB.")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large

    async def counting() -> Message:
        nonlocal seen
        message = await receive()
        seen += len(message.get("body", b""))
        if seen > most:
            raise too_large
        return message

    return counting


def _cookie_name(request: Request) -> str:
    """Browsers share cookies between the ports of a host."""
    return f"trustgraph-{(request.scope.get('server') or ('', ''))[1]}"


async def _reviewer(request: Request) -> str:
    return str(request.state.login.reviewer)


async def _must_manage(request: Request) -> None:
    if not request.state.login.is_manager:
        raise HTTPException(403, "Only a manager may do this. Your login lets you review and rate.")


Reviewer = Annotated[str, Depends(_reviewer)]
managers_only = Depends(_must_manage)

router = APIRouter(include_in_schema=False)


@router.get("/login")
def log_in(request: Request, token: str = "") -> Response:
    token = token.rpartition("token=")[2].strip()  # the whole link may have been pasted
    if request.app.state.logins.of(token) is None:
        raise _unauthorised("That link does not work, or no longer does. Ask for a new one.")
    response = RedirectResponse("/", 303)
    is_secure = request.url.scheme == "https"
    name = _cookie_name(request)
    response.set_cookie(name, token, _COOKIE_SECONDS, secure=is_secure, httponly=True)
    return response


@router.post("/login")
def log_in_by_form(request: Request, token: Annotated[str, Form()] = "") -> Response:
    return log_in(request, token)


@router.post("/logout")
def log_out(request: Request) -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(_cookie_name(request))
    return response
