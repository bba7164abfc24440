"""Terms in running text and in groups of tags (Steinmetz 8.2.1), the longest match first.

A spot is the `term` that stands from `start` to `end` in a `mention`, in code points.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from trustgraph.linking import text
from trustgraph.linking.properties import NAMED_KINDS

_MOST_WORDS = 8
_MOST_TAGS = 3
_LONGEST_BARE_NAME = 3
_CHARACTERS_AT_ONCE = 2_000_000

_JOINS = r"^(?:[ \u00a0]?\n?|[-‐–'’]| [-&] )$"
_CALENDAR = (
    r"^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|january|february|march|april|june|july"
    r"|august|september|october|november|december)$"
)
_PREPOSITIONS = ["in", "near", "from", "at", "of", "to", "te", "bij", "uit", "bei", "aus", "en"]

# How much likelier than a plain capitalised word each of these is to match a name by chance.
_ELSEWHERE_IN_LONGER_NAME = 50.0
_END_OF_LONGER_NAME = 300.0
_START_OF_LONGER_NAME = 10.0
_COMMON_WORD = 300.0
_START_OF_SENTENCE = 3.0
_AFTER_PREPOSITION = 0.1
_WITHOUT_CASE = 10.0
_SEVERAL_WORDS = 0.05


def spot_text(texts: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Spots in `text` that do not overlap, with the `suspicion` that each matches by chance.

    In text that uses capitals, the name of a place, person or organisation needs one.
    """
    named = pl.col("kind").is_in(NAMED_KINDS)
    keys = names.filter(named)["key"].implode()
    stems = names.filter(~named)["stem"].implode()
    spots, common = [], []
    for chunk in _chunks(texts):
        words = _words(chunk)
        common.append(words.filter("is_lower", "has_case")["key"].unique())
        spots.append(_longest(_matches(words, keys, stems), len(words)))
    is_common = pl.col("key").is_in(pl.concat(common).implode()) & pl.col("is_name")
    is_common &= ~text.is_capitals("term") & ~pl.col("term").str.ends_with(".")
    suspicion = pl.col("suspicion") * pl.when(is_common).then(_COMMON_WORD).otherwise(1)
    return pl.concat(spots).select("mention", "start", "end", "term", suspicion)


def _chunks(texts: pl.DataFrame) -> Iterator[pl.DataFrame]:
    chunk = pl.col("text").str.len_bytes().cast(pl.Int64).cum_sum() // _CHARACTERS_AT_ONCE
    yield from texts.with_columns(chunk=chunk).partition_by("chunk") or [texts]


def _words(texts: pl.DataFrame) -> pl.DataFrame:
    """Each `word` with its place, the `gap` before it, and what its neighbours say of it."""
    word, gap, key = pl.col("word"), pl.col("gap"), pl.col("key")
    pieces = (
        texts.select(
            "mention",
            has_case=pl.col("text").str.contains(r"\p{Lu}")
            & pl.col("text").str.contains(r"\p{Ll}"),
            capitals_name=pl.col("language").ne_missing("de"),
            piece=pl.col("text").str.extract_all(rf"(?s).*?(?:{text.WORD})"),
        )
        .explode("piece")
        .drop_nulls("piece")
        .with_columns(
            end=pl.col("piece").str.len_chars().cum_sum().over("mention"),
            word=pl.col("piece").str.extract(f"({text.WORD})"),
            is_first=pl.col("mention").is_first_distinct(),
        )
        .with_columns(gap=pl.col("piece").str.strip_suffix(word))
    )
    forms = pieces.select("word").unique().with_columns(key=text.key("word"))
    forms = forms.with_columns(
        stem=text.stem(key),
        is_lower=text.is_lower(word),
        is_capital=word.str.contains(r"^\p{Lu}"),
        is_function=key.is_in(text.FUNCTION_WORDS) & ~text.is_capitals(word),
    )
    words = pieces.join(forms, on="word", how="left", maintain_order="left")
    after_short_form = (gap == ". ") & word.shift().str.contains(r"^(?:\p{Lu}|St|Mt|Ft|Mrs?|Dr)$")
    words = words.with_columns(
        start=pl.col("end") - word.str.len_chars(),
        joins=~pl.col("is_first") & (gap.str.contains(_JOINS) | after_short_form),
    ).with_columns(opens=pl.col("is_first") | (gap.str.contains("[.!?]") & ~pl.col("joins")))
    in_name = pl.all_horizontal("is_capital", "has_case", "capitals_name", ~pl.col("is_function"))
    # Capitals mark no names in German, or in a title where every word has one.
    has_plain_word = (pl.col("is_lower") & ~pl.col("is_function")).any().over("mention")
    in_name &= has_plain_word | (pl.len().over("mention") <= _LONGEST_BARE_NAME)
    continues = (pl.col("joins") & in_name & in_name.shift()).fill_null(False)
    return words.with_row_index("first").with_columns(
        continues=continues & ~pl.col("opens").shift(fill_value=False),
        is_continued=continues.shift(-1, fill_value=False),
        # As in "Lexington, Ky."
        may_be_short=(gap == ", ")
        & pl.col("is_capital").shift()
        & word.str.contains(r"^\p{Lu}\p{Ll}{1,4}$")
        & gap.shift(-1).str.starts_with("."),
        is_governed=pl.col("joins") & key.shift().is_in(_PREPOSITIONS),
    )


