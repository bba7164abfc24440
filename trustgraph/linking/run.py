"""A linking run on a table, on timed text, or on a store's own tags and fields."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Evidence
from trustgraph.evidence.model import conform
from trustgraph.ingest.named_tables import Source, table_of
from trustgraph.linking import annotations, records, tables, text
from trustgraph.linking.configuration import Configuration
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.fields import EXPECTED
from trustgraph.linking.linker import analyse
from trustgraph.linking.mentions import MENTIONS, complete
from trustgraph.linking.timed_text import segment_of
from trustgraph.rdf.minting import Minter
from trustgraph.store import Batch


@dataclass(frozen=True)
class Linked:
    links: pl.DataFrame
    """`id`, `entity`, `score` and `margin`. A table of mentions is answered row for row, with no
    entity where the linker abstains. Other input gives a row for each link, with its `start`,
    `end` and `text`."""
    unmatched: pl.DataFrame
    """Each key `term` or tag that matches nothing, with its `count`, the most frequent first."""
    added: int = 0
    """How many links were new, and have been stored as annotations."""


@dataclass(frozen=True)
class Linker:
    dictionary: Dictionary
    configuration: Configuration
    block: Sequence[str] = ()
    language: str | None = None
    """Of text that states none."""

    def __post_init__(self) -> None:
        if self.dictionary.names.is_empty():
            raise NotFoundError(
                "The store has no vocabulary to link to. "
                "Add a thesaurus or gazetteer with `trustgraph import FILE`."
            )
        if self.language and not pl.select(text.primary_language(pl.lit(self.language))).item():
            raise InputError(f"{self.language!r} is not a language's tag. Give one such as nl.")

    def table(self, source: Source, is_running: bool = False) -> Linked:
        table = table_of(source, tables.COLUMNS)
        mentions = complete(tables.table_mentions(table, is_running), self.language)
        analysis = analyse(mentions, self.dictionary, self.configuration, block=self.block)
        links = (
            tables.every_link(analysis.spots)
            if is_running
            else tables.one_link_each(mentions, analysis.spots)
        )
        return Linked(links, analysis.unmatched)

    def candidates(self, texts: Sequence[str], limit: int, kind: str | None) -> pl.DataFrame:
        if kind is not None and kind not in EXPECTED:
            raise InputError(f"There is no kind {kind!r}. Choose from {', '.join(EXPECTED)}.")
        rows = pl.DataFrame({"text": texts}, {"text": pl.String}).with_row_index("record")
        mentions = rows.with_columns(is_picked=True, expected=pl.lit(kind))
        analysis = analyse(
            complete(mentions, self.language), self.dictionary, self.configuration, keep=limit
        )
        items = analysis.spots.unique("mention", keep="first")
        return (
            items.select("item", query="mention", winner="entity")
            .join(analysis.candidates, on="item")
            .sort("query", "place")
            .select(
                *("query", "entity", "label", "description", "kind", "within", "score"),
                chosen=pl.col("entity").eq_missing(pl.col("winner")),
            )
        )

    def store(
        self, mentions: pl.DataFrame, stored: pl.DataFrame, minter: Minter, keep: bool
    ) -> tuple[Linked, list[Batch]]:
        """Link mentions that have a target, beside the annotations that are `stored`.

        With `keep`, the new links come as a batch to be written.
        """
        rejected = stored.filter("is_entity", ~pl.col("right")).select(target="on", iri="concept")
        analysis = analyse(
            complete(mentions, self.language),
            self.dictionary,
            self.configuration,
            block=self.block,
            rejected=rejected,
        )
        new = annotations.new_links(analysis, stored) if keep else analysis.spots.clear()
        wanted = analysis.spots.drop_nulls("target")
        links = tables.every_link(wanted).sort("id", "start", "text", "entity")
        batches = (
            [annotations.batch_of(new, analysis, self.configuration, minter)] if len(new) else []
        )
        return Linked(links, analysis.unmatched, len(new)), batches


def store_mentions(
    evidence: Evidence,
    stored: pl.DataFrame,
    dictionary: Dictionary,
    reputations: pl.DataFrame,
    segment_seconds: float,
) -> pl.DataFrame:
    statements = evidence.background.statements
    described = records.record_terms(statements, stored["record"], dictionary)
    tags = records.tag_mentions(stored, evidence, reputations, statements.minter, segment_seconds)
    return pl.concat([records.field_mentions(statements, described), tags])


def cue_mentions(
    cues: pl.DataFrame,
    record: str,
    in_store: pl.DataFrame,
    segment_seconds: float,
) -> pl.DataFrame:
    """The cues of one recording, with what the store says of that `record` as their context."""
    mentions = cues.with_columns(
        id="fragment",
        record=pl.lit(record),
        target=pl.lit(record),
        segment=segment_of("start_ms", segment_seconds),
        is_running=True,
    )
    context = in_store.filter(record=record).drop("target")
    return pl.concat([conform(mentions, MENTIONS), conform(context, MENTIONS)])
