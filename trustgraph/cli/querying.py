"""query, export and validate."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from trustgraph.cli.app import format_option, main, scheduler_option, with_store
from trustgraph.cli.output import say, show, show_json, show_record

if TYPE_CHECKING:
    from trustgraph.api import TrustStore

_MOST_PROBLEMS = 50


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for pair in given:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE. Put SPARQL in quotes.")
    return dict(pair.split("=", 1) for pair in given)


@main.command()
@with_store
@click.argument("text", metavar="[NAME|FILE|SPARQL]", required=False)
@click.argument("parameters", metavar="[NAME=VALUE]...", nargs=-1, callback=_pairs)
@click.option("--limit", type=click.IntRange(0), help="The most rows from a named query.")
@format_option
def query(
    store: TrustStore, text: str | None, parameters: dict[str, str], limit: int | None, format_: str
) -> None:
    """Run a named query, a query file or SPARQL. Without one, list the named queries."""
    import polars as pl

    if "limit" in parameters:
        raise click.UsageError("Give the limit as --limit.")
    result = store.named_queries() if text is None else store.query(text, limit, **parameters)
    if isinstance(result, pl.DataFrame):
        show(result, format_)
    elif isinstance(result, bool):
        show_json(result)
    else:
        # rdflib's Turtle would round doubles.
        click.echo(result.serialize(format="nt", encoding="utf-8"), nl=False)


@main.command()
@with_store
@click.argument("file", type=click.Path(dir_okay=False))
@click.option("--accepted", is_flag=True, help="Only what is fit to publish, for a catalogue.")
@click.option("--include-personal", is_flag=True, help="Real names, profiles and activities too.")
def export(store: TrustStore, file: str, accepted: bool, include_personal: bool) -> None:
    """Write the public view to a file, in the format of its extension.

    \b
    .ttl .nt .nq .trig .jsonld .rdf   evidence and scores
    .csv .parquet .xlsx               the score table
    .json                             accepted annotations as a page for IIIF viewers
    """
    store.export(file, accepted, include_personal)
    people = "with personal data" if include_personal else "with pseudonyms for people"
    say(f"Wrote {file}, {people}.")


@main.command()
@with_store
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--engine",
    type=click.Choice(["shacl", "pyshacl"]),
    default="shacl",
    show_default=True,
    help="pyshacl is the reference, and slow.",
)
@scheduler_option
@format_option
def validate(store: TrustStore, file: str | None, engine: str, format_: str) -> None:
    """Check the store, or an RDF file, with SHACL and the Data Cube's integrity constraints."""
    import polars as pl

    report = store.validate(file, engine)
    problems = pl.DataFrame(
        [asdict(problem) for problem in report.problems],
        dict.fromkeys(("severity", "node", "message"), pl.String),
    )
    facts = {
        "conforms": report.conforms,
        "annotations_and_reviews": report.annotations,
        "observations": report.observations,
        "violations": len(report.violations),
        "warnings": len(report.problems) - len(report.violations),
    }
    if format_ == "json":
        show_json(facts | {"problems": problems.to_dicts()})
    elif format_ == "csv":
        show(problems, format_)
    else:
        show_record(facts)
        if len(problems):
            click.echo()
            show(problems.head(_MOST_PROBLEMS))
        if len(problems) > _MOST_PROBLEMS:
            say(f"These are the first {_MOST_PROBLEMS}. --format csv lists them all.")
    if not report.conforms:
        first = report.violations[0]
        raise click.ClickException(
            f"{file or 'The store'} is invalid. {first.node}: {first.message}"
        )
