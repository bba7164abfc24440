"""From mentions to links: find terms, gather their candidates, and decide in context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from trustgraph import parallel, progress
from trustgraph.errors import NotFoundError
from trustgraph.linking import negative, odds, text, thesis
from trustgraph.linking.configuration import Configuration
from trustgraph.linking.context import Part
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.disambiguation import disambiguate
from trustgraph.linking.finding import find_terms
from trustgraph.linking.items import gather_items

_PART_CANDIDATES = {"odds": 50_000, "thesis": 10_000}

_CERTAINTY = {
    "exact": 1.0,
    "inflection": 0.9,
    "abbreviation": 0.9,
    "derivation": 0.7,
    "spelling": 0.7,
    "compound": 0.6,
    "within": 0.6,
    "part of a word": 0.4,
}
"""A score is at most this, however lonely the candidate, since the match itself may be wrong."""


@dataclass(frozen=True)
class Analysis:
    spots: pl.DataFrame
    """Each term that has a candidate, with the columns of its mention, its `item`, and the
    winner's `score` and `margin`. `entity` is the winner's IRI, or null on abstaining."""
    candidates: pl.DataFrame
    """Each item's best candidates by `place`: `entity` (an IRI), `label`, `description`, `kind`,
    `within`, `score`, the `matched` name with its `role` and way of `match`, and `scores`."""
    unmatched: pl.DataFrame
    """Each key `term` or tag that matches nothing, with its `count`, the most frequent first."""


def analyse(
    mentions: pl.DataFrame,
    dictionary: Dictionary,
    configuration: Configuration,
    *,
    block: Sequence[str] = (),
    rejected: pl.DataFrame | None = None,
    keep: int = 4,
) -> Analysis:
    """Link completed mentions (see `mentions.complete`). Their order makes no difference.

    `block` lists IRIs that are never linked to, nor is anything below them. `rejected` pairs a
    `target` with an `iri` that it must not get.
    """
    entities = dictionary.entities
    mentions = mentions.with_columns(
        scope=pl.struct("record", "segment").rank("dense") + len(mentions),
        outer=pl.col("record").rank("dense"),
    ).with_columns(scope=pl.when(pl.col("segment").is_null()).then("outer").otherwise("scope"))
    if rejected is None:
        rejected = pl.DataFrame(schema={"target": pl.String, "iri": pl.String})
    with progress.step("Looking terms up"):
        terms = find_terms(mentions, dictionary, _barred(dictionary, block))
        refusals = rejected.join(entities.select("iri", "entity"), on="iri")
        spots, candidates = gather_items(mentions, terms, refusals, dictionary)
    decided = []
    with progress.step("Disambiguating", len(candidates)) as advance:
        parts = _parts(candidates, mentions, dictionary, configuration)
        for result in parallel.map_parts(partial(disambiguate, configuration, max(keep, 2)), parts):
            decided.append(result)
            advance(_PART_CANDIDATES[configuration.model])
    ranked = _described(pl.concat(decided), spots, entities)
    spots = spots.join(_winners(ranked, configuration), on="item").sort("mention", "start")
    doubtful = spots.filter(~pl.col("is_running"), ~pl.col("is_found").any().over("mention"))
    unmatched = pl.concat(rows.select("mention", "text") for rows in (terms.unmatched, doubtful))
    return Analysis(spots, ranked.filter(pl.col("place") < keep), _counted(unmatched.unique()))


def _barred(dictionary: Dictionary, block: Sequence[str]) -> pl.Series:
    entities = dictionary.entities
    named = entities.filter(pl.col("iri").is_in(list(block)))
    if unknown := sorted(set(block) - set(named["iri"])):
        raise NotFoundError(
            f"The vocabulary has no entity or class {unknown[0]} to block. Give its full IRI."
        )
    return pl.concat([entities.filter("is_general")["entity"], dictionary.below(named["entity"])])


def _parts(
    candidates: pl.DataFrame,
    mentions: pl.DataFrame,
    dictionary: Dictionary,
    configuration: Configuration,
) -> Iterator[Part]:
    popular = odds.popularity(dictionary.entities)
    candidates = odds.priors(candidates, dictionary.entities).with_columns(
        popularity=popular.gather(candidates["entity"])
    )
    graph = (
        odds.graph(dictionary, popular)
        if configuration.model == "odds"
        else thesis.graph(dictionary)
    )
    rarity = (len(dictionary.entities) / pl.len().over("word")).log()
    graph |= {
        "topics": negative.topics(dictionary),
        "words": dictionary.words.with_columns(rarity=rarity),
    }
    graph = _around(graph, candidates)
    candidates = _with_turns(candidates).sort("outer", "item", "entity")
    size = _PART_CANDIDATES[configuration.model]
    part = pl.int_range(pl.len()).alias("part")
    candidates = candidates.with_columns(part).with_columns(pl.min("part").over("outer") // size)
    worded = mentions.select("outer", "scope", "text").filter(not graph["words"].is_empty())
    for rows in candidates.partition_by("part") or [candidates]:
        texts = worded.filter(pl.col("outer").is_in(rows["outer"].unique().implode()))
        words = text.content_words(texts.drop("outer")).unique()
        yield Part(rows.with_row_index("row"), words, _around(graph, rows))


def _around(graph: dict[str, pl.DataFrame], candidates: pl.DataFrame) -> dict[str, pl.DataFrame]:
    entities = candidates.select("entity").unique()
    return {name: edges.join(entities, on="entity", how="semi") for name, edges in graph.items()}


def _with_turns(candidates: pl.DataFrame) -> pl.DataFrame:
    """Each item's `turn` in its scope: by confidence, and then the least ambiguous first."""
    weight = (pl.col("label") + pl.col("popularity") + pl.col("anchors")).exp()
    items = candidates.group_by("item").agg(
        pl.first("scope", "confidence"), clarity=(weight.max() / (1 + weight.sum())).round(9)
    )
    turns = items.sort("confidence", "clarity", "item", descending=[True, True, False]).select(
        "item", turn=pl.int_range(pl.len()).over("scope")
    )
    return candidates.join(turns, on="item")


