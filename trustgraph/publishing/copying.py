"""One store's evidence as a batch of another, for scoring a store that cannot be written."""

import hashlib

from trustgraph import progress
from trustgraph.errors import InputError
from trustgraph.rdf import triples
from trustgraph.store import Batch, Settings, Store


def copy_evidence(source: Store, name: str, copy: Store) -> None:
    """The copy is an import called `name`, and takes the place of an earlier one of that name."""
    with progress.step(f"Reading {name}"), source.reading_evidence() as reader:
        data = triples.concat(reader.triples())
    if data.is_empty():
        raise InputError(f"{name} has no evidence to score.")
    if source.folder == copy.folder:
        raise InputError("That is the store itself. Leave out --into.")
    digest = hashlib.blake2b(name.encode(), digest_size=10)
    for chunk in data.sort("s", "p", "o").iter_slices(100_000):
        digest.update(triples.to_bytes(chunk))
    batch = Batch(digest.hexdigest(), "import", str(name), data)
    with copy.locked():
        entries = copy.entries()
        if not entries and copy.settings == Settings():
            copy.configure(source.settings)
        earlier = [one.id for one in entries if one.name == name and one.id != batch.id]
        copy.write([batch], remove=earlier)
