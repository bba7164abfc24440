"""A Bayesian logistic regression that learns from the reviews how much each signal counts."""

from dataclasses import dataclass

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import numbered, sigmoid, totals
from trustgraph.scoring.fused.crowd import Claims
from trustgraph.scoring.fused.priors import prior_of
from trustgraph.scoring.fused.signals import Signals
from trustgraph.scoring.fused.verdicts import Verdicts

_FOLDS = 5
_MOST_EXAMPLES = 40_000
_MOST_STEPS, _CLOSE_ENOUGH = 40, 0.01


@dataclass(frozen=True)
class Examples:
    """The reviewed claims, with a column for each signal, and the prior on the weights."""

    claims: Ints
    features: Reals
    right: Reals
    known: Reals
    mean: Reals
    precision: Reals

    @classmethod
    def of(cls, signals: Signals, verdicts: Verdicts, exclusive: bool) -> "Examples":
        claims = np.flatnonzero(verdicts.known)
        claims = claims[:: len(claims) // _MOST_EXAMPLES + 1]
        features = np.column_stack([signal.values[claims] for signal in signals.values()])
        mean, deviation = np.array([prior_of(name, exclusive) for name in signals]).T
        right, known = verdicts.right[claims], verdicts.known[claims]
        return cls(claims, features, right, known, mean, deviation**-2)

    def fit(self, start: Reals, counted: Reals) -> Reals:
        """The most probable weights, by Newton's method with steps halved until they gain."""
        weights, (loss, expected) = start, self._loss(start, counted)
        for _ in range(_MOST_STEPS):
            slope = self.features.T @ (counted * (self.right - expected))
            slope -= self.precision * (weights - self.mean)
            step = np.linalg.solve(self.curvature(counted * expected * (1 - expected)), slope)
            if step @ slope < _CLOSE_ENOUGH:
                return weights + step
            while (trial := self._loss(weights + step, counted))[0] > loss:
                step /= 2
            weights, (loss, expected) = weights + step, trial
        return weights

    def curvature(self, variances: Reals) -> Reals:
        return (self.features.T * variances) @ self.features + np.diag(self.precision)

    def _loss(self, weights: Reals, counted: Reals) -> tuple[float, Reals]:
        log_odds = self.features @ weights
        misfit = counted @ (np.logaddexp(0, log_odds) - self.right * log_odds)
        return float(misfit + self.precision @ (weights - self.mean) ** 2 / 2), sigmoid(log_odds)


@dataclass(frozen=True)
class Blend:
    signals: Signals
    weights: dict[str, Reals]
    """For each signal, its weight without each fold, and last its weight from all reviews."""
    fold: Ints
    """Which of those each claim gets."""

    def contribution(self, name: str) -> Reals:
        """What a signal adds to each claim's log-odds."""
        return self.weights[name][self.fold] * self.signals[name].values

    def log_odds(self) -> Reals:
        return sum(map(self.contribution, self.signals), np.zeros(len(self.fold)))


def fitted(signals: Signals, verdicts: Verdicts, exclusive: bool) -> Reals:
    """Each claim's probability, with weights that all the reviews had a part in."""
    examples = Examples.of(signals, verdicts, exclusive)
    weights = examples.fit(examples.mean, examples.known)
    return sigmoid(
        sum(w * signal.values for w, signal in zip(weights, signals.values(), strict=True))
    )


def cross_fitted(signals: Signals, verdicts: Verdicts, exclusive: bool, claims: Claims) -> Blend:
    """The reviewed clusters are dealt into folds, and each gets weights learned from the others."""
    examples = Examples.of(signals, verdicts, exclusive)
    is_reviewed = totals(claims.cluster, verdicts.known) > 0
    fold = np.full(len(claims), _FOLDS)
    fold[is_reviewed] = numbered(claims.cluster[is_reviewed]) % _FOLDS
    overall = examples.fit(examples.mean, examples.known)
    left_in = (examples.known * (fold[examples.claims] != out) for out in range(_FOLDS))
    weights = np.column_stack([*(examples.fit(overall, counted) for counted in left_in), overall])
    return Blend(signals, dict(zip(signals, weights, strict=True)), fold)
