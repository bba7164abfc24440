"""The seven properties of an annotation, and its time and author (thesis 7.3.2 and 7.4.2)."""

from functools import lru_cache

import polars as pl
import wordfreq

from trustgraph.errors import InputError
from trustgraph.evidence import Evidence, fold
from trustgraph.evidence.background import Background
from trustgraph.rdf.namespaces import DC, DCTERMS, FOAF
from trustgraph.scoring.methods import profiles
from trustgraph.scoring.options import Options
from trustgraph.semantics import hierarchy
from trustgraph.semantics.similarity import place
from trustgraph.semantics.wordnet import read_wordnet

_CREATOR = [name[1:-1] for name in (DCTERMS.creator, DC.creator, FOAF.maker)]
_EVERYDAY = 3.0
"""The Zipf frequency of a word that occurs once in a million. Most misspellings are rarer."""


def properties(evidence: Evidence, options: Options) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """A row of categories for each annotation, and notes on the properties that are missing."""
    annotations, background = evidence.annotations, evidence.background
    tags = annotations.select("label", "concept").unique().sort(pl.all())
    words = tags.select(pl.col("label").unique()).with_columns(word=_words("label")).explode("word")
    language = options.language or _commonest_language(words["word"].drop_nulls())
    words = words.join(_frequencies(language), "word", "left")
    zipf = pl.col("zipf").fill_null(0)
    by_label = (
        _with_adjectives(words, options.wordnet)
        .group_by("label")
        .agg(
            words=pl.count("word"),
            language=(zipf > 0).mean(),
            spelling=((zipf >= _EVERYDAY) | pl.col("in_wordnet")).mean(),
            objectiveness=-pl.sum("is_adjective").cast(pl.Int64),
            popularity=zipf.min(),
        )
    )
    tags = tags.with_columns(specificity=_depths(tags, background, options.wordnet))
    described = _creators_words(annotations, words, background)
    numbers = (
        annotations.select("label", "concept", "target", "term", "repeat", "time")
        .join(by_label, "label", "left", maintain_order="left")
        .join(tags, ["label", "concept"], "left", nulls_equal=True, maintain_order="left")
        .join(described, ["target", "label"], "left", maintain_order="left")
        .select(
            *by_label.columns[1:],
            "specificity",
            vocabulary=pl.col("described").fill_null(0) + pl.col("concept").is_not_null(),
            similarity=(~pl.col("repeat")).sum().over("term"),
        )
    )
    numbers = numbers.select(pl.when(~annotations["repeat"]).then(pl.all()))
    time = pl.col("time").dt
    table = annotations.select(
        *(profiles.bands(column, 8).gather(annotations["first"]) for column in numbers),
        weekday=time.weekday().cast(pl.String),
        hour=(time.hour() // 3 * 3).cast(pl.String),
    )
    people = profiles.attributes(evidence).rename(lambda name: f"annotator's {name}")
    who = annotations.select("annotator").join(
        people, left_on="annotator", right_on=people.columns[0], how="left", maintain_order="left"
    )
    notes = [f"Language, spelling and popularity are judged for the language {language!r}."]
    if options.wordnet is None:
        notes.append(
            "Without --wordnet there is no objectiveness, and only concepts have a specificity."
        )
    return table.hstack(who.drop("annotator")), tuple(notes)


def _words(text: str) -> pl.Expr:
    return fold(text).str.extract_all(r"\w+")


@lru_cache(maxsize=2)
def _frequencies(language: str) -> pl.DataFrame:
    """`word` and `zipf`, the logarithm of its uses in a billion words."""
    files = wordfreq.available_languages("best")
    if language not in files:
        known = ", ".join(sorted(files))
        raise InputError(
            f"There is no word list for --language {language}. Choose one of: {known}."
        )
    return _read(files[language])


def _read(file: str, most_bands: int | None = None) -> pl.DataFrame:
    # The file lists words by band, each a hundredth of a power of ten rarer than the last.
    bands = pl.Series(wordfreq.read_cBpack(file)[:most_bands], dtype=pl.List(pl.String))
    words = pl.DataFrame({"word": bands}).with_columns(zipf=9 - pl.row_index() / 100)
    return words.explode("word").drop_nulls()


@lru_cache(maxsize=1)
def _everyday_words() -> pl.DataFrame:
    files = sorted(wordfreq.available_languages("small").items())
    return pl.concat(_read(file, 550).with_columns(language=pl.lit(code)) for code, file in files)


def _commonest_language(words: pl.Series) -> str:
    """The one in which these words are most frequent; English if none knows them."""
    known = _everyday_words().filter(pl.col("word").is_in(words.implode()))
    totals = known.group_by("language").agg(pl.sum("zipf").round(6))
    ranked = totals.sort("zipf", "language", descending=[True, False])["language"]
    return str(next(iter(ranked), "en"))


def _with_adjectives(words: pl.DataFrame, wordnet: str | None) -> pl.DataFrame:
    if wordnet is None:
        return words.with_columns(in_wordnet=False, is_adjective=False)
    senses = read_wordnet(wordnet).senses(words["word"])
    row = pl.row_index()
    return words.with_columns(
        in_wordnet=row.is_in(senses["term"].implode()),
        is_adjective=row.is_in(senses.filter(part="adj")["term"].implode()),
    )


def _depths(tags: pl.DataFrame, background: Background, wordnet: str | None) -> pl.Series:
    """The depth of each tag's deepest sense or, failing that, of its words'; 0 with none."""
    parts = (
        tags.with_row_index("tag")
        .with_columns(label=pl.concat_list("label", _words("label")))
        .explode("label")
    )
    depths = pl.zeros(len(tags), pl.Int64, eager=True)
    if placed := place(parts, background, wordnet):
        senses, edges = placed
        found = senses.join(hierarchy.depths(edges), "node").group_by(
            tag=pl.lit(parts["tag"]).gather("term")
        )
        deepest = found.agg(pl.max("depth"))
        depths = depths.scatter(deepest["tag"], deepest["depth"])
    return depths


def _creators_words(
    annotations: pl.DataFrame, words: pl.DataFrame, background: Background
) -> pl.DataFrame:
    """How many words of a `label` are `described`: in the text on its `target`'s creators."""
    facts = background.metadata(annotations["target"])
    creators = facts.filter(pl.col("property").is_in(_CREATOR), "is_resource")
    texts = background.metadata(creators["value"]).filter(~pl.col("is_resource"))
    vocabulary = texts.select(creator="name", word=_words("value")).explode("word").unique()
    return (
        annotations.select("target", "label")
        .unique()
        .join(creators.select(target="name", creator="value"), "target")
        .join(words, "label")
        .join(vocabulary, ["creator", "word"])
        .group_by("target", "label")
        .agg(described=pl.n_unique("word"))
    )
