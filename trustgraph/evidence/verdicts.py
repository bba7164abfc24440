"""Verdict schemes: SKOS concepts that say whether a review counts for, against or not at all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence.rules import fold
from trustgraph.evidence.statements import Statements
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import OA_2012, SKOS, TG

VALUES = {TG.For: 1, TG.Against: -1, TG.Neither: 0}


@dataclass(frozen=True)
class Verdict:
    concept: str
    """Its RDF term."""
    label: str
    value: int


@dataclass(frozen=True)
class Scheme:
    term: str
    verdicts: dict[str, Verdict]
    """By each of their spellings."""
    dialect: str | None = None
    """The namespace of the only annotations that it is tried on, if there is one."""


class UnknownVerdictsError(InputError):
    def __init__(self, message: str, culprit: str) -> None:
        super().__init__(message)
        self.culprit = culprit
        """The value that is most likely to be at fault."""


def spelling(text: terms.Column) -> pl.Expr:
    """A verdict as schemes know it: folded, and 1.0 as 1."""
    return fold(text).str.replace(r"^([+-]?\d+)[.,]0+$", "$1")


def read_schemes(statements: Statements) -> list[Scheme]:
    spellings = statements.pairs(SKOS.notation).select("s", spelling=spelling(terms.text_of("o")))
    dialects = dict(statements.single(TG.onlyForDialect).iter_rows())
    rows = (
        _concepts(statements)
        .join(statements.pairs(SKOS.inScheme).rename({"o": "scheme"}), on="s")
        .join(spellings, on="s")
        .sort("scheme", "s", "spelling")
    )
    return [
        Scheme(
            str(scheme),
            {
                row["spelling"]: Verdict(row["s"], row["verdict"], row["value"])
                for row in group.iter_rows(named=True)
            },
            dialects.get(scheme),
        )
        for (scheme,), group in rows.group_by("scheme", maintain_order=True)
    ]


@cache
def bundled_schemes() -> list[Scheme]:
    return read_schemes(Statements(triples.bundled("verdicts.ttl")))


def usable_schemes(own: Sequence[Scheme] = (), dialect: str | None = None) -> list[Scheme]:
    """The bundled schemes and a user's own, for a table or for annotations in one dialect."""
    schemes = {scheme.term: scheme for scheme in (*own, *bundled_schemes())}
    return [scheme for scheme in schemes.values() if scheme.dialect in (None, dialect)]


def choose_scheme(spellings: Collection[str], schemes: Sequence[Scheme]) -> Scheme:
    """The scheme that covers all these values, if no other gives them another meaning."""
    values = sorted(spellings)
    covering = [scheme for scheme in schemes if scheme.verdicts.keys() >= set(values)]
    meanings = {tuple(scheme.verdicts[text].value for text in values) for scheme in covering}
    if len(meanings) == 1:
        return min(covering, key=lambda scheme: (len(scheme.verdicts), scheme.term))
    strays = min(
        ([text for text in values if text not in scheme.verdicts] for scheme in schemes),
        key=len,
        default=values,
    )
    shown = sorted([*strays, *(text for text in values if text not in strays)][:20])
    listed = ", ".join(repr(text[:40]) for text in shown) + (", ..." if len(values) > 20 else "")
    cause = "mean different things in different schemes" if covering else "fit no known scheme"
    culprit = (strays or values)[0]
    raise UnknownVerdictsError(
        f"the verdict {culprit[:40]!r} has no certain meaning: the values {listed} {cause}. "
        "Say what they mean with --accept, --reject and --ignore, each a comma-separated list.",
        culprit,
    )


def dialect_of(statements: Statements) -> str | None:
    return OA_2012[""] if len(statements.pairs(OA_2012.hasTarget)) else None


def interpret(reviews: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    """Add `verdict` and `value` to the rows that `read_bodies` gives for reviews.

    An import binds each review to its concept. Reviews that came into a store some other way
    are read by the one scheme that covers them all.
    """
    bundled = _concepts(Statements(triples.bundled("verdicts.ttl")))
    concepts = pl.concat([bundled, _concepts(statements)]).unique("s", keep="first")
    bound = statements.single(TG.verdict).rename({"o": "bound"})
    reviews = (
        reviews.join(bound, on="s", how="left")
        .with_columns(concept=pl.coalesce("bound", "resource"), spelling=spelling("text"))
        .join(concepts.rename({"s": "concept"}), on="concept", how="left")
    )
    unbound = reviews.filter(pl.col("value").is_null(), "on_annotation")["spelling"]
    if spellings := unbound.drop_nulls().unique().to_list():
        known = usable_schemes(read_schemes(statements), dialect_of(statements))
        scheme = choose_scheme(spellings, known)
        labels = {text: verdict.label for text, verdict in scheme.verdicts.items()}
        values = {text: verdict.value for text, verdict in scheme.verdicts.items()}
        written = pl.col("spelling")
        reviews = reviews.with_columns(
            verdict=pl.coalesce("verdict", written.replace_strict(labels, default=None)),
            value=pl.coalesce("value", written.replace_strict(values, default=None)),
        )
    return reviews.with_columns(pl.col("value").fill_null(0))


def _concepts(statements: Statements) -> pl.DataFrame:
    counts = statements.single(TG.counts)
    labels = statements.single(SKOS.prefLabel).rename({"o": "label"})
    return counts.join(labels, on="s", how="left").select(
        "s",
        verdict=terms.value_of(pl.coalesce("label", "s")),
        value=pl.col("o").replace_strict(VALUES, default=0, return_dtype=pl.Int8),
    )
