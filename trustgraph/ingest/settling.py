"""What becomes of ids that come again: nothing, a refusal, or a replacement if asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, structure, verdicts
from trustgraph.ingest import conflicts, removal
from trustgraph.ingest.assembling import Assembly
from trustgraph.ingest.conflicts import Context, Differences
from trustgraph.ingest.reading import Part
from trustgraph.ingest.report import counted
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import PROV
from trustgraph.store import Batch, Entry, Store


@dataclass(frozen=True)
class Settled:
    data: pl.DataFrame
    """The new triples, each with its `document`."""
    notes: list[str]
    add: list[Batch] = field(default_factory=list)
    """Earlier batches, less what is replaced in them."""
    remove: list[str] = field(default_factory=list)


def settle(
    parts: Sequence[Part],
    assembly: Assembly,
    stored: Statements,
    replacing: tuple[Store, Sequence[Entry]] | None,
) -> Settled:
    """`replacing` is the store, and its batches that go as a whole, if the new content wins."""
    data, minter, notes = assembly.data, stored.minter, []
    context = _context(parts, assembly, stored)
    before = None
    for layer in conflicts.layers(data, context):
        if before is not None:
            found = conflicts.compare(layer, Statements(before, minter), context)
            fix = "Import one of the two, or give each its own id."
            _refuse(parts, found, context, minter, "another of these files", fix)
            data = _giving_way(data, found)
            notes += _kept_details(parts, found, minter)
        before = layer if before is None else pl.concat([before, layer])
    found = conflicts.compare(data, stored, context)
    if replacing:
        return _replaced(parts, data, found, context, stored, *replacing, notes)
    fix = "Import again with --replace if this corrects it, or else give it an id of its own."
    _refuse(parts, found, context, minter, "the store", fix)
    return Settled(_giving_way(data, found), notes + _kept_details(parts, found, minter))


def _context(parts: Sequence[Part], assembly: Assembly, stored: Statements) -> Context:
    kinds = [part.table[1].kind if part.table else None for part in parts]
    concepts = map(verdicts.concepts, (Statements(assembly.data, stored.minter), stored))
    return Context(
        tables=[n for n, kind in enumerate(kinds) if kind in ("annotations", "reviews")],
        profiles=[n for n, kind in enumerate(kinds) if kind == "profiles"],
        annotations=pl.concat([structure.target_pairs(stored)["s"], assembly.given["s"]]),
        verdicts=pl.concat(concepts).unique("s", keep="first").select("s", o="value"),
    )


def _refuse(
    parts: Sequence[Part],
    found: Differences,
    context: Context,
    minter: Minter,
    where: str,
    fix: str,
) -> None:
    if len(found.changed):
        clashes = found.changed.with_columns(minter.name("annotation", "s").alias("s"))
        first = clashes.sort("document", "s").row(0, named=True)
        others = clashes["s"].n_unique() - 1
        raise InputError(
            f"{parts[first['document']].name}: the id {first['s']!r} is in {where} as "
            f"{first['old'][:300]}, and here as {first['new'][:300]}"
            + (f"; {counted(others, 'other id')} clash too. " if others else ". ")
            + fix
        )
    profiles = found.details.filter(pl.col("document").is_in(context.profiles))
    if len(profiles):
        named = profiles.with_columns(minter.name("agent", "s").alias("s"))
        document, person, property_ = named.sort(pl.all()).row(0)
        raise InputError(
            f"{parts[document].name}: {where} gives {person!r} another value for {property_}. "
            "Import the right profile by itself, with --replace."
        )


def _giving_way(data: pl.DataFrame, found: Differences) -> pl.DataFrame:
    if found.details.is_empty():
        return _without_restated(data, found.restated)
    kept = data.join(found.details, on=["document", "s", "p"], how="anti")
    return _without_restated(kept, found.restated)


def _without_restated(data: pl.DataFrame, restated: pl.DataFrame) -> pl.DataFrame:
    if restated.is_empty():
        return data
    made = data.filter(pl.col("p") == PROV.wasGeneratedBy).join(restated, on=["document", "s"])
    gone = pl.concat([restated, made.select("document", s="o")])
    return data.join(gone, on=["document", "s"], how="anti")


def _kept_details(parts: Sequence[Part], found: Differences, minter: Minter) -> list[str]:
    sizes = found.details.group_by("document").agg(pl.col("s").n_unique(), pl.col("p").min())
    return [
        f"{parts[document].name}: {counted(size, 'annotation')} had another {property_} already, "
        "which stays. Use --replace to correct it."
        for document, size, property_ in sizes.sort("document").iter_rows()
    ]


def _replaced(
    parts: Sequence[Part],
    data: pl.DataFrame,
    found: Differences,
    context: Context,
    stored: Statements,
    store: Store,
    withdrawn: Sequence[Entry],
    notes: list[str],
) -> Settled:
    """Take the old content out of the batches that stay, with the reviews of that content."""
    entries = store.entries()
    held = removal.stored(store, entries)
    foreign = found.changed.join(held, on="s", how="anti")
    fix = "trustgraph did not import it, so change it where it came from."
    nothing = found.details.clear()
    _refuse(parts, Differences(foreign, nothing, nothing), context, stored.minter, "the store", fix)
    stays = ~pl.col("batch").is_in([entry.id for entry in withdrawn])
    restated = found.restated.join(held.filter(~stays), on="s", how="anti")
    kept = held.filter(stays).join(found.details, on=["s", "p"], how="anti")
    if len(changed := found.changed["s"].unique()):
        statements = Statements(held.drop("batch"), stored.minter)
        responses = removal.responses(statements, changed)
        gone = removal.with_parts(statements, pl.concat([changed, responses]))
        lost = kept.filter(pl.col("s").is_in(responses.implode())).join(data, on="s", how="anti")
        kept = kept.filter(~pl.col("s").is_in(gone.implode()))
        notes = [*notes, f"Replaced the content of {counted(len(changed), 'id')}."]
        if len(lost):
            size = counted(lost["s"].n_unique(), "review")
            notes.append(f"Removed {size} or links, which were about the old content.")
    add, remove = removal.rewritten([entry for entry in entries if entry not in withdrawn], kept)
    return Settled(_without_restated(data, restated), notes, add, remove)
