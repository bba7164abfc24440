"""Weisfeiler-Lehman subtree features of the RDF around each annotation (thesis 8.2.2).

A feature is a path of properties and the label at its end: a node's own, or one that stands for
the whole subtree beneath it. Features are worked out once per node, not once per annotation.
"""

import numpy as np
import polars as pl
from scipy.sparse import csr_array, hstack

from trustgraph.evidence import Evidence
from trustgraph.evidence.statements import Statements
from trustgraph.evidence.structure import target_pairs
from trustgraph.rdf import terms
from trustgraph.rdf.minting import as_iri
from trustgraph.scoring.methods import learning, profiles

MOST_FEATURES = 64
"""For each node. The nearest are kept."""

_MOST_CHARACTERS = 60


def subtree_features(evidence: Evidence, depth: int) -> tuple[csr_array, pl.Series]:
    """A row for each annotation, and the description of each column."""
    statements = evidence.background.statements
    roles = _roles(evidence)
    nodes = pl.concat(list(roles)).drop_nulls().unique()
    edges = _edges(statements, nodes, depth - 1)
    bags = _bags(nodes, edges, depth - 1)
    blocks, descriptions = [], []
    for role in roles:
        reaches, ends = learning.one_hot(role)
        bag = bags.join(ends.to_frame("s").with_row_index("end"), "s")
        bag = bag.sort("distance", "text", "label", "end")
        bag = bag.with_columns(column=pl.col("label").rle_id())
        texts = bag.unique("column", keep="first", maintain_order=True)["text"]
        entries = np.ones(len(bag)), (bag["end"].to_numpy(), bag["column"].to_numpy())
        blocks.append(reaches @ csr_array(entries, shape=(len(ends), len(texts))))
        descriptions.append(f"{role.name} → " + texts)
    return hstack(blocks, format="csr"), pl.concat(descriptions)


def _roles(evidence: Evidence) -> pl.DataFrame:
    """Each annotation's neighbours, as terms. They are listed, so no verdict can be among them."""
    minter, annotations = evidence.background.statements.minter, evidence.annotations
    texts = annotations.select(
        "field",
        "motivation",
        "sitting",
        weekday=pl.col("time").dt.strftime("%A"),
        hour=pl.col("time").dt.strftime("%H"),
        typing_ms=profiles.bands(annotations["typing_ms"]),
    )
    resources = annotations.select(
        annotator=minter.iri("agent", "annotator"),
        target=minter.iri("artefact", "target"),
        tag=pl.coalesce(as_iri("concept"), terms.literal("term")),
    )
    return resources.hstack(texts.select(terms.literal(name).alias(name) for name in texts.columns))


def _edges(statements: Statements, nodes: pl.Series, steps: int) -> pl.DataFrame:
    """The statements within so many steps of the nodes, without any way into an annotation.

    Reviews are annotations, so neither they nor their verdicts can be reached.
    """
    found, seen = [statements.about(nodes.clear())], nodes.clear()
    if not steps:
        return found[0]
    annotations = target_pairs(statements)["s"].implode()
    for _ in range(steps):
        nodes = nodes.filter(~nodes.is_in(seen.implode()))
        said = statements.about(nodes).filter(
            ~pl.col("s").is_in(annotations), ~pl.col("o").is_in(annotations)
        )
        said = said.unique().sort("s", pl.len().over("s", "p"), "p", "o")
        found.append(said.filter(pl.int_range(pl.len()).over("s") < MOST_FEATURES))
        seen, nodes = pl.concat([seen, nodes]), found[-1]["o"].unique()
    return pl.concat(found)


def _bags(nodes: pl.Series, edges: pl.DataFrame, steps: int) -> pl.DataFrame:
    """The features of each node `s`: `label`, `text`, and their `distance` from it."""
    name = pl.coalesce(terms.text_of("s"), profiles.local_name(terms.value_of("s")))
    own = pl.concat([nodes, edges["o"]]).unique().to_frame("s")
    own = own.with_columns(label=pl.col("s").hash(), text=_short(name), distance=0)
    edges = edges.with_columns(link=profiles.local_name(terms.iri_of("p")))
    bags, subtrees = own, own
    for _ in range(steps):
        # The relabelling step: a node's new label is the multiset of its links and their labels.
        deeper = (
            _followed(edges, subtrees)
            .group_by("s")
            .agg(
                pl.col("label").sort(),
                text="{" + _short(pl.col("text").sort().str.join(", ")) + "}",
            )
            .with_columns(pl.col("label").hash(), distance=0)
        )
        subtrees = pl.concat([deeper, own]).unique("s", keep="first")
        bags = pl.concat([own, deeper, _followed(edges, bags)]).unique(["s", "label"], keep="first")
        bags = bags.sort("s", "distance", "text", "label")
        bags = bags.filter(pl.int_range(pl.len()).over("s") < MOST_FEATURES)
    return bags


def _followed(edges: pl.DataFrame, features: pl.DataFrame) -> pl.DataFrame:
    """The features of each edge's object, as features of its subject."""
    return edges.join(features, left_on="o", right_on="s").select(
        "s",
        label=pl.struct("p", "label").hash(),
        text=pl.col("link") + " → " + pl.col("text"),
        distance=pl.col("distance") + 1,
    )


def _short(text: pl.Expr) -> pl.Expr:
    is_long = text.str.len_chars() > _MOST_CHARACTERS
    return pl.when(is_long).then(text.str.head(_MOST_CHARACTERS) + "…").otherwise(text)
