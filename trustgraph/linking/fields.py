"""What a metadata field holds, after the Europeana report's advice to treat each by its kind."""

from dataclasses import dataclass

import polars as pl

from trustgraph.rdf.namespaces import DC, DCTERMS, EDM
from trustgraph.rdf.terms import Column, column

EXPECTED = {
    "place": ["place"],
    "agent": ["person", "organisation"],
    "person": ["person"],
    "organisation": ["organisation"],
    "period": ["period", "concept"],
    "concept": ["concept"],
    "coverage": ["place", "period"],
}
"""The kinds of entity that meet each expectation."""


@dataclass(frozen=True)
class Field:
    properties: tuple[str, ...]
    expected: str | None = None
    text_type: str = "key term"
    aliases: tuple[str, ...] = ()
    """What a table may call it, beside the properties' local names."""


def _dublin_core(*names: str) -> tuple[str, ...]:
    return tuple(namespace[name] for name in names for namespace in (DC, DCTERMS))


FIELDS = (
    Field(_dublin_core("subject")),
    Field(
        (DCTERMS.spatial, EDM.currentLocation, EDM.happenedAt),
        "place",
        aliases=("place", "location"),
    ),
    Field(_dublin_core("creator", "contributor", "publisher"), "agent", aliases=("agent",)),
    Field((), "person", aliases=("person", "speaker")),
    Field((), "organisation", aliases=("organisation", "organization")),
    Field((DCTERMS.temporal,), "period", aliases=("period",)),
    Field(_dublin_core("coverage"), "coverage"),
    Field(
        (*_dublin_core("type", "format"), DCTERMS.medium, EDM.hasType),
        "concept",
        aliases=("concept",),
    ),
    Field(
        (*_dublin_core("title", "description"), DCTERMS.alternative, DCTERMS.abstract),
        text_type="text",
    ),
)
PROPERTIES = tuple(property_ for field in FIELDS for property_ in field.properties)
DATES = (*_dublin_core("date"), DCTERMS.created, DCTERMS.issued, EDM.year)

_LOCAL_NAME = r"([^/#:<>]+)>?$"


def local_name(fields: Column) -> pl.Expr:
    """`spatial` for `dcterms:spatial`, for its IRI, and for `Spatial`."""
    return column(fields).str.extract(_LOCAL_NAME).str.to_lowercase()


def expected(fields: Column) -> pl.Expr:
    """A key of `EXPECTED`, or null where a field may hold anything."""
    return _by_name(fields, [field.expected for field in FIELDS])


def text_type(fields: Column) -> pl.Expr:
    return _by_name(fields, [field.text_type for field in FIELDS]).fill_null("key term")


def is_date(fields: Column) -> pl.Expr:
    return local_name(fields).is_in(_local_names(DATES))


def _by_name(fields: Column, values: list[str | None]) -> pl.Expr:
    table = {
        name: value
        for field, value in zip(FIELDS, values, strict=True)
        for name in (*_local_names(field.properties), *field.aliases)
    }
    return local_name(fields).replace_strict(table, default=None, return_dtype=pl.String)


def _local_names(properties: tuple[str, ...]) -> list[str]:
    return (
        pl.select(local_name(pl.lit(pl.Series(properties, dtype=pl.String)))).to_series().to_list()
    )
