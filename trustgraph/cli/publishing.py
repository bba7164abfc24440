"""publish."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import connection_options, format_option, main, with_store
from trustgraph.cli.output import say, show_record

if TYPE_CHECKING:
    from trustgraph.api import TrustStore


@main.command()
@click.argument("url")
@with_store
@click.option("--include-personal", is_flag=True, help="Publish everything, with people's names.")
@click.option("--replace", is_flag=True, help="Replace another store's publication of these IRIs.")
@connection_options("target")
@format_option
def publish(
    store: TrustStore, url: str, include_personal: bool, replace: bool, format_: str, **target: Any
) -> None:
    """Put the public view into the triple store whose query URL this is.

    It takes the place of the last publication. Log in with TRUSTGRAPH_USER and
    TRUSTGRAPH_PASSWORD, or with TRUSTGRAPH_TOKEN.
    """
    from trustgraph.store import Connection

    connection = Connection(**{name.removeprefix("target_"): one for name, one in target.items()})
    publication = store.publish(url, include_personal, replace, connection)
    show_record(asdict(publication), format_)
    if not publication.scores:
        say("The store has no scores yet. Run `trustgraph score`, and publish again.")
    if not publication.licence:
        say("No licence was stated. Set one with `trustgraph init --licence IRI`.")
