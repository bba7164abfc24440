"""Binomial opinions (thesis 2.1 and 2.3)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trustgraph.errors import InputError
from trustgraph.logic import checks

Reals = NDArray[np.float64]

PRIOR_WEIGHT = 2.0
"""W: how many observations the base rate is worth."""


def plain(values: ArrayLike) -> Reals:
    """An array as it is, and a single number as a Python float."""
    array = np.asarray(values, dtype=np.float64)
    return array if array.ndim else cast(Reals, float(array))


def quotient(numerator: ArrayLike, denominator: ArrayLike, otherwise: ArrayLike) -> Reals:
    """The ratio, with `otherwise` in place of 0/0."""
    with np.errstate(all="ignore"):
        ratio = np.divide(numerator, denominator)
    return np.where(np.isnan(ratio), otherwise, ratio)


@dataclass(frozen=True, init=False, eq=False)
class Opinion:
    """One opinion, whose parts are floats, or an array of them: all four parts have one shape.

    Each part lies between 0 and 1, and b + d + u = 1; anything else raises `InputError`.
    For independent statements, `x & y` is the opinion that both are true and `x | y` that at
    least one is. `~x` is the opinion that the statement is false.

    >>> Opinion.from_evidence(positive=5, negative=1).expectation
    0.75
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
        parts = {
            name: checks.probabilities(name.replace("_", " "), part)
            for name, part in zip(self.__dataclass_fields__, given, strict=True)
        }
        shape = checks.common_shape(*(part.shape for part in parts.values()))
        for name, part in parts.items():
            whole = part if part.shape == shape else np.broadcast_to(part, shape)
            object.__setattr__(self, name, plain(whole))
        total = self.belief + self.disbelief + self.uncertainty
        checks.require_one("sum of belief, disbelief and uncertainty", total)

    @classmethod
    def from_evidence(
        cls, positive: ArrayLike, negative: ArrayLike, base_rate: ArrayLike = 0.5
    ) -> Opinion:
        p = checks.amounts("positive evidence", positive)
        n = checks.amounts("negative evidence", negative)
        checks.common_shape(p.shape, n.shape)
        total = p + n + PRIOR_WEIGHT
        return cls(p / total, n / total, PRIOR_WEIGHT / total, base_rate)

    @classmethod
    def vacuous(cls, base_rate: ArrayLike = 0.5) -> Opinion:
        """No evidence at all."""
        return cls(0, 0, 1, base_rate)

    @classmethod
    def dogmatic(cls, probability: ArrayLike, base_rate: ArrayLike = 0.5) -> Opinion:
        """A probability held with no uncertainty."""
        belief = checks.probabilities("probability", probability)
        return cls(belief, 1 - belief, 0, base_rate)

    @property
    def parts(self) -> tuple[Reals, Reals, Reals, Reals]:
        """(b, d, u, a)."""
        return self.belief, self.disbelief, self.uncertainty, self.base_rate

    @property
    def shape(self) -> tuple[int, ...]:
        return np.shape(self.belief)

    @property
    def expectation(self) -> Reals:
        """E = b + a·u, the probability that the statement is true."""
        return self.belief + self.base_rate * self.uncertainty

    @property
    def evidence(self) -> tuple[Reals, Reals]:
        """Positive and negative evidence. A dogmatic opinion has infinitely much for each side
        that it gives any mass."""
        positive, negative = (
            plain(quotient(PRIOR_WEIGHT * mass, self.uncertainty, 0))
            for mass in (self.belief, self.disbelief)
        )
        return positive, negative

    @property
    def triangle(self) -> tuple[Reals, Reals]:
        """(x, y) in the opinion triangle: disbelief (0, 0), belief (1, 0), uncertainty (½, √¾)."""
        return self.belief + self.uncertainty / 2, self.uncertainty * 0.75**0.5

    def credible_interval(self, level: float = 0.95) -> tuple[Reals, Reals]:
        """The central interval of the Beta distribution: a point where the opinion is dogmatic."""
        from scipy.special import betaincinv

        if not 0 < level < 1:
            raise InputError(f"The level must lie between 0 and 1, such as 0.95, not {level}.")
        alpha, beta, is_point = self._beta()
        low, high = (
            plain(np.where(is_point, self.expectation, betaincinv(alpha, beta, quantile)))
            for quantile in ((1 - level) / 2, (1 + level) / 2)
        )
        return low, high

    def density(self, probability: ArrayLike) -> Reals:
        """The Beta density. Where all its mass is at one point, it is infinite there, else 0."""
        from scipy.special import betaln, xlog1py, xlogy

        x = np.clip(checks.probabilities("probability", probability), 0, 1)
        checks.common_shape(x.shape, self.shape)
        alpha, beta, is_point = self._beta()
        smooth = np.exp(xlogy(alpha - 1, x) + xlog1py(beta - 1, -x) - betaln(alpha, beta))
        return plain(np.where(is_point, np.where(x == self.expectation, np.inf, 0), smooth))

    def _beta(self) -> tuple[Reals, Reals, NDArray[np.bool_]]:
        """The Beta parameters, and where they are stand-ins because the distribution is a point."""
        mean, uncertainty = np.asarray(self.expectation), np.asarray(self.uncertainty)
        is_point = (uncertainty < 1e-12) | (mean <= 0) | (mean >= 1)
        strength = PRIOR_WEIGHT / np.where(is_point, 1, uncertainty)
        mean = np.where(is_point, 0.5, mean)
        return strength * mean, strength * (1 - mean), is_point

    def __invert__(self) -> Opinion:
        """Complement."""
        return Opinion(self.disbelief, self.belief, self.uncertainty, 1 - self.base_rate)

    def __and__(self, other: Opinion) -> Opinion:
        """Multiplication: the expectation is the product of the two."""
        checks.common_shape(self.shape, other.shape)
        (bx, dx, ux, ax), (by, dy, uy, ay) = self.parts, other.parts
        # Where both base rates are 1, take the limit in which they get there together.
        open_x = np.clip(quotient(1 - ax, 1 - ax * ay, 0.5), 0, 1)
        open_y = np.clip(quotient(1 - ay, 1 - ax * ay, 0.5), 0, 1)
        belief = bx * by + open_x * ay * bx * uy + open_y * ax * ux * by
        disbelief = dx + dy - dx * dy
        return Opinion(belief, disbelief, np.maximum(1 - belief - disbelief, 0), ax * ay)

    def __or__(self, other: Opinion) -> Opinion:
        """Comultiplication."""
        return ~(~self & ~other)

    def __getitem__(self, index: Any) -> Opinion:
        return Opinion(*(np.asarray(part)[index] for part in self.parts))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Opinion):
            return NotImplemented
        return all(map(np.array_equal, self.parts, other.parts))

    def __hash__(self) -> int:
        """Only a single opinion has one."""
        return hash(self.parts)
