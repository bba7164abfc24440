"""One small interface to a SPARQL store, with the embedded and the remote store behind it."""

import os
from pathlib import Path

from trustgraph.store.interface import Answer, Batch, Entry, Reader, Scoring, Store
from trustgraph.store.remote.address import Address, Connection, is_url
from trustgraph.store.settings import Settings

__all__ = [
    "Answer",
    "Batch",
    "Connection",
    "Entry",
    "Reader",
    "Scoring",
    "Settings",
    "Store",
    "locate",
    "open_store",
]


def locate(location: str | os.PathLike[str], connection: Connection | None = None) -> str:
    """A store's location, fit to be shown and to be opened: a URL's secrets are not in its text."""
    text = os.fspath(location)
    return Address.of(text, connection) if is_url(location) else text


def open_store(location: str | os.PathLike[str]) -> Store:
    """The store at a SPARQL endpoint, or in a folder, which the first write creates."""
    if is_url(location):
        from trustgraph.store.remote.store import RemoteStore

        return RemoteStore(Address.of(os.fspath(location)))
    from trustgraph.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(location))
