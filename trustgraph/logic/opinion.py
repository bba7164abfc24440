"""Binomial opinions (thesis 2.3)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Reals = NDArray[np.float64]

PRIOR_WEIGHT = 2.0
"""W: how many observations the base rate is worth."""


@dataclass(frozen=True, init=False, eq=False)
class Opinion:
    """One opinion, or an array of them: all four parts have one shape.

    >>> float(Opinion.from_evidence(positive=2, negative=1).expectation)
    0.6
    """

    belief: Reals
    disbelief: Reals
    uncertainty: Reals
    base_rate: Reals

    def __init__(
        self,
        belief: ArrayLike,
        disbelief: ArrayLike,
        uncertainty: ArrayLike,
        base_rate: ArrayLike = 0.5,
    ) -> None:
        given = (belief, disbelief, uncertainty, base_rate)
        parts = np.broadcast_arrays(*(np.asarray(part, dtype=np.float64) for part in given))
        for name, part in zip(self.__dataclass_fields__, parts, strict=True):
            object.__setattr__(self, name, part[()])

    @classmethod
    def from_evidence(
        cls, positive: ArrayLike, negative: ArrayLike, base_rate: ArrayLike = 0.5
    ) -> Opinion:
        p, n = np.asarray(positive, dtype=np.float64), np.asarray(negative, dtype=np.float64)
        total = p + n + PRIOR_WEIGHT
        return cls(p / total, n / total, PRIOR_WEIGHT / total, base_rate)

    @property
    def expectation(self) -> Reals:
        """E = b + a·u, the probability that the statement is true."""
        return self.belief + self.base_rate * self.uncertainty

    def __getitem__(self, index: Any) -> Opinion:
        return Opinion(
            self.belief[index],
            self.disbelief[index],
            self.uncertainty[index],
            self.base_rate[index],
        )
