"""experts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import say, show

if TYPE_CHECKING:
    from trustgraph.api import TrustStore


@main.command()
@with_store
@click.argument("topic")
@click.option("--limit", default=10, show_default=True, help="How many people to list.")
@format_option
def experts(store: TrustStore, topic: str, limit: int, format_: str) -> None:
    """List whom to ask about TOPIC: a word, or a concept's label or IRI."""
    people = store.experts(topic, limit)
    if people["tags"].max() == 0:
        say(
            f"No tag is related to {topic!r}, so these are overall reputations. To relate tags "
            "by meaning, import a SKOS vocabulary, or score with --wordnet or "
            "--similarity embedding."
        )
    if format_ == "table":
        people = people.drop("belief", "disbelief", "base_rate")
    show(people, format_)
