"""The group `campaign`."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from trustgraph.cli.app import format_option, main, with_store
from trustgraph.cli.output import say, show, show_json, show_record

if TYPE_CHECKING:
    import polars as pl

    from trustgraph.api import TrustStore
    from trustgraph.evaluation.campaign.operations import Campaign

_PARTS = ("measures", "comparisons", "properties", "wrong", "strata")
_DISPUTED = 10


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@main.group("campaign", cls=_InOrder)
def group() -> None:
    """Compare enrichment tools: add their results, sample, rate and report."""


_name_option = click.option(
    "--campaign", "name", default="default", show_default=True, help="The campaign's name."
)
_seed_option = click.option(
    "--seed", type=click.IntRange(0, 2**63 - 1), default=0, help="The same seed draws the same."
)


def _with_campaign(command: Callable[..., None]) -> Callable[..., None]:
    @with_store
    @_name_option
    @wraps(command)
    def opened(store: TrustStore, name: str, **arguments: Any) -> None:
        command(store.campaign(name), **arguments)

    return opened


@group.command()
@_with_campaign
@click.argument("file", required=False)
@click.option("--size", type=click.IntRange(1), default=1000, show_default=True, help="How many.")
@click.option("--by", metavar="COLUMN|PROPERTY", help="Draw that many for each of its values.")
@_seed_option
@format_option
def records(campaign: Campaign, file: str | None, format_: str, **options: Any) -> None:
    """Draw evenly spread records to run the tools on, from a table or from the store."""
    show(campaign.records(file, **options), format_)


@group.command()
@_with_campaign
@click.argument("tool")
@click.argument("file", required=False)
@click.option(
    "--link",
    metavar="CONFIGURATION",
    help="FILE holds mentions (record, text): link them with default, thesis or popularity.",
)
@click.option("--running-text", is_flag=True, help="With --link: search each text for names.")
@format_option
def add(campaign: Campaign, tool: str, file: str | None, format_: str, **linking: Any) -> None:
    """Add a tool's results: lines of record;property;entity;confidence;literal.

    Without FILE, the links that TOOL has in the store are taken: those of `trustgraph link` are
    by trustgraph-linker.
    """
    count = campaign.add(tool, file, **linking)
    say(
        f"Enrichments added for {tool}: {count:,}."
        if count
        else "These results were there already."
    )
    show(campaign.coverage(), format_)


@group.command()
@_with_campaign
@click.option(
    "--by",
    type=click.Choice(["tool", "property", "dataset"]),
    default="tool",
    help="Count each tool's enrichments by source property or target data set.",
)
@format_option
def coverage(campaign: Campaign, by: str, format_: str) -> None:
    """Count what each tool enriched."""
    show(campaign.coverage(by), format_)


@group.command()
@_with_campaign
@click.option(
    "--prefer",
    multiple=True,
    metavar="DATASET",
    help="How a preferred data set's IRIs begin; repeat it, best first. "
    "[default: geonames.org, dbpedia.org]",
)
@click.option(
    "--via",
    multiple=True,
    metavar="PROPERTY",
    help="Follow this too, besides owl:sameAs and skos:exactMatch; may be repeated.",
)
@click.option("--unmapped", is_flag=True, help="List the entities that could not be mapped.")
@format_option
def normalise(campaign: Campaign, unmapped: bool, format_: str, **rules: Any) -> None:
    """Map entities to preferred data sets, through the coreference links in the store."""
    counts = campaign.normalise(**rules)
    show(campaign.unmapped() if unmapped else counts, format_)
    if not unmapped and (left := (counts["unmapped"] + counts["ambiguous"]).sum()):
        say(f"{left:,} enrichments could not be mapped. --unmapped lists their entities.")


@group.command()
@_with_campaign
@click.option(
    "--allocation",
    type=click.Choice(["balanced", "report"]),
    default="balanced",
    show_default=True,
    help="Even out the tools' margins of error, or take up to 100 from each agreement set.",
)
@click.option(
    "--size",
    type=click.IntRange(1),
    help="In all if balanced (default: 250 a tool); from each set under the report's rule.",
)
@click.option("--rater", "raters", multiple=True, help="Someone who rates; may be repeated.")
@click.option("--overlap", type=click.IntRange(0), help="How many all raters get. [default: 50]")
@_seed_option
@format_option
def sample(campaign: Campaign, format_: str, **options: Any) -> None:
    """Draw the enrichments to rate from each agreement set, and deal them out."""
    strata = campaign.sample(**options)
    show(strata, format_)
    say(
        f"Drew {strata['drawn'].sum():,} of {strata['size'].sum():,} enrichments. Rate them with "
        "`trustgraph campaign sheets FOLDER`, or in `trustgraph serve`."
    )


@group.command()
@_with_campaign
@click.argument("folder")
@click.option("--rater", "raters", multiple=True, help="Only for this rater; may be repeated.")
def sheets(campaign: Campaign, folder: str, raters: tuple[str, ...]) -> None:
    """Write an xlsx workbook for each rater to fill in. Tool names are hidden."""
    for path in campaign.sheets(folder, raters):
        click.echo(path)


@group.command()
@_with_campaign
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def rate(campaign: Campaign, files: tuple[str, ...]) -> None:
    """Read filled-in sheets back. If any row is invalid, each is named and nothing is taken."""
    recorded = campaign.rate_all(*files)
    for place in recorded.missing:
        say(f"{place}: not rated yet.")
    say(
        f"Recorded {recorded.new:,} ratings; {recorded.unchanged:,} were there already, "
        f"and {len(recorded.missing):,} are missing."
    )


@group.command()
@_with_campaign
@click.option("--missing", is_flag=True, help="List each rating that is missing.")
@format_option
def progress(campaign: Campaign, missing: bool, format_: str) -> None:
    """Show how far each rater is."""
    show(campaign.missing() if missing else campaign.progress(), format_)


@group.command()
@_with_campaign
@click.argument("file", required=False)
@click.option("--pairs", is_flag=True, help="Also give Cohen's kappa for each pair of raters.")
@format_option
def agreement(campaign: Campaign, file: str | None, pairs: bool, format_: str) -> None:
    """Measure how far raters agree, in the campaign or in a table.

    FILE has the columns enrichment, rater and correctness (C, I or U).
    """
    found = campaign.agreement(file)
    lists = {"most_disputed": found.disputed.head(_DISPUTED)}
    lists |= {"pairs": found.pairs} if pairs else {}
    if format_ == "json":
        show_json(found.summary() | {name: rows.to_dicts() for name, rows in lists.items()})
    elif format_ == "csv" and pairs:
        show(found.pairs, format_)
    else:
        show_record(found.summary(), format_)
        for name, rows in lists.items() if format_ == "table" else ():
            _show_titled(name.replace("_", " ").capitalize(), rows)


@group.command()
@_with_campaign
@click.option(
    "--show", "part", type=click.Choice(_PARTS), default="measures", help="Which table to print."
)
@click.option(
    "--output",
    "files",
    multiple=True,
    metavar="FILE",
    help="Also write a page (.html), a Data Cube (.ttl, ...) or a table; may be repeated.",
)
@format_option
def report(campaign: Campaign, part: str, files: tuple[str, ...], format_: str) -> None:
    """Report each tool's precision, pooled recall and F, with 95% intervals."""
    found = campaign.report()
    for file in files:
        found.save(file)
    if part != "measures":
        show(getattr(found, part), format_)
    elif format_ == "table":
        _show_measures(found.table())
    else:
        show(found.table(), format_)
    for message in (*found.notes, *(f"Wrote {file}." for file in files)):
        say(message)


@group.command("list")
@with_store
@format_option
def list_(store: TrustStore, format_: str) -> None:
    """List the campaigns in the store."""
    show(store.campaigns(), format_)


def _show_measures(table: pl.DataFrame) -> None:
    import polars as pl

    def figure(name: str) -> pl.Expr:
        value, low, high = (
            pl.col(name + end).cast(pl.Decimal(4, 3)) for end in ("", "_low", "_high")
        )
        return pl.format("{} ({}-{})", value, low, high)

    for (weighting, standard), rows in table.group_by("weighting", "standard", maintain_order=True):
        most = {"max recall": "maximum_pooled_recall"} if standard == "strict" else {}
        figures = {"precision": "precision", "pooled recall": "pooled_recall", "F": "f_measure"}
        rows = rows.select("tool", **{k: figure(name) for k, name in figures.items()}, **most)
        _show_titled(f"{str(weighting).capitalize()}, {standard}", rows)


def _show_titled(title: str, rows: pl.DataFrame) -> None:
    if len(rows):
        click.secho(f"\n{title}", bold=True)
        show(rows)
