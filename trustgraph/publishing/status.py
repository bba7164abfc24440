"""Counts of the evidence, remembered until it changes."""

import json
from contextlib import suppress
from dataclasses import asdict

from trustgraph.errors import InputError
from trustgraph.evidence import Counts, Statements, read_raw
from trustgraph.publishing.files import replacing
from trustgraph.store import Store


def count_evidence(store: Store) -> Counts:
    with store.reading_evidence() as reader:
        with suppress(FileNotFoundError):
            known = json.loads((store.cache / "counts.json").read_bytes())
            if known["version"] == reader.version:
                return Counts(**known["counts"])
        counts = read_raw(Statements(reader, store.settings.minter)).counts
    remember_counts(store, reader.version, counts)
    return counts


def remember_counts(store: Store, version: str | None, counts: Counts) -> None:
    if version is not None:
        with suppress(OSError, InputError):  # whoever may only read the store counts each time
            store.cache.mkdir(exist_ok=True)
            with replacing(store.cache / "counts.json") as file:
                file.write(json.dumps({"version": version, "counts": asdict(counts)}).encode())
