"""The `trustgraph` command, and the options that its subcommands share."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from trustgraph import __version__, progress
from trustgraph.cli.output import progress_bar
from trustgraph.errors import TrustGraphError

_SECTIONS = {
    "Getting started": "demo init import status score query export validate",
    "Reviewing": "serve token queue review explain experts assign resolve self-check",
    "Linking and comparing": "link export-edm evaluate campaign",
    "Sharing and correcting": "publish peer imports withdraw erase",
}


class _Main(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name, self.commands[name].get_short_help_str(200)) for name in names.split()]
                )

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


_CONNECTION: dict[str, dict[str, Any]] = {
    "update_url": {"metavar": "URL", "help": "The endpoint's update URL, if it is unusual."},
    "data_url": {"metavar": "URL", "help": "Its Graph Store Protocol URL, or `none`."},
    "timeout": {
        "metavar": "SECONDS",
        "type": float,
        "default": 300,
        "help": "How long it may stay silent.  [default: 300]",
    },
}


def connection_options(role: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add --ROLE-update-url and the like, for the fields of a `Connection`."""

    def added(command: Callable[..., None]) -> Callable[..., None]:
        for name, settings in reversed(_CONNECTION.items()):
            flag, variable = f"--{role}-{name}".replace("_", "-"), f"TRUSTGRAPH_{role}_{name}"
            command = click.option(flag, envvar=variable.upper(), **settings)(command)
        return command

    return added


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
    @click.option(
        "--evidence-graph",
        "evidence_graphs",
        metavar="IRI",
        multiple=True,
        envvar="TRUSTGRAPH_EVIDENCE_GRAPHS",
        help="Read only this graph of the endpoint, beside what was imported. Repeatable.",
    )
    @connection_options("store")
    @wraps(command)
    def opened(store: str, evidence_graphs: tuple[str, ...], **arguments: Any) -> None:
        from trustgraph.api import TrustStore

        gc.freeze()  # or a tenth of a short command goes to searching modules for garbage
        from trustgraph.store import Connection

        settings = {name: arguments.pop(f"store_{name}") for name in _CONNECTION}
        connection = Connection(evidence_graphs=evidence_graphs, **settings)
        with TrustStore(store, connection) as trust_store:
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
