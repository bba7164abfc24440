"""From probabilities and amounts of evidence to opinions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.logic import PRIOR_WEIGHT, Opinion, Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import logit, sigmoid
from trustgraph.scoring.fused.blend import Blend
from trustgraph.scoring.fused.priors import source_of
from trustgraph.scoring.method import Source

OWN_RECORD = source_of("record")
SAME_CLAIM = "reviews of the same or a rival tag"
_RECORD_WORTH = 6


def opinion_of(trust: Reals, base_rate: Reals, amount: ArrayLike) -> Opinion:
    """The opinion with this expectation that rests on this many observations.

    It rests on more where so few could not have moved the expectation that far from the base rate.
    """
    most = np.minimum(trust / base_rate, (1 - trust) / (1 - base_rate))
    uncertainty = np.minimum(PRIOR_WEIGHT / (PRIOR_WEIGHT + np.asarray(amount)), most)
    belief = (trust - base_rate * uncertainty).clip(0, 1 - uncertainty)
    return Opinion(belief, 1 - uncertainty - belief, uncertainty, base_rate)


@dataclass(frozen=True, eq=False)
class Sources(Mapping[str, Source]):
    """Each source's opinion, formed on demand. The contributions add up to the result."""

    blend: Blend
    claim: Ints
    base_rate: Reals
    added: Mapping[str, Reals]
    """What a source adds to each annotation's log-odds, beyond its claim's."""
    others_reviews: Reals
    """For each annotation, the observations that `SAME_CLAIM` stands for."""

    def amount(self) -> Reals:
        """How many observations stand behind each annotation, apart from reviews on its target.

        A record is about other tags, so however long it is, it counts for only a few.
        """
        total = np.zeros(len(self.blend.fold))
        for source, names in self._signals.items():
            amount = self._amount(names)
            total += amount if source == "agreement" else amount / (1 + amount / _RECORD_WORTH)
        return total[self.claim]

    def __getitem__(self, source: str) -> Source:
        names = self._signals[source]
        blended = sum(map(self.blend.contribution, names), np.zeros(len(self.blend.fold)))
        contribution = blended[self.claim] + self.added.get(source, 0)
        amount = self.others_reviews if source == SAME_CLAIM else self._amount(names)[self.claim]
        if source == "base rate":
            return Source(Opinion.vacuous(self.base_rate), contribution)
        alone = sigmoid(logit(self.base_rate) + contribution)
        return Source(opinion_of(alone, self.base_rate, amount), contribution)

    def __iter__(self) -> Iterator[str]:
        return iter(self._signals)

    def __len__(self) -> int:
        return len(self._signals)

    @cached_property
    def _signals(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for name in self.blend.signals:
            grouped.setdefault(source_of(name), []).append(name)
        return {source: [] for source, values in self.added.items() if values.any()} | grouped

    def _amount(self, names: list[str]) -> Reals:
        amount = np.zeros(len(self.blend.fold))
        for name in names:
            if (given := self.blend.signals[name].amount) is not None:
                amount = np.maximum(amount, given)
        return amount
