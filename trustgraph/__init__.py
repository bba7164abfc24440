"""Trust in crowd and machine annotations, computed from and written to a SPARQL store."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from trustgraph.errors import TrustGraphError

if TYPE_CHECKING:
    from trustgraph.api import TrustStore, score
    from trustgraph.logic import Opinion
    from trustgraph.store import Connection

__all__ = ["Connection", "Opinion", "TrustGraphError", "TrustStore", "score"]
__version__ = "0.1.0"

# Resolved on first use, so that the command line starts without NumPy and Polars.
_HOMES = {"Connection": "store", "Opinion": "logic", "TrustStore": "api", "score": "api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trustgraph' has no attribute {name!r}")
    return getattr(import_module(f"trustgraph.{_HOMES[name]}"), name)
