"""Opinions on which of several categories holds (thesis 2.1)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.errors import InputError
from trustgraph.logic import checks
from trustgraph.logic.opinion import PRIOR_WEIGHT, Opinion, Reals, plain, quotient


@dataclass(frozen=True, init=False, eq=False)
class Multinomial:
    """One opinion or an array of them. The last axis of `beliefs` and `base_rates` is the category.

    The prior weight is 2 for any number of categories, so merging categories into two gives the
    binomial opinion from the same evidence. The base rates are equal unless given.

    >>> Multinomial.from_evidence([5, 1, 0, 0]).expectation
    array([0.6875, 0.1875, 0.0625, 0.0625])
    """

    beliefs: Reals
    uncertainty: Reals
    base_rates: Reals

    def __init__(
        self, beliefs: ArrayLike, uncertainty: ArrayLike, base_rates: ArrayLike | None = None
    ) -> None:
        masses = _by_category(checks.probabilities("belief", beliefs))
        rest = checks.probabilities("uncertainty", uncertainty)
        equal = 1 / masses.shape[-1]
        rates = checks.probabilities("base rate", equal if base_rates is None else base_rates)
        shape = checks.common_shape(masses.shape, (*rest.shape, 1), rates.shape)
        object.__setattr__(self, "beliefs", np.broadcast_to(masses, shape))
        object.__setattr__(self, "uncertainty", plain(np.broadcast_to(rest, shape[:-1])))
        object.__setattr__(self, "base_rates", np.broadcast_to(rates, shape))
        checks.require_one("sum of beliefs and uncertainty", self.beliefs.sum(-1) + rest)
        checks.require_one("sum of base rates", self.base_rates.sum(-1))

    @classmethod
    def from_evidence(cls, counts: ArrayLike, base_rates: ArrayLike | None = None) -> Multinomial:
        evidence = _by_category(checks.amounts("evidence", counts))
        total = evidence.sum(-1, keepdims=True) + PRIOR_WEIGHT
        return cls(evidence / total, PRIOR_WEIGHT / total[..., 0], base_rates)

    @property
    def shape(self) -> tuple[int, ...]:
        """Without the axis of the categories."""
        return np.shape(self.uncertainty)

    @property
    def expectation(self) -> Reals:
        """The probability of each category."""
        return self.beliefs + self.base_rates * np.expand_dims(self.uncertainty, -1)

    @property
    def evidence(self) -> Reals:
        """The count for each category; infinite for those that a dogmatic opinion believes in."""
        return quotient(PRIOR_WEIGHT * self.beliefs, np.expand_dims(self.uncertainty, -1), 0)

    def binomial(self, categories: int | list[int]) -> Opinion:
        """The opinion that this category holds, or one of these."""
        chosen = np.zeros(self.beliefs.shape[-1])
        chosen[categories] = 1
        belief, disbelief = self.beliefs @ chosen, self.beliefs @ (1 - chosen)
        return Opinion(belief, disbelief, self.uncertainty, self.base_rates @ chosen)

    def credible_interval(self, level: float = 0.95) -> tuple[Reals, Reals]:
        """For each category, the central interval of the Dirichlet distribution's marginal."""
        uncertainty = np.expand_dims(self.uncertainty, -1)
        others = 1 - self.beliefs - uncertainty
        return Opinion(self.beliefs, others, uncertainty, self.base_rates).credible_interval(level)

    def __getitem__(self, index: Any) -> Multinomial:
        uncertainty = np.asarray(self.uncertainty)[index]
        return Multinomial(self.beliefs[index], uncertainty, self.base_rates[index])


def _by_category(values: Reals) -> Reals:
    if not values.ndim or not values.shape[-1]:
        raise InputError("A multinomial opinion needs a number for each category: give a list.")
    return values
