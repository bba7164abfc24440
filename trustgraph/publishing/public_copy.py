"""An embedded store that holds the public view of another, and nothing else.

Copies lie in the store's cache, so erasing or withdrawing removes them at once, whether or not a
server is running.
"""

import hashlib
import shutil
import time
from pathlib import Path

from trustgraph import __version__
from trustgraph.errors import StoreError
from trustgraph.publishing import exports, runs
from trustgraph.store import Store, open_store
from trustgraph.store.locks import Turns

_BLIND_SECONDS = 600
"""How long a copy lasts where the store cannot tell whether somebody else has changed it."""


def refresh(store: Store, in_use: Path | None = None) -> Path:
    """The folder of a copy of the store as it is now. Older ones go, except for `in_use`."""
    copies = store.cache / "public"
    try:
        store.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with Turns(store.folder / "public.lock", "Waiting for the public view").take():
            folder = copies / _version(store)
            for other in set(copies.glob("*")) - {folder, in_use}:
                shutil.rmtree(other, ignore_errors=True)
            if not folder.exists():
                _copy(store, folder)
    except OSError as error:
        raise StoreError(f"Cannot keep the public view in {copies}: {error}.") from error
    return folder


def _version(store: Store) -> str:
    with store.reading() as reader:
        evidence = reader.version or (store.entries(), time.time() // _BLIND_SECONDS)
        state = (__version__, evidence, runs.last_run(reader, store), store.settings, store.key)
    return hashlib.sha256(repr(state).encode()).hexdigest()[:20]


def _copy(store: Store, folder: Path) -> None:
    batches, draft = set(store.entries()), folder.with_suffix(".draft")
    try:
        copy = open_store(draft)
        copy.configure(store.settings)
        with copy.scoring() as loading:  # the one write that takes its triples in chunks
            loading.replace_scores(exports.everything(store, include_personal=False))
        with store.locked():
            if not batches <= set(store.entries()):
                raise StoreError("Evidence was withdrawn while the public view was being made.")
            draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
