"""SPARQL's JSON results as columns of terms. JSON, since a cut CSV or TSV body still parses."""

import io
from collections.abc import Sequence
from functools import cache

import httpx
import polars as pl

from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import XSD
from trustgraph.store.remote.http import BrokenAnswerError

SPELT = "__spelt"
"""Ends the name of a variable that holds the exact text of the variable without this ending."""

_TERM = pl.Struct(dict.fromkeys(("type", "value", "datatype", "xml:lang"), pl.String))
_NOT_IN_IRI = {one: f"%{ord(one):02X}" for one in (*map(chr, range(0x21)), *'<>"{}|^`\\')}
_KINDS = ("uri", "bnode", "literal", "typed-literal")
_NOT_RESULTS = "its answer is cut off, or is not SPARQL results in JSON"


def read(response: httpx.Response, variables: Sequence[str]) -> pl.DataFrame:
    """The rows of a whole answer. A blank node has the label that the endpoint gave it."""
    _refuse_partial(response)
    row = pl.Struct(dict.fromkeys(variables, _TERM))
    schema = {"results": pl.Struct({"bindings": pl.List(row)})}
    try:
        bindings = pl.read_json(io.BytesIO(response.content), schema=schema)["results"]
        rows = bindings.struct["bindings"].item()
    except (pl.exceptions.PolarsError, ValueError):
        rows = None
    if rows is None:
        raise BrokenAnswerError(_NOT_RESULTS)
    cells: pl.DataFrame = rows.struct.unnest()
    if not all(column.struct["type"].is_in(_KINDS).all() for column in cells):
        raise BrokenAnswerError("its answer has terms that are not of RDF 1.1")
    return cells.select(
        _term(name, f"{name}{SPELT}" in variables).alias(name)
        for name in variables
        if not name.endswith(SPELT)
    )


def first_row(response: httpx.Response) -> dict[str, str]:
    """The values of the first row, if there is one. For one row, a frame costs far more."""
    _refuse_partial(response)
    try:
        rows = response.json()["results"]["bindings"]
        return {name: term["value"] for row in rows[:1] for name, term in row.items()}
    except (ValueError, LookupError, TypeError) as error:
        raise BrokenAnswerError(_NOT_RESULTS) from error


def _refuse_partial(response: httpx.Response) -> None:
    if "X-SQL-State" in response.headers:
        raise BrokenAnswerError("it ran out of time and sent part of the result")


@cache
def _term(name: str, is_spelt: bool) -> pl.Expr:
    kind, value, datatype, language = (pl.col(name).struct[field.name] for field in _TERM.fields)
    if is_spelt:
        exact = pl.col(f"{name}{SPELT}").struct["value"]
        value = pl.when(exact != "").then(exact).otherwise(value)
    suffix = pl.coalesce("@" + language.str.to_lowercase(), "^^" + _iri(datatype), pl.lit(""))
    return (
        pl.when(kind == "uri")
        .then(_iri(value))
        .when(kind == "bnode")
        .then("_:" + value)
        .otherwise(terms.literal(value) + suffix)
    )


def _iri(text: pl.Expr) -> pl.Expr:
    # Some stores take any text for an IRI, and these terms go into later queries.
    return terms.iri(text.str.replace_many(_NOT_IN_IRI))


def canonical(term: pl.Expr) -> pl.Expr:
    """Strings and booleans as the embedded store writes them."""
    booleans = {f'"{number}"^^{XSD.boolean}': terms.constant(bool(number)) for number in (0, 1)}
    return term.str.strip_suffix(f"^^{XSD.string}").replace(booleans)
