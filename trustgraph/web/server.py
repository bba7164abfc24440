"""Running the application."""

import contextvars
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

import uvicorn
from fastapi import FastAPI

from trustgraph.errors import InputError

_HEADER_BYTES = 256 << 10
"""Clients send long queries in the address."""


@contextmanager
def listening(host: str, port: int) -> Iterator[socket.socket]:
    """A socket that already takes connections, so that its address can be announced."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def configured(app: FastAPI) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # a login link holds its token
        server_header=False,
        timeout_graceful_shutdown=2,
        h11_max_incomplete_event_size=_HEADER_BYTES,
    )


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Running queries end first, so that their requests are answered and not cancelled."""
        cast(FastAPI, self.config.app).state.site.end_queries()
        await super().shutdown(sockets)


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until interrupted."""
    # In a context of its own, or each request would draw the command line's progress bars.
    contextvars.Context().run(_Server(configured(app)).run, [listener])