def _matches(words: pl.DataFrame, keys: pl.Series, stems: pl.Series) -> pl.DataFrame:
    """Every run of words that is a name, as its `first` word and its `size`."""
    runs, longer = words.with_columns(term="word", size=1), []
    is_short = pl.col("may_be_short") & (
        ~pl.col("key").is_in(keys) | (pl.col("word").str.len_chars() < 4)
    )
    is_word = ~pl.col("is_function") & ~pl.col("key").str.contains(r"^(?:\d*|[a-z])$")
    heads = runs.with_columns(is_short=is_short.fill_null(False)).filter(
        is_word | pl.col("is_short")
    )
    heads = heads.with_columns(
        term=pl.when("is_short").then(pl.col("word") + ".").otherwise("word"),
        end=pl.col("end") + pl.col("is_short"),
    )
    following = words.filter("joins").select(
        "end", "is_continued", "is_function", last="first", piece="piece", k="key", s="stem"
    )
    for size in range(2, _MOST_WORDS + 1):
        runs = (
            runs.drop("end", "is_continued", "is_function", "piece")
            .join(following, left_on=pl.col("first") + (size - 1), right_on="last")
            .with_columns(
                term=pl.col("term") + pl.col("piece"),
                key=pl.col("key") + " " + pl.col("k"),
                stem=pl.col("stem") + " " + pl.col("s"),
                size=size,
            )
            .select(runs.columns)
        )
        longer.append(runs.filter(~pl.col("is_function")).with_columns(is_short=False))
    is_caseless = ~pl.col("has_case") | ~(pl.col("is_lower") | pl.col("is_capital"))
    is_capitalised = pl.col("is_capital") & ~pl.col("term").str.contains(r" \p{Ll}+$")
    is_date = pl.col("key").str.contains(_CALENDAR)
    is_name = pl.col("key").is_in(keys) & (is_capitalised | is_caseless) & ~is_date
    is_concept = pl.col("stem").is_in(stems) & (pl.col("term").str.len_bytes() > 2)
    is_surname = pl.col("continues").any().over("mention", "key") & ~pl.col("is_governed")
    suspicion = pl.lit(1.0)
    for factor, holds in (
        (_END_OF_LONGER_NAME, pl.col("continues")),
        (_ELSEWHERE_IN_LONGER_NAME, is_surname & pl.col("is_name")),
        (_START_OF_LONGER_NAME, pl.col("is_continued")),
        (_START_OF_SENTENCE, pl.col("opens") & pl.col("is_name")),
        (_AFTER_PREPOSITION, pl.col("is_governed") & ~pl.col("is_continued")),
        (_WITHOUT_CASE, is_caseless & pl.col("is_name")),
        (_SEVERAL_WORDS, pl.col("size") > 1),
    ):
        suspicion *= pl.when(holds).then(factor).otherwise(1)
    return (
        pl.concat([heads, *longer])
        .with_columns(is_name=is_name | pl.col("is_short"))
        .filter(pl.col("is_name") | is_concept)
        .select(
            "mention",
            "start",
            "end",
            "term",
            "key",
            "first",
            "size",
            "is_name",
            suspicion=suspicion,
        )
    )


def _longest(matches: pl.DataFrame, words: int) -> pl.DataFrame:
    """Longer matches take their words first; of equally long ones, the leftmost."""
    taken = np.zeros(words, bool)
    kept = [matches.clear()]
    for equal in matches.sort("size", "first", descending=[True, False]).partition_by("size"):
        size, first = equal["size"][0], equal["first"].to_numpy().astype(np.int64)
        covered = first[:, None] + np.arange(size)
        while len(free := np.flatnonzero(~taken[covered].any(axis=1))):
            # In a chain of overlapping matches, every `size`-th is clear of those before.
            position = np.arange(len(free))
            opens = np.diff(first[free], prepend=-size) >= size
            chosen = free[(position - np.maximum.accumulate(position * opens)) % size == 0]
            taken[covered[chosen]] = True
            kept.append(equal[chosen])
    return pl.concat(kept)


def spot_groups(tags: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """The `term` that each tag makes with one or two others of its `group`, in any order.

    Rather than try every permutation (equation 8), this splits names into tags that exist.
    """
    tags = tags.select("mention", "group", word=text.key("text"))
    tags = tags.filter(pl.col("word").n_unique().over("group") > 1)
    present = tags.select("group", "word").unique()
    splits = (
        names.filter(pl.col("role").is_in(["preferred", "unqualified", "alternative"]))
        .filter(
            text.word_count("key").is_between(2, _MOST_TAGS), ~pl.col("label").str.contains(",")
        )
        .select("key", word=pl.col("key").str.split(" "))
        .unique("key")
        .with_columns(size=pl.col("word").list.len())
        .explode("word")
        .join(present.group_by("word").len("uses"), on="word")
        .filter(pl.col("word").n_unique().over("key") == pl.col("size"))
    )
    rarest = splits.sort("uses", "word").unique("key", keep="first").select("key", "word")
    whole = (
        present.join(rarest, on="word")
        .drop("word")
        .join(splits, on="key")
        .join(present, on=["group", "word"], how="semi")
        .filter(pl.len().over("group", "key") == pl.col("size"))
        .sort("size", "key", descending=[True, False])
    )
    has_first_claim = pl.struct("group", "word").is_first_distinct()
    whole = whole.with_columns(claims=has_first_claim).filter(pl.all("claims").over("group", "key"))
    return tags.join(whole, on=["group", "word"]).select("mention", term="key")
