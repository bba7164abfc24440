"""demo, init, status and score."""

from __future__ import annotations

import shlex
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import format_option, main, scheduler_option, with_store
from trustgraph.cli.output import say, show, show_json, show_record
from trustgraph.cli.score_options import score_options

if TYPE_CHECKING:
    from trustgraph.api import TrustStore
    from trustgraph.scoring.decisions.rule import Backing
    from trustgraph.scoring.scores import Summary

_NEXT = (
    "query trusted-tags artefact=print-001",
    "explain volunteer-12",
    "experts bird",
    "queue",
    "export catalogue.ttl --accepted",
    "serve",
)


@main.command()
@with_store
def demo(store: TrustStore) -> None:
    """Import, score and validate a simulated museum campaign."""
    summary = store.demo()
    checked = store.validate()
    click.echo(f"A simulated campaign by {summary.evidence.annotators} simulated volunteers.\n")
    _show_summary(summary)
    verdict = "conform" if checked.conforms else "do NOT conform"
    click.echo(f"\nThe {checked.observations:,} Data Cube observations {verdict} to the shapes.")
    click.echo("\nThe least trusted tags:\n")
    show(store.named_query("least-trusted", limit=5))
    where = "" if store.location == "trust-store" else f" --store {shlex.quote(store.location)}"
    click.echo("\nTry next:\n")
    for command in _NEXT:
        click.echo(f"  trustgraph {command}{where}")
    click.echo("\nKeep your own data apart from this: give it another --store.")


@main.command()
@with_store
@click.option("--base-iri", help="Where minted IRIs live. Set it before the first import.")
@click.option("--institution", help="Whom the scores are attributed to.")
@click.option("--licence", metavar="IRI", help="The licence that scores are published under.")
@format_option
def init(store: TrustStore, format_: str, **settings: str | None) -> None:
    """Create a store, or show or change its settings. This step is optional."""
    show_record(asdict(store.init(**settings)), format_)


@main.command()
@with_store
@format_option
def status(store: TrustStore, format_: str) -> None:
    """Count what the store holds."""
    counts = store.status()
    show_record(counts, format_)
    if not counts["annotations"]:
        say(f"{store.location} has no annotations yet. Add some with `trustgraph import FILE`.")


@main.command()
@with_store
@score_options
@click.option(
    "--into",
    metavar="FOLDER|FILE",
    help="Leave this store as it is, and put the scores in another store or a file.",
)
@scheduler_option
@format_option
def score(store: TrustStore, into: str | None, format_: str, **options: Any) -> None:
    """Compute, validate and replace the scores."""
    summary = store.score_into(into, **options) if into else store.score(**options)
    if format_ == "json":
        show_json(asdict(summary))
    elif format_ == "csv":
        counts = {name: value for name, value in asdict(summary).items() if isinstance(value, int)}
        show_record(counts, format_)
    else:
        _show_summary(summary)
    for note in summary.notes:
        say(note)


def _show_summary(summary: Summary) -> None:
    options = summary.options
    click.echo(
        f"Scored {summary.scored:,} annotations with {options.method}, "
        f"from {summary.evidence.reviews:,} reviews."
    )
    for outcome, count, detail in (
        ("accepted", summary.accepted, _backed(summary.accepting)),
        ("rejected", summary.rejected, _backed(summary.rejecting)),
        ("to review", summary.to_review, "see `trustgraph queue`" if summary.to_review else ""),
    ):
        share = count / summary.scored
        click.echo(f"  {outcome:9} {count:9,} {share:5.0%}   {detail}".rstrip())
    click.echo(f"{summary.decided_by_reviews:,} of the decisions follow a review.")


def _backed(backing: Backing) -> str:
    if backing.precision is not None:
        return f"automatic ones at least {backing.precision:.1%} right, at 95% confidence"
    if backing.reviews_needed:
        return f"none automatically: that needs about {backing.reviews_needed:,} more reviews"
    return "no precision is backed"
