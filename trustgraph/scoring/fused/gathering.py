"""Every signal about every claim."""

from dataclasses import dataclass

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.fused import blend, profiles, related
from trustgraph.scoring.fused.agreement import agreement
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.habits import habits
from trustgraph.scoring.fused.provenance import Provenance
from trustgraph.scoring.fused.records import PERSON_PRIOR, Basics, Ledger, records
from trustgraph.scoring.fused.signals import Signal, Signals
from trustgraph.scoring.fused.text import text
from trustgraph.scoring.fused.verdicts import Verdicts
from trustgraph.scoring.options import Options

_FEW_CHOICES = 12


@dataclass(frozen=True)
class Gathered:
    signals: Signals
    stereotypes: dict[str, Reals]
    """For each signal of a stereotype, its value for each annotator."""
    standing: Reals
    """For each vote, its annotator's record as log-odds."""
    notes: tuple[str, ...]


def gather(
    evidence: Evidence, options: Options, crowd: Crowd, verdicts: Verdicts, exclusive: bool
) -> Gathered:
    provenance = Provenance(crowd, evidence.annotations)
    signals = {"base rate": Signal(np.ones(len(crowd.claims)))}
    signals |= agreement(crowd, verdicts, exclusive) | habits(crowd) | provenance.measures()
    family, notes = None, tuple[str, ...]()
    # Each of a few fixed choices has a full record of its own, so their wording adds nothing.
    if not exclusive or crowd.terms > _FEW_CHOICES:
        family, notes = related.families(evidence, options, crowd)
        signals |= text(crowd, evidence.annotations)
    if family is not None:
        signals |= related.related_agreement(crowd, family)
    signals = _telling(signals)
    if not verdicts.known.any():
        return Gathered(signals, {}, np.zeros(len(crowd.claim)), notes)

    ledger = Ledger(crowd, verdicts, blend.fitted(signals, verdicts, exclusive))
    basics = Basics.of(ledger)
    by_profile, stereotypes = profiles.stereotypes(evidence, ledger, basics)
    signals |= _telling(records(ledger, basics) | provenance.records(ledger)) | by_profile
    if family is not None:
        signals |= _telling(related.related_records(ledger, basics, family))
    return Gathered(signals, stereotypes, basics.annotator.log_odds(PERSON_PRIOR), notes)


def _telling(signals: Signals) -> Signals:
    return {name: signal for name, signal in signals.items() if np.abs(signal.values).max() > 1e-9}
