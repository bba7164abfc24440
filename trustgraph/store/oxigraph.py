"""Reading and loading one Oxigraph database."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import polars as pl
import pyoxigraph as ox

from trustgraph.errors import InputError, StoreError
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import XSD
from trustgraph.rdf.triples import Triples
from trustgraph.store.interface import Answer


@dataclass(frozen=True)
class OxigraphReader:
    database: ox.Store
    loaded: Callable[[], Iterable[Triples]]
    """What was loaded into it. That reads ten times faster than Oxigraph dumps."""
    version: str | None = None

    def query(self, sparql: str) -> Answer:
        try:
            result = self.database.query(sparql)
            if isinstance(result, ox.QueryBoolean):
                return Answer(truth=bool(result))
            if isinstance(result, ox.QueryTriples):
                return Answer(graph=triples.read(result.serialize(format=_N_TRIPLES) or b""))
            names = [variable.value for variable in result.variables]
            return Answer(rows=_rows(names, result.serialize(format=_TSV) or b""))
        except (SyntaxError, RuntimeError) as error:
            raise query_error(sparql, error) from error
        except OSError as error:
            raise StoreError(f"The query failed: {error}") from error

    def select(self, sparql: str) -> pl.DataFrame:
        rows = self.query(sparql).rows
        if rows is None:
            raise InputError("The query is not a SELECT.")
        return rows

    def triples(self) -> Iterator[Triples]:
        return triples.distinct(self.loaded)


_N_TRIPLES, _TSV = ox.RdfFormat.N_TRIPLES, ox.QueryResultsFormat.TSV


def query_error(sparql: str, error: Exception) -> InputError:
    """Quotes the place, since Oxigraph goes on to list every character that it would take."""
    place = re.match(r"error at (\d+):(\d+): (.*)", str(error), re.DOTALL)
    if not place:
        return InputError(f"The query cannot be run as read-only SPARQL: {error}")
    line, column = int(place[1]), int(place[2])
    before = sparql.split("\n")[line - 1][max(column - 40, 0) : column]
    cause = f": {place[3]}" if len(place[3]) < 120 else ""
    return InputError(f"The query is not read-only SPARQL. See line {line}, at {before!r}{cause}.")


def _rows(names: list[str], tsv: bytes) -> pl.DataFrame:
    if not names:
        return pl.DataFrame(height=tsv.count(b"\n") - 1)
    rows = pl.read_csv(io.BytesIO(tsv), separator="\t", quote_char=None, infer_schema=False)
    return pl.DataFrame(
        _in_full(terms.alias(name)) for name, terms in zip(names, rows, strict=True)
    )


def _in_full(terms: pl.Series) -> pl.Series:
    """TSV abbreviates numbers and booleans as Turtle does."""
    is_bare = terms.str.contains(r'^[^<"_]')
    if not is_bare.any():
        return terms
    term = pl.col(terms.name)
    datatype = (
        pl.when(term.is_in(["true", "false"]))
        .then(pl.lit(XSD.boolean))
        .when(term.str.contains("[eE]"))
        .then(pl.lit(XSD.double))
        .when(term.str.contains(".", literal=True))
        .then(pl.lit(XSD.decimal))
        .otherwise(pl.lit(XSD.integer))
    )
    in_full = pl.when(~is_bare).then(term).otherwise('"' + term + '"^^' + datatype)
    return terms.to_frame().select(in_full).to_series()


def load(database: ox.Store, data: Triples) -> None:
    """Bulk load triples whose terms are known to be valid."""
    database.bulk_load(triples.to_bytes(data), _N_TRIPLES, lenient=True)


def in_memory(data: Triples) -> OxigraphReader:
    database = ox.Store()
    load(database, data)
    return OxigraphReader(database, lambda: [data])
