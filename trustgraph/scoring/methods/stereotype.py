"""The annotator's record, starting from the reputation of people like them (Algorithm 2)."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion
from trustgraph.scoring.method import Estimate, Group, Source
from trustgraph.scoring.methods import inputs, matches, profiles, records
from trustgraph.scoring.methods.annotators import reputations
from trustgraph.scoring.options import Options

_FEWEST_MEMBERS = 5


def estimate(evidence: Evidence, options: Options) -> Estimate:
    annotations, amounts = evidence.annotations, records.outcomes(evidence, options)
    given = profiles.attributes(evidence)
    people = given.join(_derived(annotations), "annotator", maintain_order="left")
    labels = _stereotypes(people)
    rows = annotations.select("annotator").join(people, "annotator", "left", maintain_order="left")

    def opinion_of(groups: pl.Expr, base_rate: np.ndarray | float) -> Opinion:
        keys = records.numbered(rows, groups)
        return profiles.peers_expectation(annotations, keys, amounts, base_rate)

    # A stereotype has few members, so it starts from what each attribute says by itself.
    singly = [opinion_of(pl.nth(at), options.base_rate) for at in range(1, rows.width)]
    label = pl.col("annotator").replace_strict(people["annotator"], labels, return_dtype=pl.String)
    stereotype = opinion_of(label, np.mean([each.expectation for each in singly], axis=0))
    keys = records.numbered(annotations, "annotator")
    positive, negative = records.gather(annotations, keys, amounts).T
    members = people.select("annotator", label=labels).group_by("label").agg("annotator")
    notes = inputs.missing(evidence, "annotator")
    if given.width == 1:
        notes += ("No profiles have values in common, so stereotypes rest on activity alone.",)
    return Estimate(
        Opinion.from_evidence(positive, negative, stereotype.expectation),
        sources={
            "annotator's record": Source(Opinion.from_evidence(positive, negative)),
            "stereotype": Source(stereotype),
        },
        reputations=reputations(annotations, amounts, stereotype.expectation),
        groups=tuple(Group(name, tuple(who)) for name, who in members.sort("label").rows()),
        notes=notes,
    )


def _derived(annotations: pl.DataFrame) -> pl.DataFrame:
    """The attributes that need no profile."""
    said = annotations.with_columns(matched=matches.counts(annotations) > 0)
    activity = (
        said.filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
        .group_by("annotator")
        .agg(
            (100 * pl.col("matched").mean()).round().alias("% matched"),
            pl.len().alias("tags given"),
        )
    )
    return activity.with_columns(map(profiles.bands, activity.drop("annotator")))


def _stereotypes(people: pl.DataFrame) -> pl.Series:
    """Divide people by one attribute after another, wherever that leaves enough together."""
    labels = pl.repeat("", len(people), eager=True).alias("label")
    for values in people.drop("annotator"):
        size = pl.len().over("label", "value")
        divides = (size >= _FEWEST_MEMBERS) & (size < pl.len().over("label"))
        longer = pl.col("label") + f"; {values.name}: " + pl.col("value")
        labels = pl.DataFrame({"label": labels, "value": values}).select(
            label=pl.coalesce(pl.when(divides).then(longer), "label")
        )["label"]
    return labels.str.strip_prefix("; ").replace("", "all others")
