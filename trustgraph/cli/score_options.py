"""The fields of `Options` as command-line options, passed on under the same names."""

from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any

import click

from trustgraph.scoring.options import Options

Command = Callable[..., None]


def score_options(command: Command) -> Command:
    """Add every option of a scoring run."""
    return _decorate(command, fields(Options))


def method_options(command: Command) -> Command:
    """As `score_options` without --method, for a command that takes several methods."""
    return _decorate(command, tuple(each for each in fields(Options) if each.name != "method"))


def _decorate(command: Command, options: tuple[Field[Any], ...]) -> Command:
    for option in reversed(options):
        declared = option.metadata
        users = declared.get("methods", ())
        scope = f" For {', '.join(users)}." if len(users) <= 3 else " Not for fused."
        command = click.option(
            "--" + option.name.replace("_", "-"),
            type=click.Choice(declared["choices"]) if "choices" in declared else declared["kind"],
            is_flag=declared["kind"] is bool,
            default=option.default,
            show_default=True,
            metavar=declared.get("metavar"),
            help=declared["help"] + (scope if users else ""),
        )(command)
    return command
