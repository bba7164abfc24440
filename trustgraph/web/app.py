"""The application, made from a `TrustStore`."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from http import HTTPStatus
from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from trustgraph import __version__
from trustgraph.api import TrustStore
from trustgraph.errors import InputError, NotFoundError, TrustGraphError
from trustgraph.publishing.tokens import Login
from trustgraph.store import Settings
from trustgraph.web import (
    access,
    json_api,
    linked_data,
    managing,
    pages,
    rating,
    reconciliation,
    reviewing,
    sparql,
)
from trustgraph.web.access import LOOPBACK, Guard, Logins
from trustgraph.web.limits import Limits
from trustgraph.web.negotiation import wants_page
from trustgraph.web.rendering import STATIC, page
from trustgraph.web.site import PublicSite, Workbench
from trustgraph.web.tasks import NotAcceptableError

_STATUSES = {NotAcceptableError: 406, NotFoundError: 404, InputError: 400, TrustGraphError: 503}

_WORKBENCH = (access.router, pages.router, reviewing.router, rating.router, managing.router)
# Linked data comes last: it takes whatever path is left.
_READING = (sparql.router, json_api.reading, reconciliation.router, linked_data.router)


def create_app(
    store: TrustStore,
    public: bool = False,
    reviewer: str = "curator",
    hosts: Collection[str] = (),
    limits: Limits | None = None,
) -> FastAPI:
    """The workbench, or with `public` the public view alone, which is made before this returns.

    `app.state.logins.token` logs in as `reviewer`. `hosts` are names that the server goes by,
    beside loopback, its own address and the host of the store's base IRI.
    """
    limits = limits or Limits()
    site = PublicSite(store.location, limits) if public else Workbench(store, limits)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        site.stop()

    app = FastAPI(
        title="trustgraph",
        version=__version__,
        description="Post Web Annotations and reviews, and read scores.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's pages load their scripts from elsewhere
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    app.state.logins = None if public else Logins(store, Login(reviewer, is_manager=True))
    app.mount("/static", StaticFiles(directory=STATIC))
    for router in (*((pages.public,) if public else (*_WORKBENCH, json_api.writing)), *_READING):
        app.include_router(router)
    for kind in (TrustGraphError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _refuse)
    base = site.store.settings.base_iri
    own = [] if base == Settings().base_iri else [str(urlsplit(base).hostname)]
    names = {name.lower() for name in (*LOOPBACK, *own, *hosts)}
    app.add_middleware(Guard, hosts=names, logins=app.state.logins, refuse=_refuse)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    """A page for a browser, and `{"detail": message}` for a program."""
    status, message = 500, "The server's log says what happened."
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
        status, message = 422, "; ".join(faults)
    elif isinstance(error, TrustGraphError):
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        message = str(error)
    response: Response = JSONResponse({"detail": message}, status)
    if wants_page(request):
        template = "login" if status == 401 else "error"
        response = page(request, template, status, title=HTTPStatus(status).phrase, message=message)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
