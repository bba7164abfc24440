"""Properties as people write them, `dcterms:spatial` or in full, to terms and back."""

import polars as pl

from trustgraph.rdf import terms
from trustgraph.rdf.minting import Minter, as_iri
from trustgraph.rdf.namespaces import DCTERMS, PREFIXES

_USUAL = PREFIXES | {"wdt": "http://www.wikidata.org/prop/direct/"}
_READABLE = _USUAL | {"dct": DCTERMS.iri}


def expanded(names: pl.Expr) -> pl.Expr:
    """The term for each IRI or name with a usual prefix; null for other text."""
    parts = names.str.extract_groups(r"^(\w+):([A-Za-z0-9_.-]+)$")
    namespace = parts.struct[0].replace_strict(_READABLE, default=None)
    full = names.str.replace(r"^<(https?://.*)>$", "$1")
    return pl.coalesce(terms.iri(namespace + parts.struct[1]), as_iri(full))


def abbreviated(column: str, minter: Minter) -> pl.Expr:
    parts = terms.iri_of(column).str.extract_groups(r"^(.*[/#])([^/#]+)$")
    prefix = parts.struct[0].replace_strict(list(_USUAL.values()), list(_USUAL), default=None)
    return pl.coalesce(prefix + ":" + parts.struct[1], minter.name("field", column)).alias(column)
