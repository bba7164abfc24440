"""WordNet's dictionary files as a hierarchy of synsets, and the synsets of words."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl

from trustgraph.errors import InputError

_PARTS = ("noun", "verb", "adj")
_PART_STRIDE = 100_000_000  # a synset is its part of speech and its eight-digit offset

_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
}
"""Regular inflections, each with what takes its place in the base form."""


@dataclass(frozen=True)
class WordNet:
    edges: pl.DataFrame
    """Each synset `node` with a hypernym, its `parent`. Instances count as hyponyms."""
    index: pl.DataFrame
    """`lemma`, `part` and the `rest` of its line."""
    irregular: pl.DataFrame
    """`word`, `part` and `lemma`."""

    def senses(self, labels: pl.Series) -> pl.DataFrame:
        """The synset `node`s of each label, numbered in `term`, with their `part` of speech."""
        word = pl.col("word")
        words = pl.LazyFrame({"word": labels.str.replace_all(" ", "_")}).with_row_index("term")
        forms = [words.join(self.irregular.lazy(), on="word").select("term", "part", "lemma")]
        for part, endings in _ENDINGS.items():
            for ending, base in (rule.split(":") for rule in [":", *endings.split()]):
                forms.append(
                    words.filter(word.str.ends_with(ending)).select(
                        "term", part=pl.lit(part), lemma=word.str.strip_suffix(ending) + base
                    )
                )
        return (
            pl.concat(forms)
            .join(self.index.lazy(), on=["lemma", "part"])
            .select("term", "part", node=pl.col("rest").str.extract_all(r"\d{8}"))
            .explode("node")
            .select("term", _synset("node"), "part")
            .unique()
            .collect()
        )


@lru_cache(maxsize=1)
def read_wordnet(folder: str) -> WordNet:
    line, word = pl.col("line"), pl.col("line").str.extract(r"^(\S+)")
    hypernyms = line.str.extract_all(r" @i? [0-9]{8}").list.eval(pl.element().str.tail(8))
    edges = (
        _lines(folder, "data.{}")
        .select("part", node=line.str.head(8), parent=hypernyms)
        .explode("parent")
        .drop_nulls()
        .select(_synset("node"), _synset("parent"))
        .drop_nulls()
    )
    if edges.is_empty():
        raise InputError(f"The files in {folder} hold no WordNet hierarchy. Check --wordnet.")
    fields = line.str.splitn(" ", 2).struct.rename_fields(["lemma", "rest"])
    index = _lines(folder, "index.{}").select("part", fields).unnest("line")
    irregular = _lines(folder, "{}.exc").select(
        "part", word=word, lemma=line.str.split(" ").list.slice(1)
    )
    return WordNet(edges, index, irregular.explode("lemma"))


def _synset(offset: str) -> pl.Expr:
    part = pl.col("part").cast(pl.Enum(_PARTS)).to_physical().cast(pl.Int64)
    return pl.col(offset).cast(pl.Int64, strict=False) + _PART_STRIDE * part


def _lines(folder: str, pattern: str) -> pl.DataFrame:
    """One file for each `part` of speech, without the licence, whose lines are indented."""

    def read(part: str) -> pl.DataFrame:
        path = Path(folder).expanduser() / pattern.format(part)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(
                f"Cannot read {path}: {error.strerror}. Give --wordnet the folder that holds "
                "WordNet's data.noun and index.noun, such as /usr/share/wordnet."
            ) from error
        lines = pl.read_csv(
            content,
            has_header=False,
            separator="\x00",
            quote_char=None,
            schema={"line": pl.String},
            encoding="utf8-lossy",
            truncate_ragged_lines=True,
            raise_if_empty=False,
        )
        return lines.filter(~pl.col("line").str.starts_with(" ")).with_columns(part=pl.lit(part))

    return pl.concat(map(read, _PARTS))
