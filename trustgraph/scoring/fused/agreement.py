"""What the others who annotated the same item said, and did not say.

Each label model iterates on the annotations alone, and sees the verdicts only in its last step,
which judges an annotator by their other items. If it iterated on verdicts, each would echo back
through other items onto its own, and held-out predictions would look better than they are.
"""

import numpy as np

from trustgraph.scoring.fused import confusion
from trustgraph.scoring.fused.arrays import sums, tempered, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.guessing import knowing_or_guessing
from trustgraph.scoring.fused.rivalry import settled
from trustgraph.scoring.fused.signal import Signal, Signals
from trustgraph.scoring.fused.verdicts import Verdicts
from trustgraph.scoring.fused.voices import voices
from trustgraph.scoring.fused.vote import consensus, weighted_vote

REVIEWED_WORTH = 4


def agreement(crowd: Crowd, verdicts: Verdicts, exclusive: bool) -> Signals:
    """Where terms are rivals, each label model adds what it sees beyond the simpler one before."""
    if crowd.visitors.max() == 1:
        return {}
    voice, is_shared = voices(crowd, exclusive), crowd.visitors > 1
    agreed = consensus(crowd, voice, exclusive)
    truth, known = settled(agreed, crowd, verdicts, exclusive)
    tally = weighted_vote(crowd, voice, truth, np.maximum(REVIEWED_WORTH * known, is_shared))
    support, present = sums(crowd.claim, voice), crowd.on_item(voice)
    signals = {
        "weighted vote": Signal(tally.log_odds * is_shared, amount=np.maximum(present - 1, 0)),
        "support": Signal(np.log(support)),
        "silence": Signal(np.log1p(np.maximum(present - support, 0))),
    }
    if not exclusive:
        return signals
    counts = sums(crowd.claims.term, agreed) + 1
    guessing = tempered(knowing_or_guessing(crowd, voice, truth, counts / counts.sum()))
    signals["guessing"] = Signal(guessing)
    if confusion.fits(crowd):
        shared, own = map(tempered, confusion.confusions(crowd, voice, verdicts, agreed))
        signals["crowd's confusions"] = Signal(shared - guessing)
        signals["own confusions"] = Signal(own - shared)
    return signals
