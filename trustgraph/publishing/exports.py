"""What each kind of export holds."""

import json
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError
from trustgraph.evidence import Statements, read_evidence
from trustgraph.publishing import accepted, files
from trustgraph.publishing.cube import with_artefacts
from trustgraph.publishing.pseudonyms import Pseudonyms
from trustgraph.publishing.public import public_view
from trustgraph.rdf.triples import Triples
from trustgraph.scoring.scores import SCORE_TABLE, Scores
from trustgraph.store import Store

_PAGE = ".json"


def needs_scores(path: Path, only_accepted: bool) -> bool:
    """Whether this export is made from a run. Refuses a name that gives no format."""
    extension = files.extension(path)
    known = (*files.RDF_FORMATS, *files.TABLE_FORMATS, _PAGE)
    if extension not in known:
        raise InputError(f"{path} names no format. End it in one of: {' '.join(known)}.")
    return only_accepted or extension not in files.RDF_FORMATS


def export(
    store: Store, path: Path, scores: Scores | None, only_accepted: bool, include_personal: bool
) -> None:
    extension, minter = files.extension(path), store.settings.minter
    with progress.step(f"Writing {path}"), files.replacing(path) as file:
        if scores is None:
            data = everything(store, include_personal)
            files.write_rdf(data, file, files.RDF_FORMATS[extension], minter)
            return
        rows = scored_rows(store, scores, only_accepted or extension == _PAGE, include_personal)
        if extension in files.TABLE_FORMATS:
            files.TABLE_FORMATS[extension](rows.select(SCORE_TABLE), file)
        elif extension == _PAGE:
            page = accepted.annotation_page(rows, minter)
            file.write(json.dumps(page, ensure_ascii=False).encode())
        else:
            with store.reading_evidence() as reader:
                data = iter([accepted.catalogue(rows, Statements(reader, minter))])
            files.write_rdf(data, file, files.RDF_FORMATS[extension], minter)


def everything(store: Store, include_personal: bool) -> Iterator[Triples]:
    """The evidence and the scores: the public view, unless personal data is asked for."""
    with store.reading() as reader:
        if include_personal:
            yield from reader.triples()
        else:
            yield from public_view(reader.triples(), store.settings.minter, store.key)


def scored_rows(
    store: Store, scores: Scores, only_accepted: bool, include_personal: bool
) -> pl.DataFrame:
    """A run's annotations with their `artefact`, by target and then most trusted first."""
    minter = store.settings.minter
    rows = with_artefacts(scores.annotations, minter)
    with store.reading_evidence() as reader:
        if only_accepted:
            rows = accepted.still_accepted(rows, read_evidence(reader, minter))
        if not include_personal:
            rows = Pseudonyms.read(Statements(reader, minter), store.key).of_annotations(rows)
    return rows.sort("target", -pl.col("trust"), "tag", "id")
