"""Prints the command reference, from the commands' own help. `make docs` saves it."""

from copy import copy

import click

from trustgraph.cli import main
from trustgraph.cli.app import with_store

_WIDTH = {"terminal_width": 96, "max_content_width": 96}
_SHARED = click.command(add_help_option=False)(with_store(lambda: None))


def block(command, context):
    return f"```text\n{command.get_help(context)}\n```\n"


def sections(command, name, parent=None):
    shared, own = {option.name for option in _SHARED.params}, copy(command)
    own.params = [option for option in command.params if option.name not in shared]
    own.add_help_option = False
    context = click.Context(own, parent, name, **_WIDTH)
    yield f"## {context.command_path}\n\n{block(own, context)}"
    for child, subcommand in sorted(getattr(command, "commands", {}).items()):
        if not subcommand.hidden:
            yield from sections(subcommand, child, context)


def page():
    note = "`make docs` generates this page from `--help`. Every command also takes these:\n"
    shared = block(_SHARED, click.Context(_SHARED, None, "trustgraph COMMAND", **_WIDTH))
    return "\n".join(["# Commands\n", note, shared, *sections(main, "trustgraph")])


if __name__ == "__main__":
    print(page(), end="")
