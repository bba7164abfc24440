"""The library: each operation once, a module for each group of them."""

from trustgraph.api.browsing import Browsing
from trustgraph.api.demo import Demo
from trustgraph.api.evaluating import Evaluating
from trustgraph.api.exporting import Exporting
from trustgraph.api.peers import Peers
from trustgraph.api.publishing import Publishing
from trustgraph.api.querying import Querying
from trustgraph.api.scoring import score

__all__ = ["TrustStore", "score"]


class TrustStore(
    Demo,
    Querying,
    Exporting,
    Browsing,
    Evaluating,
    Peers,
    Publishing,
):
    """A trust store in a folder or at a SPARQL endpoint, with a method for each command."""
