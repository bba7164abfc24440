"""peer, self-check, assign and resolve."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import say, show, show_json

if TYPE_CHECKING:
    from trustgraph.api import TrustStore

_topic_option = click.option(
    "--topic", help="What expertise is needed on. By default, overall reputation counts."
)
_field_option = click.option("--field", help="The facet that is asked for, such as `species`.")


@main.group()
def peer() -> None:
    """Use the scores that other institutions publish."""


@peer.command("add")
@with_store
@click.argument("file")
@click.option("--name", help="What to call the peer. By default, the institution in the file.")
@click.option(
    "--trust",
    type=float,
    help="How far to believe it, from 0 to 1. By default, as far as it agrees with your reviews.",
)
@click.option("--same-names", is_flag=True, help="Its ids for artefacts and people are yours too.")
def peer_add(
    store: TrustStore, file: str, name: str | None, trust: float | None, same_names: bool
) -> None:
    """Take in a peer's RDF export, in place of its earlier one."""
    name = store.peer_add(file, name, trust, same_names)
    added = store.peer_list().filter(peer=name)
    show(added)
    facts = added.row(0, named=True)
    if facts["trust"] and not (facts["annotations"] or facts["set_aside"] or same_names):
        say("It bears on none of your annotations. If you use the same ids, add --same-names.")
    say(f"{name} counts from the next `trustgraph score`.")


@peer.command("list")
@with_store
@format_option
def peer_list(store: TrustStore, format_: str) -> None:
    """List the peers, your trust in each, and what each bears on."""
    show(store.peer_list(), format_)


@peer.command("remove")
@with_store
@click.argument("name")
def peer_remove(store: TrustStore, name: str) -> None:
    """Forget a peer."""
    store.peer_remove(name)
    say(f"Removed {name}, and the scores with it. Run `trustgraph score`.")


@main.command("self-check")
@with_store
@format_option
def self_check(store: TrustStore, format_: str) -> None:
    """Show how past automatic decisions fared when they were reviewed."""
    checks = store.self_check()
    if checks.is_empty() and format_ == "table":
        say("No automatic decision has been reviewed yet. The audit picks of `queue` test them.")
    else:
        show(checks, format_)


@main.command()
@with_store
@click.argument("target")
@_topic_option
@_field_option
@click.option("--count", default=3, show_default=True, help="How many annotators.")
@format_option
def assign(
    store: TrustStore, target: str, topic: str | None, field: str | None, count: int, format_: str
) -> None:
    """Choose whom to ask about an artefact."""
    show(store.assign(target, topic, field, count), format_)


@main.command()
@with_store
@click.argument("target")
@_topic_option
@_field_option
@click.option("--record", is_flag=True, help="Write an accepted value as reviews, for and against.")
@format_option
def resolve(
    store: TrustStore, target: str, topic: str | None, field: str | None, record: bool, format_: str
) -> None:
    """Choose one value among an artefact's rival annotations, by their annotators' expertise."""
    result = store.resolve(target, topic, field, record)
    if format_ == "json":
        lists = {name: getattr(result, name).to_dicts() for name in ("candidates", "expertise")}
        show_json({"value": result.value, "decision": result.decision, **lists})
    else:
        show(result.candidates, format_)
    if format_ == "table" and len(result.expertise):
        click.echo()
        show(result.expertise)
    if result.decision != "accept":
        lead = "No value leads" if result.value is None else f"{result.value} leads, but not enough"
        say(f"{lead}. Review it, or ask more people with `trustgraph assign`.")
    elif result.verdicts.is_empty():
        say(f"Accept {result.value}. Every annotation has been reviewed already.")
    elif record:
        say(f"Accepted {result.value}. Expertise changes with the next `trustgraph score`.")
    else:
        say(f"Accept {result.value}. To reward and penalise the annotators, add --record.")
