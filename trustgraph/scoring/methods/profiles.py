"""Annotators' profiles as categories, and the base rates that follow from them."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import PRIOR_WEIGHT, Opinion, Reals
from trustgraph.rdf.namespaces import PREFIXES, RDF
from trustgraph.scoring.methods import records
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Ints

_MOST_ATTRIBUTES = 30


def local_name(iris: pl.Expr) -> pl.Expr:
    return iris.str.extract(r"([^/#]+)[/#]?$").fill_null(iris)


def bands(values: pl.Series, count: int = 4) -> pl.Series:
    """Each number as the range of the quantile that holds it, such as "18 to 25".

    Where there are no more distinct numbers than quantiles, each stands by itself.
    """
    value = pl.col("value")
    quantile = (value.rank("average") - 0.5) * count // value.count()
    band = value if values.drop_nulls().n_unique() <= count else quantile
    low, high = (
        end.over("band").round_sig_figs(6).cast(pl.String).str.strip_suffix(".0")
        for end in (value.min(), value.max())
    )
    banded = values.cast(pl.Float64).alias("value").to_frame().with_columns(band=band)
    text = pl.when(low == high).then(low).otherwise(low + " to " + high)
    return banded.select(text.alias(values.name)).to_series()


def attributes(evidence: Evidence) -> pl.DataFrame:
    """`annotator`, and a column of categories for each profile property, the best filled first.

    Numbers become quartiles. A value that only one person has, such as a name, is left out.
    """
    people = evidence.annotations.select(pl.col("annotator").drop_nulls().unique().sort())
    facts = _facts(evidence).filter(pl.col("property") != RDF.type[1:-1])
    facts = facts.with_columns(property=local_name(pl.col("property")))
    columns = []
    for (name,), given in facts.sort(pl.all()).group_by("property", maintain_order=True):
        values = _categories(_values(people, given))
        shared = pl.select(pl.when(values.is_duplicated()).then(values)).to_series()
        if shared.n_unique() > 1 and name != "annotator":
            columns.append(shared.alias(name))
    return people.hstack(sorted(columns, key=pl.Series.null_count)[:_MOST_ATTRIBUTES])


def on_group(people: Ints, groups: Ints, amounts: Reals, base_rate: Reals | float) -> Opinion:
    """For each annotation, the opinion on its annotator's group, from the other members.

    Each of them is at most one observation, however much they wrote. Group 0 has no members.
    """
    record = records.totals(people, amounts)
    beliefs = record / (record.sum(1, keepdims=True) + PRIOR_WEIGHT)
    others = records.totals(groups, beliefs / np.bincount(people)[people, None]) - beliefs
    positive, negative = np.where(groups[:, None] > 0, others, 0).round(9).clip(0).T
    return Opinion.from_evidence(positive, negative, base_rate)


def base_rates(
    evidence: Evidence, options: Options, amounts: Reals
) -> tuple[Reals, tuple[str, ...]]:
    """The base rate of each annotation's annotator (Ceolin 3.2), and notes."""
    annotations, name = evidence.annotations, options.base_rate_from
    default = np.full(len(annotations), options.base_rate)
    if name is None:
        return default, ()
    prefix, _, rest = name.partition(":")
    iri = PREFIXES[prefix] + rest if prefix in PREFIXES else name
    property_ = pl.col("property")
    facts = _facts(evidence)
    given = facts.filter((property_ == iri) | (local_name(property_) == name))
    if given.is_empty():
        known = facts.select(local_name(property_).unique().sort()).to_series().head(20)
        return default, (
            f"No profile has {name!r}, so the base rate is {options.base_rate}. "
            f"Profiles have: {', '.join(known) or 'nothing'}.",
        )
    people = annotations.select(pl.col("annotator").drop_nulls().unique())
    values = _values(people, given)
    is_score = values.dtype.is_numeric() and values.is_between(0, 1).all()
    people = people.with_columns(value=values if is_score else _categories(values))
    rows = annotations.select("annotator").join(people, "annotator", "left", maintain_order="left")
    if is_score:
        return rows["value"].fill_null(options.base_rate).to_numpy(), ()
    keys, groups = records.numbered(rows, "annotator"), records.numbered(rows, "value")
    return on_group(keys, groups, amounts, default).expectation, ()


def _facts(evidence: Evidence) -> pl.DataFrame:
    return evidence.background.profiles(evidence.annotations["annotator"])


def _values(people: pl.DataFrame, given: pl.DataFrame) -> pl.Series:
    """Each person's value of one property: numbers, if all of them are."""
    one_each = given.group_by(annotator="name").agg(pl.col("value").sort().str.join(", "))
    values = people.join(one_each, "annotator", "left", maintain_order="left")["value"]
    numbers = values.cast(pl.Float64, strict=False)
    return numbers if numbers.is_finite().sum() == values.count() else values


def _categories(values: pl.Series) -> pl.Series:
    return bands(values) if values.dtype.is_numeric() else values
