"""Walks up a hierarchy: a frame of `node` and `parent`, which may have cycles and many roots."""

import numpy as np
import polars as pl

from trustgraph.semantics.grid import Ints, Traits, spans

MOST_STEPS = 32
"""Ancestors further up than this are not compared. WordNet's longest path has 19 steps."""


def ancestors(nodes: pl.Series, edges: pl.DataFrame) -> pl.DataFrame:
    """Each `node` with itself and every `ancestor`, and the fewest `steps` between them."""
    names, child, parent = _numbered(edges, nodes)
    count = len(names)
    parents = _links(child, parent, count)
    newest = seen = _distinct(_positions(nodes, names)) * (count + 1)
    found = [newest]
    while len(newest) and len(found) <= MOST_STEPS:
        start, reached = np.divmod(newest, count)
        above = np.repeat(start * count, parents.counts[reached]) + _linked(parents, reached)
        above = _distinct(above)
        newest = above[seen[np.searchsorted(seen, above).clip(max=len(seen) - 1)] != above]
        seen = np.sort(np.concatenate([seen, newest]), kind="stable")
        found.append(newest)
    node, ancestor = np.divmod(np.concatenate(found), max(count, 1))
    steps = np.repeat(np.arange(len(found)), [len(level) for level in found])
    return pl.DataFrame({"node": names[node], "ancestor": names[ancestor], "steps": steps})


def depths(edges: pl.DataFrame) -> pl.DataFrame:
    """The `depth` of each `node`: the nodes on its longest path to a root. A cycle is one node."""
    names, child, parent = _numbered(edges)
    depth = _levels(child, parent, len(names))
    if not depth.all():
        merged = _cycles(child, parent, len(names))
        depth = _levels(merged[child], merged[parent], len(names))[merged]
    return pl.DataFrame({"node": names, "depth": depth})


def _levels(child: Ints, parent: Ints, count: int) -> Ints:
    """Kahn's topological sort, a level at a time. What lies on or under a cycle stays at 0."""
    child, parent = child[child != parent], parent[child != parent]
    children = _links(parent, child, count)
    waiting, depth = np.bincount(child, minlength=count), np.zeros(count, np.int64)
    nodes, level = np.flatnonzero(waiting == 0), 1
    while len(nodes):
        depth[nodes] = level
        below = _linked(children, nodes)
        np.subtract.at(waiting, below, 1)
        nodes, level = _distinct(below[waiting[below] == 0]), level + 1
    return depth


def _cycles(child: Ints, parent: Ints, count: int) -> Ints:
    """A number for each node, which those on one cycle share."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(child)), (child, parent)), shape=(count, count))
    return connected_components(graph, connection="strong")[1].astype(np.int64)


def _numbered(edges: pl.DataFrame, *more: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    names = pl.concat([edges["node"], edges["parent"], *more]).unique().sort()
    return names, _positions(edges["node"], names), _positions(edges["parent"], names)


def _positions(values: pl.Series, names: pl.Series) -> Ints:
    return names.search_sorted(values).cast(pl.Int64).to_numpy()


def _links(source: Ints, destination: Ints, count: int) -> Traits:
    order = np.argsort(source)
    return Traits.of(source[order], destination[order], count)


def _linked(links: Traits, nodes: Ints) -> Ints:
    return links.traits[spans(links.offsets[nodes], links.counts[nodes])]


def _distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return np.compress(np.diff(ordered, prepend=-1), ordered)
