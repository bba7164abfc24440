"""The scoring methods by name. A method's module is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING

from trustgraph.errors import InputError

if TYPE_CHECKING:
    from trustgraph.scoring.method import Method

METHODS = {
    "fused": "trustgraph.scoring.fused",
    "reputation": "trustgraph.scoring.methods.reputation",
    "weighted": "trustgraph.scoring.methods.weighted",
    "discounted": "trustgraph.scoring.methods.discounted",
    "clustered": "trustgraph.scoring.methods.clustered",
    "provenance": "trustgraph.scoring.methods.provenance",
    "stereotype": "trustgraph.scoring.methods.stereotype",
    "partial": "trustgraph.scoring.methods.partial",
    "provenance-svm": "trustgraph.scoring.methods.provenance_svm",
    "combined": "trustgraph.scoring.methods.combined",
    "sources": "trustgraph.scoring.methods.sources",
    "features": "trustgraph.scoring.methods.features",
    "graph-kernel": "trustgraph.scoring.methods.graph_kernel",
}
"""Each module has a function `estimate`. The first is the default."""


def method_named(name: str) -> "Method":
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    method: Method = import_module(METHODS[name]).estimate
    return method
