"""Asking the store."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.errors import InputError, NotFoundError
from trustgraph.publishing import runs
from trustgraph.rdf import named, sparql, triples
from trustgraph.store import Answer

if TYPE_CHECKING:
    import rdflib

_QUERY_FORM = re.compile(r"[{]|^\s*(describe|select|ask|construct|prefix)\b", re.IGNORECASE)


class Querying(StoreOperations):
    def query(
        self, query: str | os.PathLike[str], /, limit: int | None = None, **parameters: object
    ) -> "pl.DataFrame | bool | rdflib.Graph":
        """Run a named query, a query file or SPARQL over the evidence and the scores.

        SELECT gives a frame of plain values, ASK a truth value, and CONSTRUCT or DESCRIBE an
        rdflib graph. The usual prefixes need no declaration. Only a named query takes `limit`
        and parameters.
        """
        if os.fspath(query) in named.named_queries():
            return self.named_query(os.fspath(query), limit, **parameters)
        if parameters or limit is not None:
            raise InputError("Only a named query takes parameters or a limit.")
        answer = self.sparql(_text_of(query))
        if answer.graph is not None:
            return triples.to_rdflib([answer.graph])
        return bool(answer.truth) if answer.rows is None else named.plain(answer.rows)

    def named_query(
        self, name: str, /, limit: int | None = None, **parameters: object
    ) -> pl.DataFrame:
        """A named query's rows, with annotations, artefacts and people by the user's names."""
        if name not in named.named_queries():
            raise _unknown(name)
        minter = self._existing.settings.minter
        with self._store.reading() as reader:
            rows = reader.select(named.named_queries()[name].bind(parameters, limit, minter))
            if rows.is_empty() and not runs.last_run(reader, self._store):
                raise NotFoundError(runs.UNSCORED)
        return named.with_names(rows, minter)

    def sparql(self, query: str) -> Answer:
        """Run SPARQL, and keep the answer as RDF terms."""
        with self._existing.reading() as reader:
            return reader.query(sparql.with_prefixes(query))

    @staticmethod
    def named_queries() -> pl.DataFrame:
        """`name`, `parameters` and `description` of each."""
        return pl.DataFrame(
            {"name": name, "parameters": " ".join(one.parameters), "description": one.description}
            for name, one in named.named_queries().items()
        )


def _text_of(query: str | os.PathLike[str]) -> str:
    if not os.path.isfile(query):  # noqa: PTH113 (Path.is_file raises on a long query)
        if isinstance(query, str) and _QUERY_FORM.search(query):
            return query
        raise _unknown(os.fspath(query))
    from bs4 import UnicodeDammit

    data = Path(query).read_bytes()
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _unknown(query: str) -> NotFoundError:
    return NotFoundError(
        f"{query!r} is not a file, SPARQL or the name of a query. "
        f"The names are: {', '.join(named.named_queries())}."
    )
