"""One small interface to a SPARQL store, with the embedded and the remote store behind it."""

import os
from pathlib import Path

from trustgraph.store.interface import Answer, Batch, Entry, Reader, Scoring, Store
from trustgraph.store.settings import Settings

__all__ = ["Answer", "Batch", "Entry", "Reader", "Scoring", "Settings", "Store", "open_store"]


def open_store(location: str | os.PathLike[str]) -> Store:
    """The store in a folder. It is created by the first write."""
    from trustgraph.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(location))
