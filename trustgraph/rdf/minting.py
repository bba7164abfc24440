"""Names, as users write them, to IRIs and back.

A name is an IRI or any text. Text becomes `{base}{kind}/{percent-encoded text}`, which can be
read back, so nothing needs to be stored about it and scoring deals in names alone.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote, unquote

import polars as pl
import pyoxigraph as ox

from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import TG
from trustgraph.rdf.terms import Column

DIGEST = r"~[0-9a-f]{20}"
"""What `digest` returns. The public view keys it, as the content may identify a person."""

# Other schemes need angle brackets, or text such as "note:blue" would become an IRI.
_SCHEME = r"(?i:https?://|ftp://|urn:|mailto:|acct:|ark:|info:|doi:)"
_PLAIN_IRI = r"^https?://[A-Za-z0-9.-]+(/[A-Za-z0-9._~/=&?:,+-]*)?(#[A-Za-z0-9._~/=&?:,+-]*)?$"
_UNRESERVED = r"^[A-Za-z0-9_~-][A-Za-z0-9._~-]*$"


def digest(content: Column, key: bytes = b"") -> pl.Expr:
    """A name made from content: the same on every machine and in every version."""

    def of(text: str) -> str:
        return "~" + hashlib.blake2b(text.encode(), digest_size=10, key=key).hexdigest()

    return _for_distinct(terms.column(content), of)


def as_iri(names: Column) -> pl.Expr:
    """The term for each name that is an IRI; null for text."""
    name = terms.column(names)
    plain = name.str.contains(_PLAIN_IRI)
    bare = name.str.contains(f"^{_SCHEME}")
    bracketed = name.str.contains("^<[A-Za-z][A-Za-z0-9+.-]*:.*>$") & ~name.str.contains(
        f"^<{_SCHEME}"
    )
    doubtful = pl.when(bare & ~plain).then(name).when(bracketed).then(terms.iri_of(name))
    return terms.iri(pl.when(plain).then(name).otherwise(_for_distinct(doubtful, _valid)))


@dataclass(frozen=True)
class Minter:
    """The IRIs under one store's base.

    Kinds in use: `annotation` (reviews too), `agent`, `artefact`, `field`, `sitting`, `activity`.
    Everything that a scoring run writes lies under `scores`.
    """

    base: str

    @property
    def scores(self) -> str:
        return f"{self.base}scores/"

    @property
    def blank_nodes(self) -> str:
        """Where imported blank nodes get their IRIs."""
        return f"{self.base}.well-known/genid/"

    def is_score(self, subjects: Column) -> pl.Expr:
        """Whether a run writes what is said about each subject, the cubes' structure included."""
        subject = terms.column(subjects).str
        return subject.starts_with(f"<{self.scores}") | subject.starts_with(f"<{TG.iri}")

    def iri(self, kind: str, names: Column) -> pl.Expr:
        """The term for each name."""
        return pl.coalesce(as_iri(names), terms.iri(f"{self.base}{kind}/" + segment(names)))

    def one(self, kind: str, name: str) -> str:
        """The term for a single name."""
        return str(pl.select(self.iri(kind, pl.lit(name))).item())

    def name(self, kind: str, values: Column) -> pl.Expr:
        """The name for each term: the inverse of `iri`. A literal is its own name."""
        term, prefix = terms.column(values), f"<{self.base}{kind}/"
        tail = pl.when(term.str.starts_with(prefix)).then(term.str.slice(len(prefix)).str.head(-1))
        text = _unless_unreserved(tail, _decoded)
        return pl.coalesce(text, terms.text_of(term), iri_name(term))


def iri_name(values: Column) -> pl.Expr:
    """The name of each IRI term: the inverse of `as_iri`."""
    term = terms.column(values)
    return pl.when(term.str.contains(f"^<{_SCHEME}")).then(terms.iri_of(term)).otherwise(term)


def segment(names: Column) -> pl.Expr:
    """Any text as one segment of an IRI's path."""
    return _unless_unreserved(terms.column(names), _encoded)


def _encoded(text: str) -> str:
    # Parsers would resolve "." and ".." away.
    return text.replace(".", "%2E") if text in (".", "..") else quote(text, safe="")


def _decoded(tail: str) -> str | None:
    text = unquote(tail)
    return text if text and _encoded(text) == tail else None


def _valid(iri: str) -> str | None:
    try:
        return ox.NamedNode(iri).value
    except ValueError:
        return None


def _unless_unreserved(text: pl.Expr, change: Callable[[str], str | None]) -> pl.Expr:
    unreserved = text.str.contains(_UNRESERVED)
    changed = _for_distinct(pl.when(~unreserved).then(text), change)
    return pl.when(unreserved).then(text).otherwise(changed)


def _for_distinct(text: pl.Expr, change: Callable[[str], str | None]) -> pl.Expr:
    """Call Python once for each distinct value."""

    def apply(values: pl.Series) -> pl.Series:
        distinct = values.drop_nulls().unique()
        if distinct.is_empty():
            return values
        changed = pl.Series([change(value) for value in distinct.to_list()], dtype=pl.String)
        return values.replace_strict(distinct, changed, default=None)

    return text.cast(pl.String).map_batches(apply, pl.String, is_elementwise=True)
