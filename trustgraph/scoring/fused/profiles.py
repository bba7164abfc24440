"""Stereotypes: the record of the annotators who share a profile value."""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import coded, sums
from trustgraph.scoring.fused.records import PERSON_PRIOR, Basics, Ledger
from trustgraph.scoring.fused.signals import Signal, Signals
from trustgraph.scoring.methods.profiles import attributes

_MOST_PROPERTIES = 12
_STEREOTYPE_PRIOR = 4.0


def stereotypes(
    evidence: Evidence, ledger: Ledger, basics: Basics
) -> tuple[Signals, dict[str, Reals]]:
    """A signal for each profile property, and under the same name each annotator's log-odds.

    A stereotype fades from the signal as the annotator's own record grows.
    """
    if evidence.background.is_empty:
        return {}, {}
    properties = attributes(evidence).get_columns()[1 : _MOST_PROPERTIES + 1]
    crowd, signals, by_annotator = ledger.crowd, {}, {}
    newness = PERSON_PRIOR / (PERSON_PRIOR + basics.annotator.variance)
    votes = np.maximum(np.bincount(crowd.annotator), 1)
    for values in properties:
        group = np.r_[0, coded(values)][crowd.annotator]
        record = ledger.record(group, counted=group > 0)
        log_odds = record.log_odds(_STEREOTYPE_PRIOR) / np.sqrt(len(properties))
        name = f"stereotype: {values.name}"
        signals[name] = Signal(crowd.mean(log_odds * newness))
        by_annotator[name] = sums(crowd.annotator, log_odds) / votes
    return signals, by_annotator
