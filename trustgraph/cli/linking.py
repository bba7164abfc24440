"""`link` and `export-edm`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from trustgraph.cli.app import format_option, main, scheduler_option, with_store
from trustgraph.cli.output import say, show

if TYPE_CHECKING:
    from trustgraph.api import TrustStore


@main.command()
@click.argument("file", required=False)
@click.option("--output", "-o", metavar="FILE", help="Write the links as .csv, .parquet or .xlsx.")
@click.option(
    "--configuration",
    metavar="NAME",
    default="default",
    show_default=True,
    help="default, thesis (Steinmetz's analyses and weights) or popularity (no context).",
)
@click.option(
    "--block", metavar="IRI", multiple=True, help="Never link to this or anything below it."
)
@click.option(
    "--block-list",
    type=click.File(encoding="utf-8-sig", errors="replace"),
    help="A file of such IRIs, one a line.",
)
@click.option("--unmatched", is_flag=True, help="List the terms that match nothing, by frequency.")
@click.option("--running-text", is_flag=True, help="The table holds texts to search, not terms.")
@click.option("--record", metavar="ID", help="The recording of timed text: store its links.")
@click.option(
    "--source",
    "cue_source",
    type=click.Choice(["authoritative", "user", "speech", "ocr"]),
    default="speech",
    show_default=True,
    help="Where timed text comes from.",
)
@click.option("--language", metavar="TAG", help="The language of text that states none.")
@click.option(
    "--segment-seconds",
    type=click.FloatRange(min=0),
    default=30,
    show_default=True,
    help="Timed tags and cues in one window of this length are context for each other.",
)
@format_option
@scheduler_option
@with_store
def link(
    store: TrustStore,
    file: str | None,
    block: tuple[str, ...],
    block_list: TextIO | None,
    unmatched: bool,
    format_: str,
    **options: Any,
) -> None:
    """Link text to the vocabularies in the store.

    With no FILE, link the store's tags and metadata, and keep each link as an annotation to be
    scored and reviewed. FILE is a table with the columns id, record and text (optionally
    language, source, field, segment and date), or timed text as .vtt or .srt.
    """
    listed = (line.strip().strip("<>") for line in block_list or ())
    blocked = [*block, *(line for line in listed if line and not line.startswith("#"))]
    linked = store.link(file, block=blocked, **options)
    if unmatched:
        show(linked.unmatched, format_)
    elif not options["output"] and (file or format_ != "table"):
        show(linked.links, format_)
    say(f"Links: {linked.links['entity'].count():,}.")
    if file is None or options["record"]:
        advice = " Run `trustgraph score` to put them in the queue." if linked.added else ""
        say(f"New annotations: {linked.added:,}.{advice}")
    if len(linked.unmatched) and not unmatched:
        say(f"Terms that match nothing: {len(linked.unmatched):,}. List them with --unmatched.")


@main.command("export-edm")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--accepted", is_flag=True, help="Only accepted links, not all that are not rejected."
)
@with_store
def export_edm(store: TrustStore, file: Path, accepted: bool) -> None:
    """Write the records as EDM, enriched with their links.

    FILE is .rdf or .xml for one document, or .zip for one document a record.
    """
    count = store.export_edm(file, accepted)
    say(f"Records written to {file}: {count:,}.")
    if not count:
        say("Import the records, or accept some linked tags: see `trustgraph queue`.")
