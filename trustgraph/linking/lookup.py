"""A term's candidates (Steinmetz 8.2.2). A looser match is tried only where none is closer."""

from collections.abc import Callable

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import OSA

from trustgraph.linking import fields, text
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.entities import KIND
from trustgraph.linking.properties import NAMED_KINDS

QUERY = ("term", "language", "expected", "is_spotted")
"""What the candidates depend on."""

_ROLES = {
    "preferred": 1.0,
    "unqualified": 0.7,
    "alternative": 0.4,
    "redirect": 0.4,
    "hidden": 0.3,
    "anchor": 0.3,
    "disambiguation": 0.3,
    "family name": 0.4,
    "short name": 0.1,
    "acronym": 0.3,
}
_OTHER_LANGUAGE = 0.2
_NO_LANGUAGE = 0.8
_WRONG_CASE = 0.02
_WORST_RANK = 0.2

_COMPOUNDING = ["af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"]
_DERIVING = r"(?:i?ans?|ese|ish|ites?|i?ers?|ist(?:e|s|es|en)?|is?|ns?)$"
_SHORTEST_PART = 4
_LONG_WORD = 8
_TERMS_AT_ONCE = 5_000
_LONGEST_WORD = 40
_MANY_PARTS = 10

Matcher = Callable[[pl.DataFrame, pl.DataFrame], pl.DataFrame]


def look_up(queries: pl.DataFrame, dictionary: Dictionary) -> pl.DataFrame:
    """The candidates of each `query`, which has the columns `QUERY`.

    A row has the `entity`, its `kind`, the `matched` label and its `role`, the way of `match`,
    the label's `anchors`, and its `fit` from 0 to 1.
    """
    queries = (
        queries.with_columns(key=text.key("term"))
        .filter(pl.col("key") != "")
        .with_columns(stem=text.stem("key"))
        .with_columns(sound=text.sound("stem"))
    )
    names = dictionary.names.with_row_index("name")
    is_region = dictionary.entities["descendants"].gather(names["entity"]) >= _MANY_PARTS
    names = names.with_columns(is_region=is_region & (names["kind"] == "place"))
    tiers: list[dict[str, Matcher]] = [
        {"exact": _exact, "abbreviation": _abbreviated},
        {"inflection": _inflected, "derivation": _derived},
        {"spelling": _misspelt},
        {"compound": _head},
        {"part of a word": _modifier},
    ]
    found = []
    for tier in tiers:
        hits = pl.concat(
            matcher(queries, names).select("query", "name", match=pl.lit(match))
            for match, matcher in tier.items()
        )
        found.append(_weighed(hits, queries, names))
        queries = queries.join(found[-1], on="query", how="anti")
        if "inflection" in tier:
            queries = queries.filter(~pl.col("is_spotted"))
        if queries.is_empty():
            break
    return pl.concat(found)


