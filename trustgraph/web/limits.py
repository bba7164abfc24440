"""How much a request may ask. docs/server.md lists these."""

from dataclasses import dataclass

from trustgraph.errors import TrustGraphError

UPLOAD_BYTES = 256 << 20
ANNOTATIONS_BYTES = 16 << 20
BODY_BYTES = 1 << 20
"""Any other request, and so the length of a query."""
REVIEWS_AT_ONCE = 200
RECONCILED_AT_ONCE = 100
RUNNING_QUERIES = 4
WAITING_QUERIES = 64


@dataclass(frozen=True)
class Limits:
    """What one query may take."""

    seconds: float = 30
    memory_bytes: int = 2 << 30
    result_bytes: int = 256 << 20


class LimitError(TrustGraphError):
    """Work was stopped or turned away, and gave no part of an answer."""
