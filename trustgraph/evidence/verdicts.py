"""Verdict schemes: SKOS concepts that say whether a review counts for, against or not at all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence.rules import fold
from trustgraph.evidence.statements import Statements, lookup
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import OA_2012, SKOS, TG

VALUES = {TG.For: 1, TG.Against: -1, TG.Neither: 0}
MEANINGS = pl.Schema(
    {"spelling": pl.String(), "verdict": pl.String(), "value": pl.Int8(), "concept": pl.String()}
)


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

    def frame(self) -> pl.DataFrame:
        rows = [(text, v.label, v.value, v.concept) for text, v in self.verdicts.items()]
        return pl.DataFrame(rows, MEANINGS, orient="row")


class UnknownVerdictsError(InputError):
    def __init__(self, message: str, culprit: str) -> None:
        super().__init__(message)
        self.culprit = culprit
        """The value that is most likely to be at fault."""


def spelling(text: terms.Column) -> pl.Expr:
    """A verdict as schemes know it: folded, 1.0 as 1, and an IRI by its last segment."""
    last_segment = fold(text).str.replace(r"^https?://\S*[/#]([^\s/#]+)/?$", "$1")
    return last_segment.str.replace(r"^([+-]?\d+)[.,]0+$", "$1")


def spelled() -> pl.Expr:
    """The spelling of the body in each row of `read_bodies`."""
    return spelling(pl.coalesce("text", terms.iri_of("resource")))


def is_prose(text: terms.Column) -> pl.Expr:
    """Three words or more are a remark, unless a scheme has them as a verdict."""
    return terms.column(text).str.contains(r"\S\s+\S+\s+\S").fill_null(False)


def read_schemes(statements: Statements) -> list[Scheme]:
    """A verdict is spelled as any of its notations and labels."""
    found = _concepts(statements)
    said = Statements(statements.about(found["s"]))
    spellings = said.pairs(SKOS.notation, SKOS.prefLabel, SKOS.altLabel)
    dialects = dict(statements.single(TG.onlyForDialect).iter_rows())
    rows = (
        found.join(said.pairs(SKOS.inScheme).rename({"o": "scheme"}), on="s")
        .join(spellings.select("s", spelling=spelling(terms.text_of("o"))), on="s")
        .drop_nulls("spelling")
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
        return max(covering, key=lambda scheme: _fit(scheme, values))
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


def _fit(scheme: Scheme, values: Sequence[str]) -> tuple[int, int, str]:
    """The scheme whose own words these are fits best; failing that, the most general one."""
    labels = sum(scheme.verdicts[text].label == text for text in values)
    return labels, len(scheme.verdicts), scheme.term


def dialect_of(statements: Statements) -> str | None:
    return OA_2012[""] if len(statements.pairs(OA_2012.hasTarget)) else None


def interpret(reviews: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    """Add `verdict` and `value` to the rows that `read_bodies` gives for reviews.

    An import binds each review to its concept. Reviews that came into a store some other way
    are read by the one scheme that covers them all.
    """
    bound = lookup("s", statements.single(TG.verdict))
    reviews = reviews.with_columns(concept=pl.coalesce(bound, "resource")).join(
        concepts(statements).rename({"s": "concept"}), on="concept", how="left"
    )
    is_unbound = pl.col("value").is_null() & pl.col("on_annotation") & ~is_prose("text")
    if len(unbound := reviews.filter(is_unbound).select(spelled().drop_nulls().unique())):
        known = usable_schemes(read_schemes(statements), dialect_of(statements))
        try:
            scheme = choose_scheme(unbound.to_series().to_list(), known)
        except UnknownVerdictsError as error:
            raise InputError(
                f"Among the reviews in the store, {error} These are options of `trustgraph import`."
            ) from error
        meanings = scheme.frame().select("spelling", label="verdict", counts="value")
        reviews = (
            reviews.with_columns(spelling=spelled())
            .join(meanings, on="spelling", how="left")
            .with_columns(
                verdict=pl.coalesce("verdict", "label"), value=pl.coalesce("value", "counts")
            )
        )
    # Remarks beside a verdict are no further reviews.
    has_verdict = pl.col("value").is_not_null()
    reviews = reviews.filter(has_verdict | ~has_verdict.any().over("s"))
    return reviews.with_columns(pl.col("value").fill_null(0))


def concepts(statements: Statements) -> pl.DataFrame:
    """The `verdict` and `value` of each concept `s` that is bundled or in these statements."""
    return pl.concat([_bundled_concepts(), _concepts(statements)]).unique("s", keep="first")


@cache
def _bundled_concepts() -> pl.DataFrame:
    return _concepts(Statements(triples.bundled("verdicts.ttl")))


def _concepts(statements: Statements) -> pl.DataFrame:
    counts = statements.single(TG.counts)
    # Asked for by subject, since a vocabulary may have a million other labels.
    names = Statements(statements.about(counts["s"])).single(SKOS.prefLabel, SKOS.notation)
    return counts.select(
        "s",
        verdict=terms.value_of(pl.coalesce(lookup("s", names), "s")),
        value=pl.col("o").replace_strict(VALUES, default=0, return_dtype=pl.Int8),
    )