def _described(ranked: pl.DataFrame, spots: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    found = entities[ranked["entity"], ["iri", "label", "description", "kind", "parent"]]
    partial_ = spots.filter(way="within")["item"].implode()
    match = pl.when(pl.col("item").is_in(partial_)).then(pl.lit("within")).otherwise("match")
    return ranked.with_columns(
        *found.select("label", "description", pl.col("kind").cast(pl.String), entity="iri"),
        within=entities["label"].gather(found["parent"]),
        match=match,
        score=pl.col("belief") * match.replace_strict(_CERTAINTY, return_dtype=pl.Float64),
    )


def _winners(ranked: pl.DataFrame, configuration: Configuration) -> pl.DataFrame:
    second = ranked.filter(place=1).select("item", rival="belief", rival_score="score")
    belief, lead = pl.col("belief"), pl.col("belief") - pl.col("rival").fill_null(0)
    is_clear = (belief >= configuration.least_share) & (lead > configuration.least_lead * belief)
    return (
        ranked.filter(place=0)
        .join(second, on="item", how="left")
        .select(
            "item",
            "score",
            "is_found",
            entity=pl.when(is_clear).then("entity"),
            margin=(pl.col("score") - pl.col("rival_score").fill_null(0)).clip(0),
        )
    )


def _counted(unmatched: pl.DataFrame) -> pl.DataFrame:
    counts = unmatched.group_by(key=text.key("text")).agg(
        term=pl.col("text").mode().min(), count=pl.len()
    )
    return (
        counts.filter(pl.col("key") != "")
        .drop("key")
        .sort("count", "term", descending=[True, False])
    )
