"""IRIs for blank nodes, made from what is said of them and from where they hang.

So a node gets the same IRI whatever its label, its place in the file and the rest of that file,
and an annotation that comes again in a later export adds nothing. Nodes of one document that are
alike in all this are numbered, and stay distinct.
"""

import numpy as np
import polars as pl

from trustgraph.evidence import Statements, dialects, structure
from trustgraph.evidence.statements import lookup
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter, digest

# Nodes with more levels of blank nodes below them, in long lists and in cycles, go by position.
_LEVELS = 10


def _is_blank(column: str) -> pl.Expr:
    return pl.col(column).str.starts_with("_:")


def with_iris(graph: pl.DataFrame, minter: Minter) -> pl.DataFrame:
    """Triples with the number of their `document`, without blank nodes."""
    if not graph.select((_is_blank("s") | _is_blank("o")).any()).item():
        return graph
    statements = Statements(graph, minter)
    if len(people := _people(statements)):
        graph = graph.with_columns(pl.coalesce(lookup(x, people), x).alias(x) for x in "so")
    nodes = (
        pl.concat(graph.filter(_is_blank(x)).select("document", label=x) for x in "so")
        .unique("label", keep="first", maintain_order=True)
        .with_row_index("node")
    )
    numbers = nodes.select(s="label", o="node")
    # From here on a blank node is its row in `nodes`: `parent` as subject, `child` as object.
    graph = graph.with_columns(
        parent=lookup(pl.when(_is_blank("s")).then("s"), numbers).cast(pl.UInt32),
        child=lookup(pl.when(_is_blank("o")).then("o"), numbers).cast(pl.UInt32),
    )
    nodes = nodes.with_columns(level=_levels(len(nodes), graph.drop_nulls(["parent", "child"])))
    said = graph.drop_nulls("parent").with_columns(level=pl.lit(nodes["level"]).gather("parent"))
    contents = _contents(len(nodes), said)
    # An annotation is the same one in whatever page it is listed.
    annotations = structure.target_pairs(statements)["s"].implode()
    links = graph.drop_nulls("child").filter(~pl.col("o").is_in(annotations))
    names = _by_place(nodes, contents, links, _by_position(nodes, said, contents))
    iris = pl.select(terms.iri(minter.blank_nodes + pl.lit(names))).to_series()
    return graph.select(_named("s", iris), "p", _named("o", iris), "document")


def _people(statements: Statements) -> pl.DataFrame:
    """A creator who is described by a name or a mailbox is the person who goes by that."""
    creators = statements.pairs(*dialects.CREATOR).filter(_is_blank("o"))
    if creators.is_empty():
        return creators
    made = structure.target_pairs(statements)["s"].append(structure.body_pairs(statements)["o"])
    creators = creators.filter(pl.col("s").is_in(made.implode()))
    known = structure.identities(creators["o"], statements)
    return known.with_columns(o=statements.minter.iri("agent", terms.text_of("o")))


def _levels(size: int, edges: pl.DataFrame) -> pl.Series:
    """How many levels of blank nodes each has below it, up to `_LEVELS`."""
    parents, children = edges["parent"].to_numpy(), edges["child"].to_numpy()
    levels = np.zeros(size, np.int8)
    for level in range(_LEVELS):
        levels[parents[levels[children] >= level]] = level + 1
    return pl.Series(levels)


def _named(place: str, names: pl.Series) -> pl.Expr:
    """The subject or object, with a blank node as its name, or as nothing if it has none yet."""
    node = pl.col("parent" if place == "s" else "child")
    name = pl.lit(names).gather(node).fill_null("")
    return pl.when(node.is_null()).then(place).otherwise(name).alias(place)


def _lines(said: pl.DataFrame, node: str, other: pl.Expr) -> pl.DataFrame:
    """For each `node`, its distinct statements as one text."""
    lines = said.select(node=node, lines=pl.col("p") + other).group_by("node").agg("lines")
    return lines.with_columns(pl.col("lines").list.unique().list.sort().list.join("\n"))


def _contents(size: int, said: pl.DataFrame) -> pl.Series:
    """A digest of what is said of each node, from the leaves up."""
    contents = pl.repeat(None, size, dtype=pl.String, eager=True)
    for level in said.filter(pl.col("level") < _LEVELS).sort("level").partition_by("level"):
        lines = _lines(level, "parent", _named("o", contents))
        contents = contents.scatter(lines["node"], lines.select(digest("lines")).to_series())
    return contents


def _by_position(nodes: pl.DataFrame, said: pl.DataFrame, contents: pl.Series) -> pl.Series:
    """Names for the deepest nodes: a digest of all of them in a document, and a number."""
    is_deep = pl.col("level") == _LEVELS
    lines = said.filter(is_deep).select("document", line=pl.col("p") + _named("o", contents))
    whole = lines.group_by("document").agg(pl.col("line").str.join("\n"))
    salt = lookup("document", whole.select(s="document", o=digest("line")))
    name = pl.format("{}-{}", salt, is_deep.cum_sum().over("document"))
    return nodes.select(pl.when(is_deep).then(name)).to_series()


def _by_place(
    nodes: pl.DataFrame, contents: pl.Series, links: pl.DataFrame, names: pl.Series
) -> pl.Series:
    """Names for the other nodes, from the top down."""
    nodes = nodes.with_columns(content=contents).filter(pl.col("level") < _LEVELS)
    for level in nodes.sort("level", "node", descending=[True, False]).partition_by("level"):
        mine = links.filter(pl.col("child").is_in(level["node"].implode()))
        above = _lines(mine, "child", _named("s", names))
        level = level.join(above, on="node", how="left", maintain_order="left").with_columns(
            key=pl.concat_str(pl.col("content", "lines").fill_null("")), copy=0
        )
        if level["key"].n_unique() < len(level):
            level = level.with_columns(copy=pl.int_range(pl.len()).over("document", "key"))
        found = level.select(digest(pl.format("{} {}", "key", "copy"))).to_series()
        names = names.scatter(level["node"], found)
    return names
