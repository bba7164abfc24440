"""The annotator's record, starting from the reputation of people like them (Algorithm 2)."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Group, Source
from trustgraph.scoring.methods import inputs, matches, profiles, records
from trustgraph.scoring.methods.annotators import reputations
from trustgraph.scoring.options import Options

_FEWEST_MEMBERS = 5


def estimate(evidence: Evidence, options: Options) -> Estimate:
    annotations, amounts = evidence.annotations, records.outcomes(evidence, options)
    given = profiles.attributes(evidence)
    people = given.join(_derived(annotations), "annotator", maintain_order="left")
    traits, keys = people.drop("annotator"), records.numbered(annotations, "annotator")
    divisions = _divisions(traits)

    def opinion_of(labels: pl.Series, base_rate: Reals | float) -> Opinion:
        groups = np.r_[0, records.numbered(labels.to_frame("label"), "label")][keys]
        return profiles.on_group(keys, groups, amounts, base_rate)

    # Each group starts from the one it was divided from, and the first from the single traits.
    singly = [opinion_of(values, options.base_rate).expectation for values in traits]
    stereotype = Opinion.vacuous(np.mean(singly, axis=0))
    for labels in divisions:
        narrower = opinion_of(labels, stereotype.expectation)
        stereotype = Opinion(*np.where(narrower.uncertainty < 1, narrower.parts, stereotype.parts))
    positive, negative = records.gather(annotations, keys, amounts).T
    narrowest = pl.coalesce(*reversed(divisions), pl.lit("all others"))
    members = people.select("annotator", label=narrowest).group_by("label").agg("annotator")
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
    """The traits that need no profile."""
    said = annotations.with_columns(matched=100 * (matches.counts(annotations) > 0))
    activity = (
        said.filter(pl.col("annotator").is_not_null(), ~pl.col("repeat"))
        .group_by("annotator")
        .agg(pl.mean("matched").round().alias("% matched"), pl.len().alias("tags given"))
    )
    return activity.with_columns(map(profiles.bands, activity.drop("annotator")))


def _divisions(traits: pl.DataFrame) -> list[pl.Series]:
    """Divide people by one trait after another, wherever that leaves enough of them together.

    For each trait: the label of each person's new group, or null where they stay in the old one.
    """
    labels, divisions = pl.repeat("", len(traits), eager=True), []
    for values in traits:
        size = pl.len().over("label", "value")
        divides = (size >= _FEWEST_MEMBERS) & (size < pl.len().over("label"))
        longer = pl.col("label") + f"; {values.name}: " + pl.col("value")
        people = pl.DataFrame({"label": labels, "value": values})
        divided = people.select(pl.when(divides).then(longer.str.strip_prefix("; "))).to_series()
        divisions.append(divided.alias(values.name))
        labels = divided.fill_null(labels)
    return divisions
