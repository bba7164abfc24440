"""The named queries in `queries/`, and query results as plain values.

A named query is valid SPARQL as it stands. Its first line describes it, and each parameter is
a line `VALUES ?name { DEFAULT }  # kind: what it does`, with `UNDEF` where there is no default.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import polars as pl

from trustgraph.errors import InputError
from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import XSD
from trustgraph.resources import QUERIES

_PARAMETER = re.compile(r"VALUES \?(\w+) \{ (.+?) \} +# (\w+): (.+)")
_LIMIT = re.compile(r"\bLIMIT \d+")
_NAMED_KINDS = {
    "annotation": "annotation",
    "artefact": "artefact",
    "annotator": "agent",
    "reviewer": "agent",
}


@dataclass(frozen=True)
class NamedQuery:
    name: str
    text: str

    @property
    def description(self) -> str:
        return self.text.partition("\n")[0].removeprefix("# ")

    @property
    def parameters(self) -> dict[str, str]:
        """What each one does."""
        return {match[1]: match[4] for match in _PARAMETER.finditer(self.text)}

    def bind(self, values: Mapping[str, object], limit: int | None, minter: Minter) -> str:
        if unknown := values.keys() - self.parameters.keys():
            known = ", ".join(self.parameters) or "none"
            raise InputError(f"{self.name} has no parameter {min(unknown)!r}. It has: {known}.")

        def bound(match: re.Match[str]) -> str:
            name, default, kind = match[1], match[2], match[3]
            term = _term(name, kind, str(values[name]), minter) if name in values else default
            return "" if term == "UNDEF" else f"VALUES ?{name} {{ {term} }}"

        text = self.text
        if limit is not None:
            text = _LIMIT.sub(f"LIMIT {limit:d}", text)
            text += "" if _LIMIT.search(text) else f"LIMIT {limit:d}\n"
        return _PARAMETER.sub(bound, text)


@cache
def named_queries() -> dict[str, NamedQuery]:
    paths = sorted(QUERIES.glob("*.rq"))
    return {path.stem: NamedQuery(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def _term(name: str, kind: str, value: str, minter: Minter) -> str:
    if kind == "number":
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"The parameter {name} must be a number, not {value!r}.")
        return terms.constant(number)
    if kind == "text":
        return terms.constant(value)
    return minter.one(_NAMED_KINDS[kind], value)


def with_names(rows: pl.DataFrame, minter: Minter) -> pl.DataFrame:
    """As `plain`, with annotations, artefacts and people named as the user named them."""
    kinds = {column: kind for column, kind in _NAMED_KINDS.items() if column in rows}
    names = rows.select(minter.name(kind, column).alias(column) for column, kind in kinds.items())
    return plain(rows).with_columns(names)


def plain(rows: pl.DataFrame) -> pl.DataFrame:
    """Terms as values: a column of numbers or of booleans gets that type, any other is text."""
    return pl.DataFrame([_plain(column) for column in rows])


def _all_of(column: pl.Series, datatypes: str) -> bool:
    pattern = rf"\^\^<{re.escape(XSD.iri)}(?:{datatypes})>$"
    return column.null_count() < len(column) and bool(column.str.contains(pattern).all())


def _plain(column: pl.Series) -> pl.Series:
    values = column.to_frame("term").select(terms.value_of("term")).to_series().alias(column.name)
    if _all_of(column, "boolean"):
        return values.is_in(["true", "1"])
    for dtype, datatypes in (
        (pl.Int64, "integer|int|long"),
        (pl.Float64, "integer|int|long|decimal|double|float"),
    ):
        if _all_of(column, datatypes):
            numbers = values.cast(dtype, strict=False)
            return numbers if numbers.null_count() == values.null_count() else values
    return values
