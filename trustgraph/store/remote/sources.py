"""Which graphs of an endpoint hold evidence that trustgraph did not put there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from trustgraph.errors import NotFoundError, StoreError
from trustgraph.store.remote import graphs
from trustgraph.store.remote.dataset import OWN, Dataset
from trustgraph.store.remote.endpoint import Endpoint

DEFAULT = "default"
PUBLISHED = f"{OWN}published:"


@dataclass(frozen=True)
class Sources:
    graphs: Sequence[str]
    unnamed: Literal["apart", "in the union"] | None = None
    """How the endpoint shows its unnamed graph, if that is to be read too."""


def foreign(endpoint: Endpoint, chosen: Sequence[str]) -> Sources:
    """The chosen graphs, or else all that are neither trustgraph's nor the server's own."""
    if Dataset(endpoint, ()).size("any-triple"):
        raise StoreError(
            f"{endpoint.name} ignores default-graph-uri, so evidence cannot be told from scores. "
            "Use an endpoint that follows the SPARQL 1.1 Protocol."
        )
    dialect, listed = endpoint.dialect, graphs.names(endpoint)
    others = [name for name in listed if not name.startswith(OWN)]
    if missing := set(chosen) - {DEFAULT, *others}:
        raise NotFoundError(
            f"{endpoint.name} has no graph {min(missing)} to read evidence from. "
            f"Give a full IRI, or `{DEFAULT}` for the unnamed graph."
        )
    if chosen:
        names = [name for name in others if name in chosen]
    else:
        names = [name for name in others if not re.match(dialect.system_graphs, name)]
    if chosen and DEFAULT not in chosen:
        return Sources(names)
    if dialect.default_graph and Dataset(endpoint, [dialect.default_graph]).size("any-triple"):
        return Sources([*names, dialect.default_graph])
    return Sources(names, _unnamed(endpoint, listed) if dialect.has_unnamed_graph else None)


def _unnamed(endpoint: Endpoint, listed: Sequence[str]) -> Literal["apart", "in the union"] | None:
    default = Dataset(endpoint, None)
    if not default.size("any-triple"):
        return None
    if not default.size("head"):  # no ledger shows through, so no graph of trustgraph's does
        return "apart"
    if default.size("triples") <= default.size("quads"):
        return None
    if any(name.startswith(PUBLISHED) for name in listed):
        raise StoreError(
            f"{endpoint.name} merges its unnamed graph with what was published there, so the "
            "evidence cannot be told apart. Move the evidence into a named graph."
        )
    return "in the union"
