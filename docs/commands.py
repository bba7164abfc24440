"""Prints the command reference, from the commands' own help. `make docs` saves it."""

import click

from trustgraph.cli import main


def sections(command, name, parent=None):
    width = {"terminal_width": 96, "max_content_width": 96}
    context = click.Context(command, parent, name, **command.context_settings, **width)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child, subcommand in sorted(getattr(command, "commands", {}).items()):
        if not subcommand.hidden:
            yield from sections(subcommand, child, context)


def page():
    note = "`make docs` generates this page from `--help`.\n"
    return "\n".join(["# Commands\n", note, *sections(main, "trustgraph")])


if __name__ == "__main__":
    print(page(), end="")