def _weighed(hits: pl.DataFrame, queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """The best of each entity's matching names, where the entity is of a kind that is expected."""
    columns = ("entity", "kind", "label", "language", "role", "rank", "anchors", "is_code")
    rows = hits.hstack(names[hits["name"], columns].rename({"language": "written_in"})).join(
        queries.select("query", *QUERY), on="query"
    )
    allowed = pl.col("expected").replace_strict(
        fields.EXPECTED, default=None, return_dtype=pl.List(KIND)
    )
    is_name = pl.col("kind").is_in(NAMED_KINDS)
    is_foreign = (pl.col("language") != pl.col("written_in")).fill_null(False)
    is_miscased = pl.col("is_code") & ~text.is_capitals("term") & (pl.col("role") != "preferred")
    language = (
        pl.when(is_foreign)
        .then(_OTHER_LANGUAGE)
        .when(pl.coalesce("language", pl.lit("")) == pl.coalesce("written_in", pl.lit("")))
        .then(1.0)
        .otherwise(_NO_LANGUAGE)
    )
    # A term of unknown language is likelier to be what many languages call by it.
    agreeing = pl.len().over("query", "entity") / pl.len().over("query", "entity").max().over(
        "query"
    )
    fit = (
        pl.col("role").replace_strict(_ROLES, return_dtype=pl.Float64)
        * (_WORST_RANK + (1 - _WORST_RANK) * pl.col("rank"))
        * language
        * pl.when(is_name | pl.col("language").is_not_null()).then(1).otherwise(agreeing.sqrt())
        * pl.when(is_miscased).then(_WRONG_CASE).otherwise(1)
    )
    is_loose = ~pl.col("match").is_in(["exact", "abbreviation"])
    is_stray = is_miscased | (is_foreign & ~is_name) | (is_name & is_loose)
    return (
        rows.filter(
            allowed.list.contains(pl.col("kind")).fill_null(True),
            ~(pl.col("is_spotted") & is_stray),
            ~is_name | ~pl.col("term").str.contains(r"^\p{Ll}.?$"),
            ~(is_miscased & (pl.col("role") == "acronym")),
        )
        .select("query", "entity", "kind", "role", "match", "anchors", matched="label", fit=fit)
        .sort("fit", "match", "matched", "role", descending=[True, False, False, False])
        .unique(["query", "entity"], keep="first")
    )


def _on(form: str, queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    return queries.select("query", form).join(names.select("name", form), on=form)


def _exact(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    return _on("key", queries, names)


def _inflected(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    return _on("stem", queries, names)


def _abbreviated(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """`Calif.`, `Ky.` and `Fla.`: a region's first letters, or its first and its last."""
    short = queries.filter(pl.col("term").str.contains(r"^\p{Lu}\p{Ll}{1,4}\.$"))
    regions = names.filter("is_region", role="preferred").select("name", full="key")
    key, full = pl.col("key"), pl.col("full")
    is_contraction = full.str.starts_with(key.str.head(-1)) & full.str.ends_with(key.str.tail(1))
    return short.join(regions, left_on=key.str.head(1), right_on=full.str.head(1)).filter(
        full.str.starts_with(key) | is_contraction, text.word_count(full) == 1
    )


def _derived(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """`Minnesotan` for Minnesota, `guitarist` for guitar."""
    bases = queries.filter(pl.col("key").str.contains(_DERIVING)).with_columns(
        base=pl.col("key").str.replace(_DERIVING, "")
    )
    bases = bases.filter(text.sound("base").str.len_chars() >= _SHORTEST_PART)
    spelt = pl.concat(
        bases.select("query", sound=text.sound(text.stem(pl.col("base") + ending)))
        for ending in ("", "a", "ia")
    )
    sources = names.select("name", "sound", "is_region", "kind")
    return _on("sound", spelt, sources.filter(pl.col("is_region") | (pl.col("kind") == "concept")))


def _misspelt(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Names that sound the same, or else are one slip away after the first letter.

    One slip leaves a name's first or second half whole, so only names that share a half with
    the term are compared with it.
    """
    sound, length = pl.col("sound"), pl.col("sound").str.len_chars().cast(pl.Int32)
    queries = queries.filter(
        pl.col("key").str.len_chars() > _SHORTEST_PART, ~pl.col("key").str.contains(r"\d")
    )
    same = _on("sound", queries, names).drop("sound")
    asked = queries.join(same, on="query", how="anti").filter(length > _SHORTEST_PART)
    if asked.is_empty():
        return same
    size, initial = pl.col("size"), sound.str.head(1)
    asked = asked.with_columns(size=pl.int_ranges(length - 1, length + 2, dtype=pl.Int32))
    asked = asked.select("query", "key", "sound", "size").explode("size")
    spellings = names.select("name", "key", "sound", size=length).filter(size > _SHORTEST_PART)
    found = [same]
    # The letter between the halves lets two letters change places in the middle.
    for half in (sound.str.head(size // 2), initial + sound.str.tail((size - 1) // 2)):
        mine = asked.with_columns(half=half)
        theirs = spellings.with_columns(half=half).join(mine, on=["size", "half"], how="semi")
        for some in mine.iter_slices(_TERMS_AT_ONCE):
            pairs = some.join(theirs, on=["size", "half"])
            written, heard = _slips(pairs, "key"), _slips(pairs, "sound")
            is_long = pl.col("key").str.len_chars() >= _LONG_WORD
            is_near = (written <= 1) | (is_long & (written <= 2) & (heard <= 1))
            found.append(pairs.filter(is_near).select("query", "name"))
    return pl.concat(found)


def _slips(pairs: pl.DataFrame, form: str) -> pl.Expr:
    distances = process.cpdist(
        pairs[form].to_list(), pairs[f"{form}_right"].to_list(), scorer=OSA.distance
    )
    return pl.lit(pl.Series(distances.ravel()))


def _head(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """A compound is a kind of its last part: a `bioscooporgel` is an `orgel`."""
    return _longest_part(queries, names, pl.col("key").str.tail(pl.col("size")))


def _modifier(queries: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """It is about its first part: a `pianoduo` has to do with the `piano`."""
    return _longest_part(queries, names, pl.col("key").str.head(pl.col("size")))


def _longest_part(queries: pl.DataFrame, names: pl.DataFrame, part: pl.Expr) -> pl.DataFrame:
    length = pl.col("key").str.len_chars().cast(pl.Int32)
    parts = (
        queries.filter(
            pl.col("language").is_in(_COMPOUNDING),
            text.word_count("key") == 1,
            length.is_between(_SHORTEST_PART + 3, _LONGEST_WORD),
        )
        .with_columns(size=pl.int_ranges(_SHORTEST_PART, length - 2))
        .explode("size")
        .select("query", "language", "size", stem=text.stem(part))
    )
    concepts = names.select("name", "stem", "kind", written_in="language").filter(kind="concept")
    return (
        parts.join(concepts, on="stem")
        .filter(
            pl.col("stem").str.len_chars() >= _SHORTEST_PART,
            (pl.col("language") == pl.col("written_in")).fill_null(True),
        )
        .filter(pl.col("size") == pl.max("size").over("query"))
    )
