"""Each review is bound to what its verdict means, as that may differ between imports."""

from collections.abc import Sequence

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import verdicts
from trustgraph.evidence.verdicts import Scheme
from trustgraph.ingest import schemes
from trustgraph.ingest.options import Options
from trustgraph.rdf import triples
from trustgraph.rdf.minting import Minter
from trustgraph.rdf.namespaces import TG
from trustgraph.rdf.triples import Triples


def possible_reviews(said: pl.DataFrame) -> pl.DataFrame:
    """The rows of `read_bodies` that may hold a verdict, with its `spelling`."""
    unexplained = pl.col("on_annotation") & pl.col("motivation").is_null()
    rows = said.filter(pl.col("is_review") | unexplained)
    return rows.with_columns(spelling=verdicts.spelled()).drop_nulls("spelling")


def bind(
    name: str, reviews: pl.DataFrame, options: Options, known: Sequence[Scheme], minter: Minter
) -> Triples:
    """`tg:verdict` for each of these reviews, and the scheme that this refers to."""
    explained = [text for scheme in known for text in scheme.verdicts]
    explained += schemes.meanings(options)
    is_known = pl.col("spelling").is_in(explained)
    is_remark = ~is_known & (verdicts.is_prose("text") | is_known.any().over("s"))
    reviews = reviews.filter(~is_remark)
    if reviews.is_empty():
        return triples.of()
    try:
        scheme = schemes.scheme_for(set(reviews["spelling"].unique()), options, known, minter)
    except verdicts.UnknownVerdictsError as error:
        review = reviews.filter(pl.col("spelling") == error.culprit)["whole"].min()
        raise InputError(f"{name}, a review of {review!s}: {error}") from error
    bound = reviews.select("s", "spelling").unique().join(scheme.frame(), on="spelling")
    torn = bound.filter(pl.col("value").n_unique().over("s") > 1)
    if len(torn):
        raise InputError(f"{name}: the review {torn['s'].min()!s} has opposite verdicts. Keep one.")
    bound = bound.sort("concept").unique("s", keep="first")
    said = triples.describe(bound, pl.col("s"), {TG.verdict: pl.col("concept")})
    return triples.concat([said, schemes.describe(scheme)])


def placed(bound: Triples, reviews: pl.DataFrame) -> pl.DataFrame:
    """Give each verdict the `document` of its review, and the scheme that of the first."""
    homes = reviews.select("s", "document").unique()
    return bound.join(homes, on="s", how="left").with_columns(
        pl.col("document").fill_null(reviews["document"][0])
    )
