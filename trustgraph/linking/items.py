"""Context items (Steinmetz 7.1): a term has one meaning in a scope, however often it occurs."""

import polars as pl

from trustgraph.linking import text
from trustgraph.linking.confidence import with_confidence
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.finding import Terms
from trustgraph.linking.names import ROLE

_POSTHUMOUS_YEARS = 100
_MAKERS = r"(?i)creator$"


def gather_items(
    mentions: pl.DataFrame, terms: Terms, rejected: pl.DataFrame, dictionary: Dictionary
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The spots, each with its `item`; and the candidates of each item that nothing rules out.

    `mentions` have their `scope` and `outer`. `rejected` pairs a `target` with an `entity`.
    """
    terms = _with_known(terms, mentions, dictionary)
    spots = terms.spots.join(mentions, on="mention").with_columns(key=text.key("term"))
    refused = spots.join(rejected, on="target").select("mention", "query", "entity")
    refused = refused.join(terms.candidates, on=["query", "entity"], how="semi")
    is_refused = pl.col("mention").is_in(refused["mention"].implode())
    spots = with_confidence(spots, mentions, dictionary).with_columns(
        is_spotted=pl.col("way").is_in(["spotted", "within"]),
        is_maker=pl.col("field").str.contains(_MAKERS).fill_null(False),
        refuses=pl.when(is_refused).then("target"),
    )
    identity = (
        "scope",
        "key",
        "term",
        "language",
        "expected",
        "way",
        "is_maker",
        "refuses",
        "known",
    )
    spots = spots.sort(identity).with_columns(item=pl.struct(identity).rle_id())
    items = spots.group_by("item", maintain_order=True).agg(
        pl.first("query", "scope", "outer", "key", "is_spotted", "is_maker", "earliest", "latest"),
        pl.max("confidence"),
        suspicion=pl.col("suspicion").log().mean().exp(),
    )
    items = items.with_columns(term=pl.struct("scope", "key").rle_id())
    items = items.with_columns(voice=pl.col("confidence") / pl.len().over("term"))
    barred = spots.join(refused, on=["mention", "query"]).select("item", "entity")
    candidates = items.join(terms.candidates, on="query").join(
        barred, on=["item", "entity"], how="anti"
    )
    return spots, _in_time(candidates, dictionary).sort("item", "entity")


def _with_known(terms: Terms, mentions: pl.DataFrame, dictionary: Dictionary) -> Terms:
    """A mention whose entity is settled is context, with that one candidate."""
    entities = dictionary.entities.select("entity", "kind", known="iri", matched="label")
    first = terms.candidates.select(pl.max("query").fill_null(0) + 1).item()
    known = mentions.join(entities, on="known").with_columns(query=pl.col("entity") + first)
    spots = known.select(
        "mention",
        "query",
        term=pl.coalesce("text", "matched", "known"),
        suspicion=1e-6,
        way=pl.lit("known"),
    )
    candidates = known.unique("query").select(
        "query",
        "entity",
        "kind",
        "matched",
        role=pl.lit("preferred", ROLE),
        match=pl.lit("exact"),
        anchors=pl.lit(0, pl.Float32),
        fit=1.0,
    )
    return Terms(
        pl.concat([terms.spots, spots], how="diagonal_relaxed"),
        pl.concat([terms.candidates, candidates], how="diagonal_relaxed"),
        terms.unmatched,
    )


def _in_time(candidates: pl.DataFrame, dictionary: Dictionary) -> pl.DataFrame:
    """A record is not about what began after it, nor made by someone long dead."""
    lives = dictionary.entities[candidates["entity"], ["begin", "end"]]
    too_late = pl.col("begin") > pl.col("latest")
    # Catalogues give old places their present names, so a young place yields only to a rival.
    too_late &= (pl.col("kind") != "place") | (~too_late).fill_null(True).any().over("item")
    too_early = pl.col("is_maker") & (pl.col("end") + _POSTHUMOUS_YEARS < pl.col("earliest"))
    return (
        candidates.hstack(lives)
        .filter(~(too_late | too_early).fill_null(False))
        .drop(lives.columns)
    )
