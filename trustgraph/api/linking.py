"""Linking tags, metadata and timed text to the vocabularies in the store."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.errors import InputError
from trustgraph.evidence import Statements
from trustgraph.linking.configuration import Configuration, configuration_of
from trustgraph.publishing import files

if TYPE_CHECKING:
    from trustgraph.linking.run import Linked, Linker

_NO_REPUTATIONS = pl.DataFrame(schema={"annotator": pl.String, "trust": pl.Float64})
_NO_DECISIONS = pl.DataFrame(schema={"id": pl.String, "decision": pl.String})


class Linking(StoreOperations):
    def link(
        self,
        source: str | os.PathLike[str] | pl.DataFrame | None = None,
        output: str | os.PathLike[str] | None = None,
        *,
        configuration: str | Configuration = "default",
        block: Sequence[str] = (),
        running_text: bool = False,
        record: str | None = None,
        cue_source: str = "speech",
        language: str | None = None,
        segment_seconds: float = 30,
    ) -> Linked:
        """Link the store's tags and fields, a table of mentions, or a WebVTT or SRT file.

        Links for the store, and for the timed text of a `record`, are stored as annotations. A
        table is only answered: each row is one term, or with `running_text` a text to search.
        `block` lists entities and classes that are never linked to, with all below them.
        `language` is that of text which states none, and `cue_source` the source of timed text.
        `output` is a table file for the links.
        """
        from trustgraph.linking import timed_text

        name = source if isinstance(source, str | os.PathLike) else ""
        path = None if output is None else _output_path(Path(output), Path(name))
        is_timed = files.extension(Path(name)) in timed_text.EXTENSIONS
        if record is not None and not is_timed:
            raise InputError(
                "--record goes with a .vtt or .srt file. A table has a column `record`."
            )
        linker = self._linker(configuration, block, language)
        if source is None:
            linked = self._link_store(linker, segment_seconds)
        elif is_timed:
            cues = timed_text.read_cues(name, cue_source)
            linked = self._link_store(linker, segment_seconds, cues, record)
        else:
            linked = linker.table(source, running_text)
        if path:
            with files.replacing(path) as file:
                files.TABLE_FORMATS[files.extension(path)](linked.links, file)
        return linked

    def link_candidates(
        self,
        texts: Sequence[str],
        limit: int = 5,
        kind: str | None = None,
        language: str | None = None,
    ) -> pl.DataFrame:
        """The best candidates for each text by itself, of one `kind` of entity if that is given.

        A row has the text's position `query`, then `entity`, `label`, `description`, `kind`,
        `within`, `score`, and whether the linker would have `chosen` it.
        """
        return self._linker("default", language=language).candidates(texts, limit, kind)

    def explain_link(self, id: str) -> dict[str, Any] | None:
        """Why a stored link's entity won, with its rivals and the `text` from `start` to `end`.

        None for any other annotation.
        """
        from trustgraph.linking.explanation import explain

        store = self._existing
        with store.reading() as reader:
            return explain(id, Statements(reader, store.settings.minter))

    def export_edm(self, path: str | os.PathLike[str], accepted: bool = False) -> int:
        """Write the records with their links and linked entities, and return how many there are.

        Links are left out if they are rejected, or with `accepted` unless they are accepted.
        """
        from trustgraph.linking import edm, records

        dictionary, scores = self._linker("default").dictionary, self._scores_if_any()
        with self._evidence() as evidence:
            statements = evidence.background.statements
            stored = records.with_targets(evidence, statements.minter)
            links = edm.exportable(
                stored, scores.annotations if scores else _NO_DECISIONS, accepted
            )
            described = records.record_terms(statements, links["record"], dictionary)
            enriched = edm.enriched(described, links, statements, dictionary)
            edm.write(enriched, Path(path), statements.minter)
        return len(described)

    def _linker(
        self,
        configuration: str | Configuration,
        block: Sequence[str] = (),
        language: str | None = None,
    ) -> Linker:
        from trustgraph.linking.cache import dictionary_of
        from trustgraph.linking.run import Linker

        chosen, dictionary = configuration_of(configuration), dictionary_of(self._existing)
        return Linker(dictionary, chosen, block, language)

    def _link_store(
        self,
        linker: Linker,
        segment_seconds: float,
        cues: pl.DataFrame | None = None,
        record: str | None = None,
    ) -> Linked:
        from trustgraph.linking import records, run

        store, scores = self._existing, self._scores_if_any()
        minter = store.settings.minter
        reputations = (
            scores.expertise.filter(pl.col("topic").is_null()) if scores else _NO_REPUTATIONS
        )
        with self._evidence() as evidence:
            stored = records.with_targets(evidence, minter)
            mentions = run.store_mentions(
                evidence, stored, linker.dictionary, reputations, segment_seconds
            )
        if cues is not None:
            mentions = run.cue_mentions(
                cues, minter.one("artefact", record or ""), mentions, segment_seconds
            )
        linked, batches = linker.store(mentions, stored, minter, keep=cues is None or bool(record))
        store.write(batches)
        return linked


def _output_path(path: Path, source: Path) -> Path:
    if files.extension(path) not in files.TABLE_FORMATS:
        raise InputError(f"Name the output {', '.join(files.TABLE_FORMATS)}, not {path.name}.")
    if path.resolve() == source.resolve():
        raise InputError(f"The links would replace the mentions in {path}. Name another output.")
    return path
