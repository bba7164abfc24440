"""`import`, and the commands that take things out again."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import cell, say, show, show_json

if TYPE_CHECKING:
    from trustgraph.api import TrustStore
    from trustgraph.ingest import FileReport, TableReport

_SCORE_AGAIN = "Any scores were removed too. Run `trustgraph score` for new ones."


def _columns(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for choice in given:
        if "=" not in choice:
            raise click.BadParameter(f"Write {choice!r} as ROLE=NAME, such as tag=Label.")
    pairs = (choice.split("=", 1) for choice in given)
    return {role.strip().lower(): header.strip() for role, header in pairs}


def _verdicts(flag: str, meaning: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        flag,
        metavar="VALUES",
        multiple=True,
        callback=lambda _, __, given: ",".join(given),
        help=f"Comma-separated verdicts that count {meaning}.",
    )


@main.command("import")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--column",
    "columns",
    metavar="ROLE=NAME",
    multiple=True,
    callback=_columns,
    help="The header for a role, such as tag=Label. With no NAME, no column has the role.",
)
@_verdicts("--accept", "for an annotation")
@_verdicts("--reject", "against it")
@_verdicts("--ignore", "neither way")
@click.option(
    "--kind",
    type=click.Choice(["annotations", "reviews", "profiles", "artefacts"]),
    help="What the tables hold, if their headers do not show it.",
)
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 03/04/2024, if the other dates do not show it.",
)
@click.option("--replace", is_flag=True, help="Replace earlier imports of these files and ids.")
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and write nothing.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="How to print the report.",
)
@with_store
def import_(store: TrustStore, files: tuple[str, ...], format_: str, **options: Any) -> None:
    """Add tables, RDF or annotation tools' JSON to the store, all or nothing.

    A table (CSV, TSV, xlsx, Parquet, JSON Lines) needs columns for the annotator, target and tag,
    and may have id, time, verdict and reviewer. A FILE may be compressed, an archive, a folder,
    or - for standard input.
    """
    report = store.import_files(*files, **options)
    if format_ == "json":
        show_json(asdict(report))
        return
    for file in report.files:
        click.echo(cell(_summary(file)))
        for table in file.tables:
            _show_columns(table, file)
    for note in report.notes:
        say(note)
    for entry in report.withdrawn:
        say(f"In place of the import {entry.id} of {entry.name}.")
    if options["dry_run"]:
        say("This was a dry run: nothing was written.")
    elif any(file.is_new for file in report.files):
        elsewhere = "" if store.location == "trust-store" else " with the same --store"
        say(f"Imported. Next, run `trustgraph score`{elsewhere}.")


def _summary(file: FileReport) -> str:
    from trustgraph.ingest.report import counted

    if not file.is_new:
        return f"{file.name}: imported before, so nothing was added"
    counts = {"annotation": file.annotations, "review": file.reviews}
    found = [counted(count, noun) for noun, count in counts.items() if count]
    if file.unscorable:
        found[0] += f" ({file.unscorable:,} kept but not scorable: no body, a reply or a painting)"
    return f"{file.name}: {', '.join([*found, counted(file.triples, 'triple')])}"


def _show_columns(table: TableReport, file: FileReport) -> None:
    from trustgraph.ingest.report import counted

    where = "" if table.name == file.name else f"{table.name}: "
    lines = [f"{where}{counted(table.rows, 'row')} of {table.kind}"]
    lines += [f"  {role:<12}from {header!r}" for role, header in table.columns.items()]
    if table.others:
        fate = "unused" if table.kind in ("annotations", "reviews") else "also kept"
        lines.append(f"  {fate:<12}{', '.join(map(repr, table.others))}")
    for line in lines:
        click.echo(cell(f"  {line}"))


@main.command()
@format_option
@with_store
def imports(store: TrustStore, format_: str) -> None:
    """List what has been imported, with the ids that `withdraw` takes."""
    show(store.imports(), format_)


@main.command()
@click.argument("which", metavar="ID|FILE...", nargs=-1, required=True)
@with_store
def withdraw(store: TrustStore, which: tuple[str, ...]) -> None:
    """Take an import back. What another import also holds stays."""
    for entry in store.withdraw(*which):
        say(f"Withdrew {entry.id}, {entry.name}.")
    say(_SCORE_AGAIN)


@main.command()
@click.argument("person")
@click.option("--dry-run", is_flag=True, help="Count what would go, and remove nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first. Only a terminal is asked.")
@with_store
def erase(store: TrustStore, person: str, dry_run: bool, yes: bool) -> None:
    """Remove a person for good: their profile, annotations and reviews, and every mention."""
    from trustgraph.ingest.report import counted

    if not (yes or dry_run) and sys.stdin.isatty():
        click.confirm(f"Erase {person} and all their work for good?", abort=True, err=True)
    erased = store.erase(person, dry_run)
    say(
        f"{'Would erase' if dry_run else 'Erased'} {person}, with "
        f"{counted(erased.annotations, 'annotation')} and {counted(erased.reviews, 'review')} "
        f"of theirs, and {counted(erased.responses, 'response')} to those annotations."
    )
    for note in erased.notes:
        say(note)
    if not dry_run:
        say(f"{_SCORE_AGAIN} Your own files, earlier exports and published copies are unchanged.")
