"""Scoring a store, and getting its last run back."""

import json
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError, StoreError
from trustgraph.evidence import read_evidence
from trustgraph.publishing import cube
from trustgraph.publishing.status import remember_counts
from trustgraph.publishing.validation import validated
from trustgraph.rdf import sparql, terms
from trustgraph.scoring.options import Options
from trustgraph.scoring.run import run
from trustgraph.scoring.scores import Scores
from trustgraph.store import Reader, Store

UNSCORED = "The store has no scores yet. Run `trustgraph score`."


def score_store(store: Store, options: Options) -> Scores:
    """Compute and validate scores, and put them in place of the old ones."""
    settings, started = store.settings, datetime.now(UTC)
    with store.scoring() as scoring:
        evidence = read_evidence(scoring.evidence, settings.minter)
        if evidence.annotations.is_empty():
            raise InputError("The store has no annotations to score. Import some first.")
        scores = run(evidence, options)
        remember_counts(store, scoring.evidence.version, evidence.counts)
        del evidence
        try:
            _keep(store, scores)
            with progress.step("Validating and writing the scores"):
                header = cube.header(scores, settings, started)
                scoring.replace_scores(validated(header, cube.chunks(scores, settings.minter)))
        finally:
            _forget_others(store)
    return scores


def last_run(reader: Reader, store: Store) -> dict[str, Any] | None:
    """The `fingerprint`, `parameters`, `method`, `time` and `scored` of the visible run."""
    rows = reader.select(sparql.load("scores/run", run=f"<{store.settings.minter.scores}run>"))
    return dict(_record(rows.row(0))) if len(rows) else None


@lru_cache(maxsize=4)  # a server asks several times a request
def _record(row: tuple[str, ...]) -> dict[str, Any]:
    fingerprint, parameters, method, time, scored = map(pl.lit, row)
    return pl.select(
        fingerprint=terms.text_of(fingerprint),
        parameters=terms.text_of(parameters),
        method=terms.text_of(method),
        time=terms.time_of(time),
        scored=terms.number_of(scored).cast(pl.Int64),
    ).row(0, named=True)


def load_scores(store: Store, record: dict[str, Any]) -> Scores:
    """A run's detail: from the cache or else, as scoring is repeatable, computed again."""
    with suppress(FileNotFoundError):
        return Scores.load(_folder(store, record["fingerprint"]))
    with store.reading_evidence() as reader:
        evidence = read_evidence(reader, store.settings.minter)
        scores = run(evidence, Options(**json.loads(record["parameters"])))
    if scores.fingerprint != record["fingerprint"]:
        raise StoreError(
            "The details of the last run are not on this machine, and the evidence has changed "
            "since. Run `trustgraph score`."
        )
    _keep(store, scores)
    return scores


def _folder(store: Store, fingerprint: str) -> Path:
    # A remote store is not trusted to name a path.
    return store.cache / "runs" / "".join(filter(str.isalnum, fingerprint))


def _keep(store: Store, scores: Scores) -> None:
    folder = _folder(store, scores.fingerprint)
    if folder.exists():
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=folder.parent))
        scores.save(draft)
        draft.rename(folder)
    except (OSError, pl.exceptions.PolarsError) as error:
        if not folder.exists():
            raise StoreError(f"Cannot write to {store.cache}: {error}") from error


def _forget_others(store: Store) -> None:
    with store.reading() as reader:
        record = last_run(reader, store)
    for folder in store.cache.glob("runs/*"):
        if not record or folder.name != record["fingerprint"]:
            shutil.rmtree(folder, ignore_errors=True)
