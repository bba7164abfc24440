"""Importing: everything is read and checked first, and then written at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Statements
from trustgraph.ingest import settling, sources, stale_links
from trustgraph.ingest.assembling import Assembly, assemble
from trustgraph.ingest.options import Options
from trustgraph.ingest.reading import Part, Source, read_sources
from trustgraph.ingest.report import FileReport, ImportReport, TableReport
from trustgraph.ingest.sources import Location
from trustgraph.rdf import triples
from trustgraph.store import Batch, Entry, Store

KIND = "import"


@dataclass(frozen=True)
class _Plan:
    add: list[Batch]
    remove: list[str]
    report: ImportReport


def import_files(
    store: Store,
    locations: Sequence[Location],
    options: Options,
    replace: bool = False,
    dry_run: bool = False,
) -> ImportReport:
    if not locations:
        raise InputError("Name a file to import.")
    given = [Source.at(location, options) for location in locations]
    # Taking the lock makes the store, which a refused import must not leave behind.
    plan = _plan(store, given, options, replace) if dry_run or not store.exists else None
    if plan and dry_run:
        return plan.report
    with store.locked():
        if plan is None or store.entries():
            plan = _plan(store, given, options, replace)
        stale_links.write_without_them(store, plan.add, plan.remove)
    return plan.report


def withdraw(store: Store, imports: Sequence[Location]) -> list[Entry]:
    with store.locked():
        entries = store.entries()
        found = {entry.id: entry for one in imports for entry in _find(entries, one)}
        stale_links.write_without_them(store, [], list(found))
    return list(found.values())


def _find(entries: Sequence[Entry], which: Location) -> list[Entry]:
    """The import with this id, or else every import of this file."""
    text, files = str(which), [entry for entry in entries if entry.kind == KIND]
    for found in (
        [entry for entry in entries if entry.id == text],
        [entry for entry in files if entry.name in (text, sources.path_of(which))],
        [entry for entry in files if PurePath(entry.name).name == text],
    ):
        if len({entry.name for entry in found}) > 1:
            choices = "; ".join(f"{entry.id} is {entry.name}" for entry in found[:10])
            raise InputError(f"Several imports are called {text}. Give an id: {choices}.")
        if found:
            return found
    raise NotFoundError(f"There is no import {text!r}. `trustgraph imports` lists them.")


def _plan(store: Store, given: Sequence[Source], options: Options, replace: bool) -> _Plan:
    minter, entries = store.settings.minter, store.entries()
    there = set() if replace else {entry.id for entry in entries}
    new = list({source.id: source for source in reversed(given) if source.id not in there}.values())
    new.reverse()
    paths = {source.path for source in new} - {sources.name_of(sources.STANDARD_INPUT)}
    ids = {source.id for source in new}
    earlier = [e for e in entries if e.id in ids or (e.kind == KIND and e.name in paths)]
    with progress.step("Reading the files"), store.reading_evidence() as reader:
        contents = read_sources(new, options, minter)
        stored = Statements(reader if store.exists else triples.of(), minter)
        assembly = assemble(contents.parts, options, stored)
        replacing = (store, earlier) if replace else None
        settled = settling.settle(contents.parts, assembly, stored, replacing)
    batches = _batches(new, contents.parts, settled.data)
    notes = contents.notes + assembly.notes + settled.notes
    if not replace:
        notes += [
            f"{entry.name} was imported before with other content or options, and that import is "
            f"still there. If this one corrects it, run `trustgraph withdraw {entry.id}`."
            for entry in earlier
        ]
    withdrawn = earlier if replace else []
    add, remove = [*settled.add, *batches], [*settled.remove, *(entry.id for entry in withdrawn)]
    if sorted((b.id, len(b.triples)) for b in add) == sorted((e.id, e.triples) for e in withdrawn):
        add, remove, withdrawn, batches = [], list(settled.remove), [], []  # replaced by itself
    reports = _reports(new, batches, contents.parts, assembly)
    files = [reports.pop(s.id, FileReport(s.name, s.id, is_new=False)) for s in given]
    return _Plan(add, remove, ImportReport(files, notes, withdrawn))


def _source_ids(parts: Sequence[Part]) -> pl.Expr:
    return pl.lit(pl.Series([part.source.id for part in parts], dtype=pl.String)).gather("document")


def _batches(new: Sequence[Source], parts: Sequence[Part], data: pl.DataFrame) -> list[Batch]:
    if len(new) == 1:
        return [Batch(new[0].id, KIND, new[0].path, data.drop("document"))]
    held = data.select("s", "p", "o", source=_source_ids(parts)).partition_by(
        "source", as_dict=True, include_key=False
    )
    return [Batch(s.id, KIND, s.path, held.get((s.id,), triples.of())) for s in new]


def _reports(
    new: Sequence[Source], batches: Sequence[Batch], parts: Sequence[Part], assembly: Assembly
) -> dict[str, FileReport]:
    def count(*conditions: pl.Expr) -> pl.Expr:
        return pl.col("s").filter(*conditions).n_unique()

    is_review = pl.col("is_review")
    counts = (
        assembly.given.group_by(source=_source_ids(parts))
        .agg(
            annotations=count(~is_review),
            reviews=count(is_review),
            unscorable=count(~is_review) - count(~is_review, pl.col("is_scorable")),
        )
        .rows_by_key("source", named=True, unique=True)
    )
    tables: dict[str, list[TableReport]] = {source.id: [] for source in new}
    for part in parts:
        if part.table:
            table, layout = part.table
            tables[part.source.id].append(
                TableReport(part.name, layout.kind, len(table.cells), layout.columns, layout.others)
            )
    names = {source.id: source.name for source in new}
    return {
        batch.id: FileReport(
            names[batch.id],
            batch.id,
            triples=len(batch.triples),
            tables=tables[batch.id],
            **counts.get(batch.id, {}),
        )
        for batch in batches
    }
