"""Stereotypes: the record of the annotators who share a profile value."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import coded, per_key, sums
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.records import PERSON_PRIOR, Basics, Ledger
from trustgraph.scoring.fused.signal import Signal, Signals

_MOST_PROPERTIES = 12
_MOST_NUMBERS, _BANDS = 6, 4
_STEREOTYPE_PRIOR = 4.0


def stereotypes(evidence: Evidence, crowd: Crowd) -> dict[str, Ints]:
    """For each property that groups the annotators, the group of each; 0 for none."""
    if evidence.background.is_empty:
        return {}
    names = evidence.annotations["annotator"].gather(per_key(crowd.annotator, crowd.row))
    everyone = names.scatter(0, None).to_frame("name")
    number = pl.col("value").cast(pl.Float64, strict=False)
    is_measure = number.is_not_null().all() & (number.n_unique() > _MOST_NUMBERS)
    band = (number.rank("min") - 1) * _BANDS // pl.len()
    shared = (
        evidence.background.profiles(names)
        .with_columns(
            value=pl.when(is_measure).then(band.cast(pl.String)).otherwise("value").over("property")
        )
        .with_columns(sharers=pl.col("name").n_unique().over("property", "value"))
        .filter(pl.col("sharers").is_between(2, len(names) - 2))
        .sort("sharers", "value", descending=True)
        .unique(["property", "name"], keep="first")
    )
    widest = shared["property"].value_counts().sort("count", "property", descending=True)
    return {
        property_: coded(
            everyone.join(
                shared.filter(property=property_), on="name", how="left", maintain_order="left"
            )["value"]
        )
        for property_ in widest["property"].head(_MOST_PROPERTIES)
    }


def profile_records(
    ledger: Ledger, basics: Basics, groups: dict[str, Ints]
) -> tuple[Signals, dict[str, Reals]]:
    """The signals, and under the same names each annotator's log-odds by their stereotype.

    A stereotype fades from the signal as the annotator's own record grows.
    """
    crowd, signals, by_annotator = ledger.crowd, {}, {}
    newness = PERSON_PRIOR / (PERSON_PRIOR + basics.annotator.variance)
    votes = np.maximum(np.bincount(crowd.annotator), 1)
    for property_, group in groups.items():
        kind = group[crowd.annotator]
        peers = ledger.record(kind)
        log_odds = peers.log_odds(_STEREOTYPE_PRIOR) * (kind > 0) / np.sqrt(len(groups))
        signals[f"stereotype: {property_}"] = Signal(crowd.mean(log_odds * newness))
        by_annotator[f"stereotype: {property_}"] = sums(crowd.annotator, log_odds) / votes
    return signals, by_annotator
