"""Walks up a hierarchy: a frame of `node` and `parent`, which may have cycles and many roots."""

import numpy as np
import polars as pl

from trustgraph.semantics.grid import Ints, Traits, spans

MOST_STEPS = 32
"""Ancestors further up than this are not compared. WordNet's longest path has 19 steps."""


def ancestors(nodes: pl.Series, edges: pl.DataFrame) -> pl.DataFrame:
    """Each `node` with itself and every `ancestor`, and the fewest `steps` between them."""
    names, parents = _numbered(nodes, edges)
    count = len(names)
    newest = _positions(nodes.unique(), names) * (count + 1)
    found, seen = [newest], np.sort(newest)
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
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    names = pl.concat([edges["node"], edges["parent"]]).unique().sort()
    child, parent = _positions(edges["node"], names), _positions(edges["parent"], names)
    graph = coo_array((np.ones(len(child)), (child, parent)), shape=(len(names), len(names)))
    count, merged = connected_components(graph, connection="strong")
    links = _distinct(merged[parent].astype(np.int64) * count + merged[child])
    upper, lower = np.divmod(links[links // count != links % count], count)
    children = Traits.of(upper, lower, count)
    waiting, depth = np.bincount(lower, minlength=count), np.ones(count, np.int64)
    level = np.flatnonzero(waiting == 0)
    while len(level):
        below = _linked(children, level)
        depth[below] = depth[level[0]] + 1
        np.subtract.at(waiting, below, 1)
        level = _distinct(below[waiting[below] == 0])
    return pl.DataFrame({"node": names, "depth": depth[merged]})


def _numbered(nodes: pl.Series, edges: pl.DataFrame) -> tuple[pl.Series, Traits]:
    names = pl.concat([nodes, edges["node"], edges["parent"]]).unique().sort()
    child, parent = _positions(edges["node"], names), _positions(edges["parent"], names)
    order = np.argsort(child)
    return names, Traits.of(child[order], parent[order], len(names))


def _positions(values: pl.Series, names: pl.Series) -> Ints:
    return names.search_sorted(values).cast(pl.Int64).to_numpy()


def _linked(links: Traits, nodes: Ints) -> Ints:
    return links.traits[spans(links.offsets[nodes], links.counts[nodes])]


def _distinct(values: Ints) -> Ints:
    ordered = np.sort(values)
    return np.compress(np.diff(ordered, prepend=-1), ordered)
