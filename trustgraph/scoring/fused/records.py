"""Records: how much more often than expected the reviewed votes of some kind were right.

The expectation comes from the evidence that needs no record, so nobody gains from easy items,
and nobody loses because the queue offered their doubtful tags.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import numbered, paired, sums, tempered, totals
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.signals import Signal, Signals
from trustgraph.scoring.fused.verdicts import Verdicts

PERSON_PRIOR, TERM_PRIOR, USAGE_PRIOR = 3.0, 1.0, 3.0
"""The precision of the normal prior on a record's log-odds."""


@dataclass(frozen=True)
class Record:
    """For each vote, sums over the reviewed votes of its kind in other clusters."""

    surprise: Reals
    variance: Reals
    reviews: Reals

    def __sub__(self, part: "Record") -> "Record":
        variance, reviews = self.variance - part.variance, self.reviews - part.reviews
        return Record(self.surprise - part.surprise, variance.clip(0), reviews.clip(0))

    def log_odds(self, prior: float) -> Reals:
        """One Newton step of a random-effects logistic model."""
        return tempered(self.surprise / (self.variance + prior), beyond=2)


class Ledger:
    """The reviewed votes, from which a record is drawn for any way of grouping the votes."""

    def __init__(self, crowd: Crowd, verdicts: Verdicts, expected: Reals) -> None:
        self.crowd = crowd
        cluster = crowd.claims.cluster
        self._votes = np.flatnonzero((totals(cluster, verdicts.known) > 0)[crowd.claim])
        self._claim = crowd.claim[self._votes]
        self._cluster = numbered(cluster[self._claim])
        known, right = verdicts.vote_known[self._votes], verdicts.vote_right[self._votes]
        expected = expected[self._claim]
        self._entries = (known * (right - expected), known * expected * (1 - expected), known)

    def record(self, kind: Ints, counted: ArrayLike = 1) -> Record:
        """`kind` groups the votes, and only those that are `counted` get a record.

        A claim is one observation, however many votes of a kind it has.
        """
        reviewed, size = kind[self._votes], int(kind.max()) + 1
        in_cluster, in_claim = paired(self._cluster, reviewed), paired(self._claim, reviewed)
        share = 1 / np.bincount(in_claim)[in_claim]

        def elsewhere(entries: Reals) -> Reals:
            found = sums(reviewed, entries * share, size)[kind]
            found[self._votes] -= totals(in_cluster, entries * share)
            return np.multiply(found, counted)

        return Record(*map(elsewhere, self._entries))

    def signal(self, record: Record, prior: float) -> Signal:
        """For each claim, from the records of its votes."""
        return Signal(self.crowd.mean(record.log_odds(prior)), self.crowd.mean(record.reviews))


@dataclass(frozen=True)
class Basics:
    """The records that others are told apart from."""

    annotator: Record
    term: Record
    usage: Record

    @classmethod
    def of(cls, ledger: Ledger) -> "Basics":
        crowd = ledger.crowd
        return cls(
            ledger.record(crowd.annotator, crowd.named),
            ledger.record(crowd.term),
            ledger.record(crowd.usage, crowd.named),
        )


def records(ledger: Ledger, basics: Basics) -> Signals:
    crowd = ledger.crowd
    dissenters = np.maximum(crowd.visitors - crowd.supporters, 1)
    signals = {"term's record": ledger.signal(basics.term, TERM_PRIOR)}
    for name, record, prior in (
        ("record", basics.annotator, PERSON_PRIOR),
        ("record on the term", basics.usage, USAGE_PRIOR),
    ):
        log_odds = record.log_odds(prior)
        support = sums(crowd.claim, log_odds)
        against = (crowd.on_item(log_odds) - support) / np.sqrt(dissenters)
        signals[name] = Signal(support / np.sqrt(crowd.supporters), crowd.mean(record.reviews))
        signals[f"dissenters' {name}"] = Signal(-against)
    return signals
