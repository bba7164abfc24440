"""The dictionary of a store, built once for each state of its vocabulary."""

import json
import shutil
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import polars as pl

from trustgraph import progress
from trustgraph.errors import StoreError
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.vocabulary import may_change_vocabulary, read_vocabulary
from trustgraph.rdf import terms
from trustgraph.store import Reader, Store

_MAKERS = f"-{version('trustgraph-store')}-{pl.__version__}"
"""Another trustgraph may build another dictionary, and another Polars hashes differently."""


def dictionary_of(store: Store) -> Dictionary:
    """From the cache, unless the vocabulary has changed.

    A store that reports versions takes all its writes as batches, so looking at the new batches
    is enough. From any other the vocabulary is read again, and compared.
    """
    folder = store.cache / "dictionary"
    # A batch that arrives between these two steps is looked at again next time.
    batches = [entry.id for entry in store.entries()]
    with store.reading_evidence() as reader:
        with suppress(FileNotFoundError):  # not built yet, or replaced while it was being read
            if reader.version is not None and (kept := _if_current(folder, store, batches)):
                return kept
        try:
            return _refreshed(folder, store, reader, batches)
        except OSError as error:
            raise StoreError(f"Cannot keep the dictionary in {folder}: {error}.") from error


def _if_current(folder: Path, store: Store, batches: list[str]) -> Dictionary | None:
    manifest = json.loads((folder / "manifest.json").read_bytes())
    seen = set(manifest["batches"])
    if not seen <= set(batches) or not manifest["built"].endswith(_MAKERS):
        return None
    dictionary = Dictionary.load(folder / manifest["built"])
    if new := set(batches) - seen:
        known = dictionary.entities.select(terms.iri("iri")).to_series()
        minter = store.settings.minter
        if any(may_change_vocabulary(store.triples_of(batch), known, minter) for batch in new):
            return None
        _note(folder, manifest["built"], batches)
    return dictionary


def _refreshed(folder: Path, store: Store, reader: Reader, batches: list[str]) -> Dictionary:
    with progress.step("Reading the vocabulary"):
        vocabulary = read_vocabulary(reader, store.settings.minter)
    built = folder / f"{vocabulary.fingerprint}{_MAKERS}"
    try:
        dictionary = Dictionary.load(built)
    except FileNotFoundError:
        with progress.step("Building the dictionary"):
            dictionary = Dictionary.of(vocabulary)
        _keep(dictionary, built)
    _note(folder, built.name, batches)
    return dictionary


def _keep(dictionary: Dictionary, built: Path) -> None:
    built.parent.mkdir(parents=True, exist_ok=True)
    for old in built.parent.glob("*-*"):
        shutil.rmtree(old, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
        draft = Path(scratch) / "draft"
        draft.mkdir()
        dictionary.save(draft)
        with suppress(OSError):  # another process was first
            draft.rename(built)


def _note(folder: Path, built: str, batches: list[str]) -> None:
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
        json.dump({"built": built, "batches": batches}, draft)
    Path(draft.name).replace(folder / "manifest.json")
