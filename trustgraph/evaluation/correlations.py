"""What goes with a good reputation: activity, agreement and profile (thesis 5.4)."""

import numpy as np
import polars as pl
from scipy import stats

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion

_LEAST_PEOPLE = 3
_MOST_VALUES = 5

_SCHEMA = pl.Schema(
    {
        "trait": pl.String(),
        "test": pl.String(),
        "annotators": pl.Int64(),
        "correlation": pl.Float64(),
        "p_value": pl.Float64(),
        "undefined": pl.String(),
    }
)


def with_reputation(evidence: Evidence) -> pl.DataFrame:
    """Each trait's correlation with reputation, over the annotators with reviews who have it.

    A category is listed only if three people or more are in it, and as many are not.
    """
    people = _people(evidence)
    traits = {
        "number of tags": people.select("reputation", value="tags"),
        "number of matched tags": people.select("reputation", value="matched"),
        "share of tags matched": people.select(
            "reputation", value=pl.col("matched") / pl.col("tags")
        ),
    }
    profiles = evidence.background.profiles(people["name"]).join(people, on="name")
    is_person = pl.col("value").is_in(evidence.annotations["annotator"].implode())
    profiles = profiles.filter(~(pl.col("is_resource") & is_person))
    for (property_,), rows in sorted(profiles.partition_by("property", as_dict=True).items()):
        traits |= _traits(property_, rows)
    return pl.DataFrame([_row(*trait) for trait in traits.items()], _SCHEMA)


def _people(evidence: Evidence) -> pl.DataFrame:
    said = evidence.annotations.filter(~pl.col("repeat"))
    people = (
        said.with_columns(matched=pl.col("annotator").n_unique().over("target", "term") > 1)
        .drop_nulls("annotator")
        .group_by(name="annotator")
        .agg(
            tags=pl.len(),
            matched=pl.col("matched").sum(),
            positive=pl.col("right").sum(),
            negative=(~pl.col("right")).sum(),
        )
        .filter(pl.col("positive") + pl.col("negative") > 0)
        .sort("name")
    )
    # From a base rate of one half, reputation would rise with the number of reviews alone.
    base_rate = said.select(pl.col("right").mean().fill_null(0.5)).item()
    opinion = Opinion.from_evidence(people["positive"], people["negative"], base_rate)
    return people.with_columns(reputation=opinion.expectation)


def _traits(property_: str, rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """A number as it is, and a category as a yes or no for each of its most common values."""
    each = rows.group_by("name", "reputation", maintain_order=True)
    number = pl.col("value").cast(pl.Float64, strict=False)
    if rows.select(number.is_finite().fill_null(False).all()).item():
        return {property_: each.agg(number.mean())}
    members = rows.group_by("value").agg(count=pl.col("name").n_unique())
    most = rows["name"].n_unique() - _LEAST_PEOPLE
    common = members.filter(pl.col("count").is_between(_LEAST_PEOPLE, most))
    values = common.sort("count", "value", descending=[True, False])["value"]
    is_binary = len(members) == 2 and rows["name"].is_unique().all()
    return {
        f"{property_} = {value}": each.agg((pl.col("value") == value).any())
        for value in values.head(1 if is_binary else _MOST_VALUES)
    }


def _row(trait: str, people: pl.DataFrame) -> dict[str, object]:
    is_category = people["value"].dtype == pl.Boolean
    test = "point-biserial" if is_category else "pearson"
    row = {"trait": trait, "test": test, "annotators": len(people)}
    value, reputation = (
        people[name].cast(pl.Float64).to_numpy() for name in ("value", "reputation")
    )
    if len(people) < _LEAST_PEOPLE:
        return row | {"undefined": f"fewer than {_LEAST_PEOPLE} annotators have it and a review"}
    if np.ptp(value) == 0 or np.ptp(reputation) < 1e-9:
        return row | {"undefined": "the trait or the reputation is the same for everyone"}
    result = stats.pearsonr(value, reputation)  # point-biserial is Pearson's on zeros and ones
    return row | {"correlation": float(result.statistic), "p_value": float(result.pvalue)}
