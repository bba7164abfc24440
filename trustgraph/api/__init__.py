"""The library: each operation once, a module for each group of them."""

from trustgraph.api.campaigns import Campaigns
from trustgraph.api.evaluating import Evaluating
from trustgraph.api.importing import Importing
from trustgraph.api.linking import Linking
from trustgraph.api.peers import Peers
from trustgraph.api.publishing import Publishing

__all__ = ["TrustStore"]


class TrustStore(Importing, Evaluating, Peers, Linking, Campaigns, Publishing):
    """A trust store in a folder or at a SPARQL endpoint, with a method for each command."""
