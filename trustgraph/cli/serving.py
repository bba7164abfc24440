"""serve and token."""

from __future__ import annotations

import getpass
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from trustgraph import progress
from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import say, show

if TYPE_CHECKING:
    from trustgraph.api import TrustStore


@main.command()
@with_store
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--public", is_flag=True, help="Serve only the public view: read-only, no login.")
@click.option("--reviewer", help="Whom the printed link logs in. By default, your account's name.")
@click.option("--allow-host", metavar="NAME", multiple=True, help="Another name for this server.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    default=30,
    show_default=True,
    help="When a query is stopped.",
)
@click.option(
    "--memory",
    metavar="MB",
    type=click.IntRange(256),
    default=2048,
    show_default=True,
    help="The memory at which a query is stopped.",
)
def serve(
    store: TrustStore,
    port: int,
    host: str,
    public: bool,
    reviewer: str | None,
    allow_host: tuple[str, ...],
    timeout: float,
    memory: int,
) -> None:
    """Serve the review workbench, a SPARQL endpoint and linked data."""
    from trustgraph.web import server
    from trustgraph.web.app import create_app
    from trustgraph.web.limits import Limits

    with server.listening(host, port) as listener:
        reviewer = reviewer or _account()
        with progress.step("Making the public view" if public else "Starting"):
            limits = Limits(timeout, memory << 20)
            app = create_app(store, public, reviewer, (host, *allow_host), limits)
        address = server.address(listener)
        if public:
            say(f"Serving the public view, with SPARQL at {address}/sparql. Ctrl+C stops.")
            click.echo(f"{address}/")
        else:
            say(f"Open this link to work as {reviewer}. Keep it to yourself. Ctrl+C stops.")
            click.echo(f"{address}/login?token={app.state.logins.token}")
        with suppress(KeyboardInterrupt):
            server.run(app, listener)


def _account() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "curator"


@main.group()
def token() -> None:
    """Give reviewers and programs a login for the server, or take it away."""


@token.command("add")
@with_store
@click.argument("reviewer")
@click.option("--manager", is_flag=True, help="May also import, score and invite others.")
def add_token(store: TrustStore, reviewer: str, manager: bool) -> None:
    """Print a new token. It replaces the reviewer's earlier one."""
    click.echo(store.token_add(reviewer, manager))
    say(f"{reviewer} logs in by opening /login?token=TOKEN. The token cannot be shown again.")


@token.command("list")
@with_store
@format_option
def list_tokens(store: TrustStore, format_: str) -> None:
    """List who has a token."""
    show(store.token_list(), format_)


@token.command("revoke")
@with_store
@click.argument("reviewer")
def revoke_token(store: TrustStore, reviewer: str) -> None:
    """End a reviewer's login at once. Their reviews stay."""
    store.token_revoke(reviewer)
    say(f"The token of {reviewer} no longer works.")
