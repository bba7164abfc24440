"""What the others who annotated the same item said, and did not say.

Each label model iterates on the annotations alone, and sees the verdicts only in its last step,
which judges an annotator by their other items. If it iterated on verdicts, each would echo back
through other items onto its own, and held-out predictions would look better than they are.
"""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused import confusion
from trustgraph.scoring.fused.arrays import sums, tempered
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.guessing import knowing_or_guessing
from trustgraph.scoring.fused.rivalry import settled
from trustgraph.scoring.fused.signals import Signal, Signals
from trustgraph.scoring.fused.verdicts import Verdicts
from trustgraph.scoring.fused.voices import voices
from trustgraph.scoring.fused.vote import consensus, weighted_vote

_REVIEWED_WORTH = 4


def agreement(crowd: Crowd, verdicts: Verdicts, exclusive: bool) -> Signals:
    """The confusion matrices add what they see beyond the simpler model before them."""
    if crowd.visitors.max() == 1:
        return {}
    voice, is_shared = voices(crowd, exclusive), crowd.visitors > 1
    agreed = consensus(crowd, voice, exclusive)
    truth, known = settled(agreed, crowd, verdicts, exclusive)
    worth = np.maximum(_REVIEWED_WORTH * known, is_shared)
    vote = weighted_vote(crowd, voice, truth, worth, exclusive).log_odds
    uses = sums(crowd.claims.term, agreed) + 1
    guessing = tempered(knowing_or_guessing(crowd, voice, truth, uses / uses.sum()))
    support, present = sums(crowd.claim, voice), crowd.on_item(voice)
    signals = {
        "weighted vote": Signal(vote * is_shared, amount=np.maximum(present - 1, 0)),
        "support": Signal(np.log(support)),
        "chance support": Signal(np.log1p(_by_chance(crowd) * np.maximum(present - 1, 0))),
        "silence": Signal(np.log1p(np.maximum(present - support, 0))),
        "guessing": Signal(guessing * (is_shared | exclusive)),
    }
    if exclusive and confusion.fits(crowd):
        shared, own = map(tempered, confusion.confusions(crowd, voice, verdicts, agreed))
        signals["crowd's confusions"] = Signal(shared - guessing)
        signals["own confusions"] = Signal(own - shared)
    return signals


def _by_chance(crowd: Crowd) -> Reals:
    """For each claim, the share of the votes on other items that go to its term."""
    elsewhere = np.bincount(crowd.term)[crowd.claims.term] - crowd.supporters
    return elsewhere / (len(crowd.term) - np.bincount(crowd.item)[crowd.claims.item] + 20)
