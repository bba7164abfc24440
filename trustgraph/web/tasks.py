"""What workers do. Each is given the location of the one store that it may open."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from trustgraph.api import TrustStore
from trustgraph.errors import InputError
from trustgraph.publishing.browsing import endpoint
from trustgraph.rdf import sparql
from trustgraph.web.limits import LimitError


@dataclass(frozen=True)
class Query:
    text: str
    results_type: str | None
    graph_type: str | None
    """The media type for each kind of answer; None if the client takes none that there is."""
    most_bytes: int


class NotAcceptableError(InputError):
    """The client takes none of the formats that an answer has."""


@lru_cache(maxsize=1)
def _opened(location: str) -> TrustStore:
    return TrustStore(location)


def answer(location: str, query: Query) -> tuple[bytes, str]:
    """The whole answer, and its media type."""
    store = _opened(location)
    endpoint.check(sparql.with_prefixes(query.text))
    found = store.sparql(query.text)
    is_graph = found.graph is not None
    media_type = query.graph_type if is_graph else query.results_type
    if media_type is None:
        offered = endpoint.GRAPH_FORMATS if is_graph else endpoint.RESULT_FORMATS
        raise NotAcceptableError(f"This answer comes as {', '.join(offered)}.")
    body = endpoint.serialised(found, media_type)
    if len(body) > query.most_bytes:
        raise LimitError(
            f"The result has {len(body):,} bytes, and the limit is {query.most_bytes:,}. "
            "Ask for it in parts with LIMIT and OFFSET, or use `trustgraph export`."
        )
    return body, media_type


def named_query(
    location: str, name: str, limit: int | None, values: dict[str, str]
) -> pl.DataFrame:
    return _opened(location).named_query(name, limit, **values)


def candidates(location: str, texts: list[str], options: dict[str, Any]) -> pl.DataFrame:
    return _opened(location).link_candidates(texts, **options)


def score(location: str) -> None:
    TrustStore(location).score_again()


def public_copy(location: str, in_use: Path | None) -> Path:
    return TrustStore(location).public_copy(in_use)
