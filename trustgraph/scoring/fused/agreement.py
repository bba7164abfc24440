"""What the others who annotated the same item said, and did not say."""

import numpy as np

from trustgraph.scoring.fused import confusion
from trustgraph.scoring.fused.arrays import sigmoid, sums, tempered, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.guessing import knowing_or_guessing
from trustgraph.scoring.fused.signal import Signal, Signals
from trustgraph.scoring.fused.verdicts import Verdicts
from trustgraph.scoring.fused.voices import voices
from trustgraph.scoring.fused.vote import weighted_vote


def agreement(crowd: Crowd, verdicts: Verdicts, exclusive: bool) -> Signals:
    """Where terms are rivals, each label model adds what it sees beyond the simpler one before."""
    if crowd.visitors.max() == 1:
        return {}
    voice = voices(crowd)
    support, present = sums(crowd.claim, voice), crowd.on_item(voice)
    vote = weighted_vote(crowd, voice, verdicts, exclusive)
    signals = {
        "weighted vote": Signal(vote, amount=np.maximum(present - 1, 0)),
        "support": Signal(np.log(support)),
        "silence": Signal(np.log1p(np.maximum(present - support, 0))),
    }
    if not exclusive:
        return signals
    start = sigmoid(vote)
    start /= totals(crowd.claims.item, start)
    guessing = tempered(knowing_or_guessing(crowd, voice, verdicts, start))
    signals["guessing"] = Signal(guessing)
    if confusion.fits(crowd):
        shared, own = map(tempered, confusion.confusions(crowd, voice, verdicts, start))
        signals["crowd's confusions"] = Signal(shared - guessing)
        signals["own confusions"] = Signal(own - shared)
    return signals
