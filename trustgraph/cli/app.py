"""The `trustgraph` command, and the options that its subcommands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from trustgraph import __version__, progress
from trustgraph.cli.output import progress_bar
from trustgraph.errors import TrustGraphError


class _Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with progress.shown_by(progress_bar):
                return super().invoke(ctx)
        except TrustGraphError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="trustgraph")
def main() -> None:
    """Work out which crowd and machine annotations to trust, and publish that as linked data.

    New here? Try `trustgraph demo`.
    """


def with_store(command: Callable[..., None]) -> Callable[..., None]:
    """Add --store, and pass the command a `TrustStore` as its first argument."""

    @click.option(
        "--store",
        metavar="FOLDER|URL",
        default="trust-store",
        envvar="TRUSTGRAPH_STORE",
        show_default=True,
        help="A folder, or the URL of a SPARQL endpoint.",
    )
    @wraps(command)
    def opened(store: str, **arguments: Any) -> None:
        from trustgraph.api import TrustStore

        with TrustStore(store) as trust_store:
            command(trust_store, **arguments)

    return opened


def _use_scheduler(context: click.Context, _: click.Parameter, address: str | None) -> None:
    if address:
        from trustgraph.parallel import scheduler

        context.with_resource(scheduler(address))


scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    callback=_use_scheduler,
    expose_value=False,
    help="Run the work that partitions on this Dask scheduler.",
)

format_option = click.option(
    "--format",
    "format_",
    type=click.Choice(["table", "csv", "json"]),
    default="table",
    show_default=True,
    help="How to print the result.",
)
