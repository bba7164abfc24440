"""From mentions to the terms in them, each with its candidates."""

from dataclasses import dataclass

import polars as pl

from trustgraph.linking import spotting, text
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.lookup import QUERY, look_up
from trustgraph.linking.names import LONGEST_NAME

_PIECE = r"[^,;:/|()\[\]]+"
_AGENTS = ["agent", "person", "organisation"]

# How readily a term matches by chance, where a word with a capital in running text has 1.
PICKED = 0.00001
_KEY_TERM = 0.1
_SMALL_LETTERS = 0.2


@dataclass(frozen=True)
class Terms:
    spots: pl.DataFrame
    """The `term` from `start` to `end` of a `mention`, its `query`, its `suspicion`, and its
    `way`: as the `whole` mention, with other tags of a `group`, as a `piece` of a list, `within`
    a longer key term, or `spotted` in running text."""
    candidates: pl.DataFrame
    """Of each query, as `look_up` gives them."""
    unmatched: pl.DataFrame
    """The mentions in which nothing was found, other than running text."""


def find_terms(mentions: pl.DataFrame, dictionary: Dictionary, barred: pl.Series) -> Terms:
    """A key term is looked up whole, then piece by piece, and only then searched for words."""
    mentions = mentions.filter(pl.col("text").is_not_null(), pl.col("known").is_null())
    running, keywords = mentions.filter("is_running"), mentions.filter(~pl.col("is_running"))
    spots: list[pl.DataFrame] = []
    candidates: list[pl.DataFrame] = []

    def add(found: pl.DataFrame) -> pl.DataFrame:
        """Look these spots up, and return the key terms that still have no candidate."""
        found = found.join(mentions.select("mention", "language", "expected"), on="mention")
        found = found.with_columns(is_spotted=pl.col("way").is_in(["spotted", "within"]))
        queries = found.select(QUERY).unique().with_row_index("query", sum(map(len, spots)))
        found = found.join(queries, on=QUERY, nulls_equal=True)
        candidates.append(look_up(queries, dictionary))
        spots.append(found.select("mention", "start", "end", "term", "query", "suspicion", "way"))
        matched = found.join(candidates[-1], on="query", how="semi")
        return keywords.join(matched, on="mention", how="anti")

    keywords = add(_whole(keywords, dictionary))
    if not (lists := _pieces(keywords)).is_empty():
        keywords = add(lists)
    phrases = keywords.filter(
        text.word_count(text.key("text")) > 1, pl.col("expected").fill_null("concept") == "concept"
    )
    concepts = dictionary.names.filter(kind="concept")
    for texts, names, way in (
        (phrases, concepts, "within"),
        (running, dictionary.names, "spotted"),
    ):
        if not texts.is_empty():
            keywords = add(spotting.spot_text(texts, names).with_columns(way=pl.lit(way)))
    # A barred entity still takes its words, or a worse match would be found in its place.
    allowed = pl.concat(candidates).filter(~pl.col("entity").is_in(barred.implode()))
    return Terms(pl.concat(spots).join(allowed, on="query", how="semi"), allowed, keywords)


def _whole(keywords: pl.DataFrame, dictionary: Dictionary) -> pl.DataFrame:
    keywords = keywords.filter(pl.col("text").str.len_chars() <= LONGEST_NAME)
    tags = keywords.filter(text_type="tag").with_columns(
        group=pl.struct("record", "segment", "annotator").rank("dense")
    )
    groups = tags.select("mention", term="text")
    if not tags.is_empty():
        groups = spotting.spot_groups(tags, dictionary.names)
    # Catalogues write "Rijn, Rembrandt van (1606-1669)".
    name = pl.col("text").str.replace(r"\s*(?:\(.*\)|,[\s\d–-]+)$", "")
    name = name.str.replace(r"^([^,]+), ([^,]+)$", "$2 $1")
    own = pl.when(pl.col("expected").is_in(_AGENTS)).then(name).otherwise("text")
    return keywords.join(groups, on="mention", how="left").select(
        "mention",
        start=pl.lit(0, pl.UInt32),
        end=pl.col("text").str.len_chars(),
        term=pl.coalesce("term", own).str.strip_chars(),
        suspicion=_suspicion(),
        way=pl.when(pl.col("term").is_null()).then(pl.lit("whole")).otherwise(pl.lit("group")),
    )


def _pieces(keywords: pl.DataFrame) -> pl.DataFrame:
    """`Bhopal, Madhya Pradesh` and `flute; drum` hold two terms each. A comma splits no name."""
    piece = pl.col("piece")
    pattern = pl.when(pl.col("expected").is_in(_AGENTS)).then(pl.lit("[^;]+|;"))
    pieces = (
        keywords.with_columns(
            piece=pl.col("text").str.extract_all(pattern.otherwise(pl.lit(f"(?s){_PIECE}|."))),
            suspicion=_suspicion(),
        )
        .filter(piece.list.len() > 1)
        .select("mention", "piece", "suspicion")
        .explode("piece")
        .with_columns(after=piece.str.len_chars().cum_sum().over("mention"))
    )
    start = pl.col("after") - piece.str.strip_chars_start().str.len_chars()
    return pieces.filter(piece.str.len_chars() <= LONGEST_NAME).select(
        "mention",
        "suspicion",
        start=start,
        end=start + piece.str.strip_chars().str.len_chars(),
        term=piece.str.strip_chars(),
        way=pl.lit("piece"),
    )


def _suspicion() -> pl.Expr:
    return (
        pl.when(pl.col("is_picked") | pl.col("expected").is_not_null())
        .then(PICKED)
        .when(text.is_lower("text"))
        .then(_SMALL_LETTERS)
        .otherwise(_KEY_TERM)
    )
