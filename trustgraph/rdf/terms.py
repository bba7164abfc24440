"""RDF terms as text in N-Triples syntax, written and read a column at a time.

A term is `<iri>`, `"text"`, `"text"@en` or `"1"^^<datatype>`. Null stays null.
"""

from datetime import datetime

import polars as pl

from trustgraph.rdf.namespaces import XSD

_ESCAPES = {chr(code): f"\\u{code:04X}" for code in (*range(0x20), 0x7F, 0xFFFE, 0xFFFF)} | {
    "\\": "\\\\",
    '"': '\\"',
    "\n": "\\n",
    "\r": "\\r",
    "\t": "\\t",
    "\b": "\\b",
    "\f": "\\f",
}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}
_TRANSLATION = str.maketrans(_ESCAPES)

TIME = pl.Datetime("us", "UTC")

Column = str | pl.Expr
"""A column's name, or an expression."""


def column(values: Column) -> pl.Expr:
    return pl.col(values) if isinstance(values, str) else values


def constant(value: str | bool | int | float | datetime) -> str:
    """One Python value as a literal."""
    match value:
        case str():
            return f'"{value.translate(_TRANSLATION)}"'
        case bool():
            return f'"{str(value).lower()}"^^{XSD.boolean}'
        case int():
            return f'"{value}"^^{XSD.integer}'
        case float():
            return f'"{float(value)!r}"^^{XSD.double}'
        case datetime():
            return f'"{value.isoformat()}"^^{XSD.dateTime}'


def iri(values: Column) -> pl.Expr:
    """Text that is known to be a valid IRI. `Minter.iri` takes any text."""
    return pl.concat_str(pl.lit("<"), column(values), pl.lit(">"))


def literal(values: Column) -> pl.Expr:
    return pl.concat_str(pl.lit('"'), column(values).str.replace_many(_ESCAPES), pl.lit('"'))


def double(values: Column) -> pl.Expr:
    return _typed(column(values).cast(pl.Float64).cast(pl.String), XSD.double)


def integer(values: Column) -> pl.Expr:
    return _typed(column(values).cast(pl.Int64).cast(pl.String), XSD.integer)


def date_time(values: Column) -> pl.Expr:
    """Times in UTC."""
    return _typed(column(values).dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ"), XSD.dateTime)


def _typed(lexical: pl.Expr, datatype: str) -> pl.Expr:
    return pl.concat_str(pl.lit('"'), lexical, pl.lit(f'"^^{datatype}'))


def is_resource(terms: Column) -> pl.Expr:
    return column(terms).str.starts_with("<") | column(terms).str.starts_with("_:")


def iri_of(terms: Column) -> pl.Expr:
    """The IRI without its brackets; null for any other term."""
    term = column(terms)
    return pl.when(term.str.starts_with("<")).then(term.str.slice(1).str.head(-1))


def text_of(terms: Column) -> pl.Expr:
    """A literal's lexical form; null for a resource."""
    term = column(terms)
    # A datatype or language tag holds no quotation mark, so the last one closes the text.
    quoted = term.str.replace(r'"[^"]+$', '"').str.slice(1).str.head(-1)
    return pl.when(term.str.starts_with('"')).then(quoted.str.replace_many(_UNESCAPES))


def value_of(terms: Column) -> pl.Expr:
    """An IRI or a lexical form, as SPARQL's STR gives it. A blank node keeps its label."""
    return pl.coalesce(iri_of(terms), text_of(terms), column(terms))


def language_of(terms: Column) -> pl.Expr:
    return column(terms).str.extract(r'"@([A-Za-z0-9-]+)$').str.to_lowercase()


def number_of(terms: Column) -> pl.Expr:
    """A literal as a finite float, whatever its datatype; otherwise null."""
    number = text_of(terms).cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def time_of(terms: Column) -> pl.Expr:
    """An ISO 8601 date or time in UTC, whatever its datatype. A time with no zone is UTC."""
    text = (
        text_of(terms)
        .str.replace(r"^(\d{4}-\d\d-\d\d)(Z|[+-]\d\d:\d\d)?$", "${1}T00:00:00${2}")
        .str.replace(r"[T ](\d\d:\d\d)(Z|[+-]|$)", "T${1}:00${2}")
        .str.replace(" ", "T", literal=True)
    )
    zoned = pl.when(text.str.contains(r"(Z|T.*[+-][\d:]+)$")).then(text).otherwise(text + "Z")
    return zoned.str.to_datetime(
        "%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="us", time_zone="UTC", strict=False
    )
