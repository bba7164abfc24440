"""Verdict schemes: SKOS concepts that say whether a review counts for, against or not at all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence.rules import fold
from trustgraph.evidence.statements import Statements
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import SKOS, TG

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
    """By each of their spellings, folded."""


def read_schemes(statements: Statements) -> list[Scheme]:
    spellings = statements.pairs(SKOS.notation).select("s", spelling=fold(terms.text_of("o")))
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
        )
        for (scheme,), group in rows.group_by("scheme", maintain_order=True)
    ]


@cache
def bundled_schemes() -> list[Scheme]:
    return read_schemes(Statements(triples.bundled("verdicts.ttl")))


def choose_scheme(spellings: Collection[str], schemes: Sequence[Scheme]) -> Scheme:
    """The scheme that covers all these folded values, if no other gives them another meaning."""
    covering = [scheme for scheme in schemes if scheme.verdicts.keys() >= set(spellings)]
    meanings = {tuple(scheme.verdicts[text].value for text in spellings) for scheme in covering}
    if len(meanings) == 1:
        return covering[0]
    listed = ", ".join(repr(text) for text in sorted(spellings)[:20])
    cause = "mean different things in different schemes" if covering else "fit no known scheme"
    raise InputError(
        f"The verdicts {listed} {cause}. "
        "Say what they mean with --accept, --reject and --ignore, each a comma-separated list."
    )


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
        .with_columns(concept=pl.coalesce("bound", "resource"), spelling=fold("text"))
        .join(concepts.rename({"s": "concept"}), on="concept", how="left")
    )
    unbound = reviews.filter(pl.col("value").is_null(), "on_annotation")["spelling"]
    if spellings := unbound.drop_nulls().unique().to_list():
        scheme = choose_scheme(spellings, [*bundled_schemes(), *read_schemes(statements)])
        labels = {text: verdict.label for text, verdict in scheme.verdicts.items()}
        values = {text: verdict.value for text, verdict in scheme.verdicts.items()}
        spelling = pl.col("spelling")
        reviews = reviews.with_columns(
            verdict=pl.coalesce("verdict", spelling.replace_strict(labels, default=None)),
            value=pl.coalesce("value", spelling.replace_strict(values, default=None)),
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
