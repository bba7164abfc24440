"""The default model. Each analysis gives the logarithm of a factor in a candidate's odds.

A term either starts a subject, and then a candidate is as likely as it is popular, or stays
with a node that the context has touched, and is then drawn from that node's entities alone. So
a shared node multiplies the odds by the inverse of its share in the whole vocabulary: a shared
county says much, and a shared continent little. "None of these" competes with odds of 1.
"""

import numpy as np
import polars as pl

from trustgraph.linking.configuration import Configuration
from trustgraph.linking.context import Flags, Floats, Part, Ties
from trustgraph.linking.dictionary import Dictionary
from trustgraph.linking.finding import PICKED
from trustgraph.linking.properties import NAMED_KINDS

_POPULATION = 0.5
_LABELS = 0.5
_INCOMING = 0.2

_STAYING = 3.0
_STEP_UP = 0.35
_LEAST_SHARE = 1e-3
_SMALLEST_WORLD = 200
_MOST_NEIGHBOURS = 50

_CROWD = 20_000
_LEAST_CROWD = 0.02
_LOOSE_MATCH = {
    "exact": 0.0,
    "abbreviation": 0.03,
    "inflection": 0.1,
    "derivation": 0.3,
    "spelling": 2.0,
    "compound": 1.0,
    "part of a word": 2.0,
}
_TELLING_LENGTH = 8
_LOST = 0.01


def popularity(entities: pl.DataFrame) -> pl.Series:
    """From population, labels and incoming links. It is 0 for the median entity of each kind."""
    population = pl.when(pl.col("population") > 0).then("population").log1p()
    value = (
        _POPULATION * (population - population.median()).fill_null(0)
        + _LABELS * pl.col("labels").clip(1).log()
        + _INCOMING * pl.col("incoming").log1p()
    )
    entities = entities.select("kind", popularity=value)
    return entities.select(pl.col("popularity") - pl.median("popularity").over("kind")).to_series()


def graph(dictionary: Dictionary, popular: pl.Series) -> dict[str, pl.DataFrame]:
    """How much of an entity's belief it `sends` to each node, and the `gain` of receiving there."""
    selves = dictionary.entities.select("entity", node="entity", sends=1.0)
    up = dictionary.ancestors.select(
        "entity", "node", sends=_STEP_UP ** pl.col("steps").cast(float)
    )
    links = dictionary.links
    back = links.filter(pl.len().over("node") <= _MOST_NEIGHBOURS).select(
        entity="node", node="entity"
    )
    near = pl.concat([links, back, dictionary.categories]).unique().sort(pl.all())
    near = near.with_columns(sends=_STEP_UP / pl.len().over("entity").sqrt())
    linked = selves.join(near, on="entity", how="semi")
    mass = np.exp(popular.to_numpy())
    # A small vocabulary is a sample of the world, and sharing one of its nodes still says much.
    world = mass.sum() * max(1, _SMALLEST_WORLD / len(mass))

    def with_gain(edges: pl.DataFrame) -> pl.DataFrame:
        entity, node = edges["entity"].to_numpy(), edges["node"].to_numpy()
        share = np.bincount(node, mass[entity], minlength=len(mass))[node] / world
        whole = mass.sum() / world
        return edges.with_columns(gain=np.maximum(1 - share / whole, 0) / (share + _LEAST_SHARE))

    return {
        "hierarchy": with_gain(pl.concat([selves, up])),
        "links": with_gain(pl.concat([linked, near])),
    }


def priors(candidates: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """Add the analyses that need no context but for `popularity`: `label` and `anchors`.

    The larger a vocabulary, the likelier a loose match is to be chance. For a word that may be
    no name at all that counts twice, since the typical entity is also more obscure.
    """
    counts = entities["kind"].value_counts()
    crowd = pl.col("kind").replace_strict(counts["kind"], counts["count"]) / _CROWD
    is_name = pl.col("kind").is_in(NAMED_KINDS)
    # Most words stand for concepts, so a concept is suspect only as a piece of a longer name.
    suspicion = pl.when(is_name | pl.col("is_spotted")).then("suspicion").otherwise(PICKED)
    loose = pl.col("match").replace_strict(_LOOSE_MATCH)
    # Of words that need not be in the vocabulary, a short one is near some name or other.
    shortness = (_TELLING_LENGTH - pl.col("key").str.len_chars().cast(float)).clip(0)
    is_guess = (pl.col("suspicion") > 2 * PICKED) & (is_name | (pl.col("match") == "spelling"))
    loose *= pl.when(is_guess).then(10 ** (shortness / 3 + is_name)).otherwise(1)
    chance = suspicion * (_LEAST_CROWD + is_name * crowd**2) + loose * (_LEAST_CROWD + crowd)
    return candidates.with_columns(
        label=(pl.col("fit") / chance).log(), anchors=pl.col("anchors").cast(pl.Float64).log1p()
    )


class Odds:
    def __init__(self, part: Part, configuration: Configuration) -> None:
        self._part, self._configuration = part, configuration
        weights = configuration.weights
        self._fixed = {
            name: part.values(name)
            for name in ("label", "popularity", "anchors")
            if name in weights
        }
        if "cooccurrence" in weights:
            self._fixed["cooccurrence"] = np.log1p(
                part.per_row(part.shared_words, _STAYING * pl.sum("rarity"))
            )
        selves = part.candidates.select("entity", node="entity", sends=1.0, gain=1.0).unique()
        edges = {**part.graph, "coreference": selves}
        self._ties = {
            name: Ties(part.candidates, edges[name])
            for name in ("hierarchy", "links", "coreference")
            if name in weights
        }
        self._voice = part.values("voice")

    def start(self) -> Floats:
        """The belief in each candidate before any other is decided."""
        return self.belief(self._fixed, np.zeros(len(self._voice)))

    def analyses(self, belief: Floats) -> dict[str, Floats]:
        scores = dict(self._fixed)
        for name, ties in self._ties.items():
            received = ties.received((belief * self._voice)[ties.rows] * ties.column("sends"))
            scores[name] = np.log1p(_STAYING * ties.per_row(received * ties.column("gain")))
        return scores

    def belief(self, scores: dict[str, Floats], negative: Floats) -> Floats:
        total = -self._configuration.negative * negative
        for name, values in scores.items():
            total = total + self._configuration.weights[name] * values
        top = np.maximum(self._part.item_max(total), 0)
        odds = np.exp(total - top)
        return odds / (self._part.item_sum(odds) + np.exp(-top))

    def as_context(self, belief: Floats) -> Floats:
        """A decided term keeps its doubt."""
        return belief

    def lost(self, belief: Floats) -> Flags:
        return belief < _LOST
