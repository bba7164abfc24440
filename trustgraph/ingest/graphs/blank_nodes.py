"""IRIs for blank nodes, made from what is said of them and from where they hang.

So a node gets the same IRI whatever its label, its place in the file and the rest of that file,
and an annotation that comes again in a later export adds nothing. Nodes of one document that are
alike in all this are numbered, and stay distinct.
"""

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
    graph = _renamed(graph, _people(statements))
    nodes = pl.concat(
        graph.filter(_is_blank(place)).select("document", s=place) for place in ("s", "o")
    ).unique("s", keep="first", maintain_order=True)
    contents, deep = _contents(graph.filter(_is_blank("s")))
    named = _by_position(nodes.join(deep, on="s", how="semi", maintain_order="left"), deep)
    # An annotation is the same one in whatever page it is listed.
    annotations = structure.target_pairs(statements)["s"].implode()
    parents = graph.filter(_is_blank("o"), ~pl.col("o").is_in(annotations))
    rest = nodes.join(named, on="s", how="anti", maintain_order="left")
    named = _by_place(rest.with_columns(content=lookup("s", contents)), parents, named)
    return _renamed(graph, named.with_columns(o=terms.iri(minter.blank_nodes + pl.col("o"))))


def _people(statements: Statements) -> pl.DataFrame:
    """A creator who is described by a name or a mailbox is the person who goes by that."""
    creators = statements.pairs(*dialects.CREATOR).filter(_is_blank("o"))
    if creators.is_empty():
        return creators
    made = pl.concat(
        [structure.target_pairs(statements)["s"], structure.body_pairs(statements)["o"]]
    )
    creators = creators.filter(pl.col("s").is_in(made.implode()))
    known = structure.identities(creators["o"], statements)
    return known.with_columns(o=statements.minter.iri("agent", terms.text_of("o")))


def _renamed(graph: pl.DataFrame, names: pl.DataFrame, places: str = "so") -> pl.DataFrame:
    return graph.with_columns(
        pl.coalesce(lookup(pl.when(_is_blank(place)).then(place), names), place).alias(place)
        for place in places
    )


def _contents(said: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A digest `o` of each node `s`, from the leaves up, and the triples of the nodes left over."""
    contents = said.select("s", "o").clear()
    for _ in range(_LEVELS):
        waiting = said.filter(_is_blank("o")).join(said, left_on="o", right_on="s", how="semi")
        is_waiting = pl.col("s").is_in(waiting["s"].implode())
        ready, said = said.filter(~is_waiting), said.filter(is_waiting)
        if ready.is_empty():
            break
        lines = _lines(_renamed(ready, contents, "o"), "s", "o")
        contents = pl.concat([contents, lines.select("s", o=digest("lines"))])
    return contents, _renamed(said, contents, "o")


def _line(other: str) -> pl.Expr:
    return pl.col("p") + pl.when(_is_blank(other)).then(pl.lit("_:")).otherwise(other)


def _lines(said: pl.DataFrame, node: str, other: str) -> pl.DataFrame:
    """For each node, its distinct statements as one text."""
    lines = said.select(s=node, lines=_line(other)).unique().sort("lines")
    return lines.group_by("s").agg("lines").with_columns(pl.col("lines").list.join("\n"))


def _by_position(nodes: pl.DataFrame, said: pl.DataFrame) -> pl.DataFrame:
    salts = said.group_by("document").agg(salt=_line("o").str.join("\n"))
    nodes = nodes.with_columns(place=pl.int_range(pl.len()).over("document"))
    return nodes.join(salts.select("document", digest("salt").alias("salt")), on="document").select(
        "s", o=digest(pl.format("{} {}", "salt", "place"))
    )


def _by_place(nodes: pl.DataFrame, parents: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """Add the names of these nodes, from the top down. There is no cycle among them."""
    while len(nodes):
        parents = parents.filter(pl.col("o").is_in(nodes["s"].implode()))
        waiting = parents.filter(pl.col("s").is_in(nodes["s"].implode()))["o"].implode()
        above = _lines(_renamed(parents.filter(~pl.col("o").is_in(waiting)), named, "s"), "o", "s")
        is_waiting = pl.col("s").is_in(waiting)
        ready = (
            nodes.filter(~is_waiting)
            .join(above, on="s", how="left", maintain_order="left")
            .with_columns(key=pl.concat_str(pl.col("content", "lines").fill_null("")), copy=0)
        )
        if ready["key"].n_unique() < len(ready):
            ready = ready.with_columns(copy=pl.int_range(pl.len()).over("document", "key"))
        named = pl.concat([named, ready.select("s", o=digest(pl.format("{} {}", "key", "copy")))])
        nodes = nodes.filter(is_waiting)
    return named
