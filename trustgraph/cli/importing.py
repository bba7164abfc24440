import click

from trustgraph.cli.app import main, with_store


@main.command("import")
@click.argument("files", nargs=-1, required=True)
@with_store
def import_(store, files):
    """Add tables and RDF to the store, all or nothing."""
    store.import_files(*files)
