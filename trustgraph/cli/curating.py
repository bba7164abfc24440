"""queue, review and explain."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import cell, say, show, show_json, show_record

if TYPE_CHECKING:
    from trustgraph.api import TrustStore

_LISTS = {
    "sources": "What each kind of evidence says, and what it adds to the log-odds",
    "topics": "Topics",
    "reviews": "Its reviews",
    "reviews_since": "Reviews since the last run, which count from the next",
    "claim_reviews": "Reviews of the same claim by others",
    "annotator_reviews": "Reviews of the annotator's work",
}


@main.command()
@with_store
@click.option("--limit", type=click.IntRange(1), default=20, show_default=True, help="How many.")
@click.option("--reviewer", help="Leave out this person's own annotations.")
@format_option
def queue(store: TrustStore, limit: int, reviewer: str | None, format_: str) -> None:
    """List what to review next: useful doubts, mixed with random audit picks."""
    show(store.queue(limit, reviewer), format_)


@main.command()
@with_store
@click.argument("id")
@click.argument("verdict")
@click.option("--reviewer", help="Who judges. By default, the institution itself.")
def review(store: TrustStore, id: str, verdict: str, reviewer: str | None) -> None:
    """Give a verdict on an annotation: accept, reject, unsure, or one of another scheme.

    A reviewer's latest verdict stands, and `retract` takes it back.
    """
    store.review(id, verdict, reviewer)
    say(f"Recorded {verdict} for {id}. It counts from the next `trustgraph score`.")


@main.command()
@with_store
@click.argument("id")
@format_option
def explain(store: TrustStore, id: str, format_: str) -> None:
    """Show why an annotation or an annotator has its score."""
    import polars as pl

    explained = store.explain(id)
    parts = explained.get("bodies", [explained])
    if format_ == "json":
        show_json(explained)
    elif format_ == "csv":
        show(pl.DataFrame([source for part in parts for source in part["sources"]]), format_)
    else:
        for part in parts:
            _show_facts(part)


def _show_facts(facts: dict[str, Any]) -> None:
    """Single values first, then each list as a table and each nested record likewise."""
    import polars as pl

    show_record(
        {
            name: value
            for name, value in facts.items()
            if not isinstance(value, list | dict | None) and not name.endswith("_count")
        }
    )
    for name, value in facts.items():
        if not value or not isinstance(value, list | dict):
            continue
        count = facts.get(f"{name}_count", len(value))
        cut = f" ({len(value)} of {count:,})" if count > len(value) else ""
        click.secho(f"\n{_LISTS.get(name, name.capitalize())}{cut}", bold=True)
        if isinstance(value, dict):
            _show_facts(value)
        elif isinstance(value[0], dict):
            show(pl.DataFrame(value, infer_schema_length=None))
        else:
            click.echo(cell(", ".join(map(str, value))))
