"""Several sources' opinions on one statement, as one.

Each operator takes any number of opinions, all binomial or all multinomial, and fuses them place
by place. With `groups`, it takes one array of opinions and fuses those that share a group number,
as `numpy.bincount` sums them; a number that does not occur gets a vacuous opinion.

Dogmatic opinions outweigh all others, and count equally among themselves.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trustgraph.errors import InputError
from trustgraph.logic import checks
from trustgraph.logic.multinomial import Multinomial
from trustgraph.logic.opinion import Opinion, Reals, quotient

Kind = TypeVar("Kind", Opinion, Multinomial)


def cumulative_fusion(*opinions: Kind, groups: ArrayLike | None = None) -> Kind:
    """For independent sources: their evidence adds up. Also called consensus."""
    pool = _pool(opinions, groups)
    amount = pool.weight * pool.confidence
    masses = pool.total(pool.weight * pool.beliefs)
    return _like(opinions[0], masses, pool.least_uncertainty, pool.mean_base_rates(amount))


def averaging_fusion(*opinions: Kind, groups: ArrayLike | None = None) -> Kind:
    """For sources that saw the same thing: their evidence is averaged."""
    pool = _pool(opinions, groups)
    masses, rest = (pool.total(pool.weight * part) for part in (pool.beliefs, pool.uncertainty))
    return _like(opinions[0], masses, rest, pool.mean_base_rates(np.ones_like(pool.weight)))


def weighted_fusion(*opinions: Kind, groups: ArrayLike | None = None) -> Kind:
    """As averaging, with each source weighted by its confidence, so a vacuous one has no say."""
    pool = _pool(opinions, groups)
    weight = pool.weight * pool.confidence
    masses, rest = (pool.total(weight * part) for part in (pool.beliefs, pool.uncertainty))
    return _like(opinions[0], masses, rest, pool.mean_base_rates(pool.confidence))


@dataclass(frozen=True)
class _Pool:
    """Opinions with the category on the first axis and the source on the second."""

    beliefs: Reals
    uncertainty: Reals
    base_rates: Reals
    least_uncertainty: Reals
    weight: Reals
    """1/u, relative to the surest source's, which keeps it finite for dogmatic ones."""
    total: Callable[[Reals], Reals]
    """The sum over the sources."""

    @property
    def confidence(self) -> Reals:
        confidence: Reals = self.beliefs.sum(0, keepdims=True)
        return confidence

    def mean_base_rates(self, weight: Reals) -> Reals:
        """The weighted mean, or the plain mean where no source has any weight."""
        count = self.total(np.ones_like(weight))
        mean = quotient(self.total(self.base_rates), count, 1 / len(self.base_rates))
        return quotient(self.total(weight * self.base_rates), self.total(weight), mean)


def _pool(opinions: Sequence[Kind], groups: ArrayLike | None) -> _Pool:
    if len({type(opinion) for opinion in opinions}) != 1:
        raise InputError("Fusion takes one or more opinions, all binomial or all multinomial.")
    shape = checks.common_shape(*(opinion.shape for opinion in opinions))
    sources = [_by_category(opinion, shape) for opinion in opinions]
    if len({len(beliefs) for beliefs, _, _ in sources}) != 1:
        raise InputError("Multinomial opinions can be fused only if they have the same categories.")
    if groups is None:
        beliefs, uncertainty, rates = (np.stack(part, 1) for part in zip(*sources, strict=True))
        least = uncertainty.min(1)
        weight = quotient(least[:, None], uncertainty, 1)
        return _Pool(beliefs, uncertainty, rates, least, weight, lambda part: part.sum(1))

    numbers = _group_numbers(groups, shape, len(opinions))
    beliefs, uncertainty, rates = sources[0]
    least = np.ones(numbers.max(initial=-1) + 1)
    np.minimum.at(least, numbers, uncertainty[0])

    def total(part: Reals) -> Reals:
        return np.stack([np.bincount(numbers, row) for row in part], dtype=np.float64)

    weight = quotient(least[numbers], uncertainty, 1)
    return _Pool(beliefs, uncertainty, rates, least[None], weight, total)


def _group_numbers(groups: ArrayLike, shape: tuple[int, ...], arrays: int) -> NDArray[np.intp]:
    numbers = np.asarray(groups)
    fits = arrays == 1 and numbers.ndim == 1 and numbers.shape == shape
    if not fits or (numbers.size and (numbers.dtype.kind not in "iu" or numbers.min() < 0)):
        raise InputError("Give one array of opinions, and in `groups` a number from 0 for each.")
    return numbers.astype(np.intp)


def _by_category(opinion: Kind, shape: tuple[int, ...]) -> tuple[Reals, Reals, Reals]:
    if isinstance(opinion, Multinomial):
        beliefs = list(np.moveaxis(opinion.beliefs, -1, 0))
        rates = list(np.moveaxis(opinion.base_rates, -1, 0))
    else:
        beliefs = [opinion.belief, opinion.disbelief]
        rates = [opinion.base_rate, 1 - opinion.base_rate]

    def stacked(rows: list[Reals]) -> Reals:
        return np.stack([np.broadcast_to(row, shape) for row in rows]).clip(0, 1)

    return stacked(beliefs), stacked([opinion.uncertainty]), stacked(rates)


def _like(kind: Kind, masses: Reals, rest: Reals, base_rates: Reals) -> Kind:
    """The opinion whose beliefs and uncertainty are in these proportions; vacuous if all are 0."""
    total = masses.sum(0) + rest[0]
    beliefs, uncertainty = quotient(masses, total, 0), quotient(rest[0], total, 1)
    if isinstance(kind, Multinomial):
        return Multinomial(np.moveaxis(beliefs, 0, -1), uncertainty, np.moveaxis(base_rates, 0, -1))
    return Opinion(beliefs[0], beliefs[1], uncertainty, base_rates[0])
