"""How alike the distinct tags are, by the measure that the user chose."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from trustgraph.evidence.background import Background
from trustgraph.logic import Reals
from trustgraph.semantics.grid import Grid, Ints, Measure
from trustgraph.semantics.spelling import Spelling
from trustgraph.semantics.taxonomy import Taxonomy

_ALL_PAIRS_UP_TO = 200
_WINDOW = 6
_PAIRS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Similarity:
    """Terms are numbered by their row in `terms`, which is their sorted order."""

    terms: pl.DataFrame
    """`term`, `label`, `concept` and `uses`."""
    measure: Measure
    notes: tuple[str, ...] = ()
    confidence: Reals | None = None
    """For each term, where the measure is a statistical one. That of a pair is the lesser."""

    def numbers(self, terms: pl.Series) -> Ints:
        """The number of each of these terms."""
        numbers = pl.int_range(len(self.terms), eager=True)
        return terms.replace_strict(self.terms["term"], numbers).cast(pl.Int64).to_numpy()

    def over(self, grid: Grid) -> Reals:
        """From 0 to 1 for each cell; 1 for a term and itself."""
        return np.where(np.equal(*grid.terms), 1, self.measure(grid).clip(0, 1))

    def between(self, left: ArrayLike, right: ArrayLike) -> Reals:
        """Pair by pair, for two arrays of numbers, or for one number and an array."""
        one, other = np.broadcast_arrays(np.asarray(left, np.int64), np.asarray(right, np.int64))
        parts = (slice(at, at + _PAIRS_AT_ONCE) for at in range(0, len(one) + 1, _PAIRS_AT_ONCE))
        return np.concatenate([self.over(Grid.of_pairs(one[at], other[at])) for at in parts])

    def related(self, most: int = 5, least: float = 0.7) -> tuple[Ints, Ints, Reals]:
        """Each term's closest others: term, neighbour and similarity, by term and best first.

        Beyond 200 terms only likely pairs are compared, which keeps the time linear.
        """
        left, right = self._candidates()
        values = self.between(left, right)
        close = values >= least
        terms, others = np.r_[left[close], right[close]], np.r_[right[close], left[close]]
        values = np.tile(values[close], 2)
        order = np.lexsort((others, -values, terms))
        best = order[np.arange(len(order)) - np.searchsorted(terms[order], terms[order]) < most]
        return terms[best], others[best], values[best]

    def _candidates(self) -> tuple[Ints, Ints]:
        count = len(self.terms)
        if count <= _ALL_PAIRS_UP_TO:
            left, right = np.triu_indices(count, 1)
            return left, right
        lineup = self.measure.lineup()
        one = np.concatenate([lineup[:-gap] for gap in range(1, _WINDOW + 1)])
        other = np.concatenate([lineup[gap:] for gap in range(1, _WINDOW + 1)])
        pairs = (np.minimum(one, other) * count + np.maximum(one, other))[one != other]
        return np.divmod(pl.Series(pairs).sort().unique(maintain_order=True).to_numpy(), count)


def similarity_of(
    tags: pl.DataFrame,
    background: Background,
    measure: str = "auto",
    *,
    wordnet: str | None = None,
    model: str | None = None,
) -> Similarity:
    """`tags` has a row per use, with `term`, `label`, `concept` and `target`."""
    terms = (
        tags.group_by("term")
        .agg(pl.col("label", "concept").min(), uses=pl.len())
        .with_columns(pl.col("label").fill_null(""))
        .sort("term")
    )
    if measure == "exact":
        return Similarity(terms, _Exact())
    if measure == "milne-witten":
        from trustgraph.semantics.links import MilneWitten

        links = MilneWitten.of(terms, tags, background)
        return Similarity(terms, links, confidence=links.confidence)
    if measure == "embedding":
        from trustgraph.semantics.embedding import Embedding

        return Similarity(terms, Embedding.of(terms["label"], model))
    placed = None if measure == "spelling" else place(terms, background, wordnet)
    taxonomy = placed and Taxonomy.of(*placed, terms["uses"], lin=measure == "lin")
    if measure in ("auto", "spelling"):
        spelling = Spelling.of(terms["label"])
        return Similarity(terms, _Either(taxonomy, spelling) if taxonomy else spelling)
    if taxonomy:
        return Similarity(terms, taxonomy)
    note = (
        f"No tag is in a taxonomy, so {measure} finds only equal tags alike. "
        "Import a SKOS vocabulary, or name WordNet's folder with --wordnet."
    )
    return Similarity(terms, _Exact(), (note,))


def place(
    terms: pl.DataFrame, background: Background, wordnet: str | None
) -> tuple[pl.DataFrame, pl.DataFrame] | None:
    """The senses of the terms and the hierarchy above them; None if no term has any."""
    found = []
    if terms["concept"].is_not_null().any() and not background.is_empty:
        edges = background.broader.select(node="concept", parent="broader")
        placed = pl.col("node").is_in(pl.concat([edges["node"], edges["parent"]]).implode())
        found.append((terms.select(term=pl.row_index(), node="concept").filter(placed), edges))
    if wordnet is not None:
        from trustgraph.semantics.wordnet import read_wordnet

        dictionary = read_wordnet(wordnet)
        found.append((dictionary.senses(terms["label"]).drop("part"), dictionary.edges))
    if not any(len(senses) for senses, _ in found):
        return None
    senses, edges = (pl.concat(part, how="vertical_relaxed") for part in zip(*found, strict=True))
    return senses, edges


class _Exact:
    def __call__(self, grid: Grid) -> Reals:
        return np.zeros(grid.size)

    def lineup(self) -> Ints:
        return np.zeros(0, np.int64)


@dataclass(frozen=True)
class _Either:
    """The taxonomy where both terms are in it, and spelling otherwise."""

    taxonomy: Taxonomy
    spelling: Spelling

    def __call__(self, grid: Grid) -> Reals:
        left, right = grid.terms
        is_placed = self.taxonomy.ancestors.counts > 0
        others = np.flatnonzero(~(is_placed[left] & is_placed[right]))
        values = self.taxonomy(grid)
        values[others] = self.spelling(Grid.of_pairs(left[others], right[others]))
        return values

    def lineup(self) -> Ints:
        return np.concatenate([self.taxonomy.lineup(), self.spelling.lineup()])
