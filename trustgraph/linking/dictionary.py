"""What the linker knows of a vocabulary, as frames that load without being parsed."""

from dataclasses import dataclass, fields
from pathlib import Path

import polars as pl

from trustgraph.linking import entities, names, text
from trustgraph.linking.vocabulary import Vocabulary
from trustgraph.rdf import terms


@dataclass(frozen=True)
class Dictionary:
    """An `entity`, and a `node` that it is tied to, are row numbers in `entities`."""

    entities: pl.DataFrame
    """`entity`, `iri`, `label`, `description`, `kind`, `parent`, `depth`, `is_general`, the years
    `begin` and `end`, and the counts `population`, `labels`, `incoming` and `descendants`."""
    names: pl.DataFrame
    """`entity`, its `kind`, `label`, `language`, `role`, `rank`, `anchors`, `is_code`, and the
    forms `key`, `stem` and `sound` (see `text`)."""
    ancestors: pl.DataFrame
    """`entity`, `node` and the `steps` up to it."""
    categories: pl.DataFrame
    """`entity` and its class or subject `node`."""
    links: pl.DataFrame
    """`entity` and a `node` that it points to by any other property."""
    words: pl.DataFrame
    """`entity`, a `word` of its descriptions and qualifiers, and the `count` of it there."""

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "Dictionary":
        numbers = entities.number(vocabulary)
        labels = names.stated_labels(vocabulary.labels, numbers)
        ancestors = entities.ancestry(entities.edges(vocabulary.broader, numbers))
        categories = entities.edges(vocabulary.categories, numbers)
        links = entities.edges(vocabulary.links, numbers)
        described = entities.describe(vocabulary, numbers, labels, ancestors, categories, links)
        notes = vocabulary.descriptions.join(numbers, on="s")
        qualifiers = labels.select("entity", text=pl.col("label").str.extract(r"\((.+)\)$"))
        texts = pl.concat([notes.select("entity", text=terms.text_of("o")), qualifiers])
        words = text.content_words(texts.drop_nulls())
        counted = words.group_by("entity", "word").len("count").sort("entity", "word")
        indexed = names.index_names(labels, described)
        return cls(described, indexed, ancestors, categories, links, counted)

    def save(self, folder: Path) -> None:
        for field in fields(self):
            getattr(self, field.name).rechunk().write_ipc(folder / f"{field.name}.arrow")

    @classmethod
    def load(cls, folder: Path) -> "Dictionary":
        return cls(*(pl.read_ipc((folder / f"{f.name}.arrow").read_bytes()) for f in fields(cls)))

    @property
    def parents(self) -> pl.DataFrame:
        return self.ancestors.filter(steps=1).drop("steps")

    def below(self, roots: pl.Series) -> pl.Series:
        """These entities, and all that are narrower than them or members of them."""
        down = pl.concat([self.parents, self.categories])
        found = frontier = roots.to_frame("entity")
        while not frontier.is_empty():
            children = down.join(frontier, left_on="node", right_on="entity", how="semi")
            frontier = children.select("entity").unique().join(found, on="entity", how="anti")
            found = pl.concat([found, frontier])
        return found["entity"]
