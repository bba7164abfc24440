"""The analyses of Steinmetz 8.2, as she defines them, and their weighted mean."""

import numpy as np
import polars as pl

from trustgraph.linking.configuration import Configuration
from trustgraph.linking.context import Flags, Floats, Part
from trustgraph.linking.dictionary import Dictionary

_MOST_TERMS = 50
"""The analyses compare pairs, so a scope's most confident terms stand for it."""
_TIE_BREAK = 1e-9


def graph(dictionary: Dictionary) -> dict[str, pl.DataFrame]:
    """The links from and to each entity. Broader and narrower point to each other."""
    parents = dictionary.parents
    out = pl.concat([dictionary.links, parents, _reversed(parents)]).unique()
    in_ = _reversed(out)
    return {"out": out, "in": in_, "mutual": out.join(in_, on=["entity", "node"])}


def _reversed(edges: pl.DataFrame) -> pl.DataFrame:
    return edges.select(entity="node", node="entity")


class Thesis:
    def __init__(self, part: Part, configuration: Configuration) -> None:
        self._part, self._configuration = part, configuration
        candidates, edges = part.candidates, part.graph
        self._context = candidates.filter(pl.col("turn") < _MOST_TERMS)
        selves = candidates.select("entity", node="entity").unique()
        self._same = self._pairs(selves, selves)
        through = [self._pairs(edges[a], edges[b]) for a, b in (("out", "in"), ("in", "out"))]
        symmetric = self._pairs(edges["mutual"], edges["mutual"])
        # A symmetric path is a path in each direction, and has been counted as symmetric.
        one_way = (
            pl.concat([*through, symmetric.with_columns(pl.col("paths") * -2)])
            .group_by("row", "other", "other_term")
            .agg(pl.sum("paths"))
            .filter(pl.col("paths") > 0)
        )
        entity = candidates["entity"]
        self._links = {
            name: pairs.filter(entity.gather(pairs["row"]) != entity.gather(pairs["other"]))
            for name, pairs in {
                "direct links": self._pairs(edges["mutual"], selves),
                "symmetric links": symmetric,
                "unidirectional links": one_way,
            }.items()
        }

    def _pairs(self, mine: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
        """Each candidate `row` and `other` in its context, with the `paths` on which they meet."""
        others = self._context.select("entity", other="row", other_term="term", seen="scope")
        others = others.join(theirs, on="entity").drop("entity")
        rows = self._part.candidates.select(
            "row", "entity", "term", seen=pl.concat_list("scope", "outer").list.unique()
        )
        return (
            rows.explode("seen")
            .join(mine.join(others, on="node", how="semi"), on="entity")
            .join(others, on=["seen", "node"])
            .filter(pl.col("term") != pl.col("other_term"))
            .group_by("row", "other", "other_term")
            .agg(paths=pl.len().cast(pl.Int64))
        )

    def start(self) -> Floats:
        """Until a term is decided, all its candidates are context."""
        return np.ones(len(self._part.candidates))

    def analyses(self, belief: Floats) -> dict[str, Floats]:
        """Each from 0 to 1. |C(t)| is the same for rivals, so normalising cancels it."""
        part = self._part
        terms, linked = pl.col("other_term").n_unique(), pl.len()
        scores = {"cooccurrence": part.per_row(part.shared_words, pl.sum("count") * pl.len())}
        for name, pairs in self._links.items():  # equations 15 to 17
            paths = pl.lit(1) if name == "direct links" else pl.sum("paths")
            standing = pairs.filter(belief[pairs["other"].to_numpy()] > 0)
            scores[name] = part.per_row(standing, terms * paths / linked)
        scores = {name: v / np.maximum(part.item_max(v), 1e-12) for name, v in scores.items()}
        is_settled = (belief > 0) & (part.item_sum(belief) == 1)
        settled = self._same.filter(is_settled[self._same["other"].to_numpy()])
        scores["coreference"] = np.minimum(part.per_row(settled, pl.len()), 1)  # equation 19
        is_main = (pl.col("role") == "preferred") & (pl.col("match") == "exact")
        scores["main label"] = part.per_row(part.candidates, is_main.sum())
        return {name: scores[name] for name in self._configuration.weights}

    def belief(self, scores: dict[str, Floats], negative: Floats) -> Floats:
        """The total of 9.2.3. Popularity settles ties among those with no negative score."""
        part, weights = self._part, self._configuration.weights
        positive = sum(weights[name] * scores[name] for name in weights) / sum(weights.values())
        total = np.maximum(positive - self._configuration.negative * negative, 0)
        fame = part.values("popularity") + part.values("anchors")
        total += _TIE_BREAK * np.exp(fame - part.item_max(fame)) * (negative == 0)
        return np.where(part.item_sum(np.ones(len(total))) == 1, 1, np.minimum(total, 1))

    def as_context(self, belief: Floats) -> Floats:
        """A decided term is its winner alone."""
        return np.where((belief == self._part.item_max(belief)) & (belief > 0), 1.0, 0.0)

    def lost(self, belief: Floats) -> Flags:
        return (belief <= _TIE_BREAK) & (self.as_context(belief) <= 0)
