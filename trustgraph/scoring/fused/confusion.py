"""Dawid-Skene with confusion matrices shrunk toward the crowd's, for short lists of terms.

An annotator's matrix starts as the crowd's, with the odds on its diagonal scaled by their ability.
A second stage lets their own counts move it. Arrays are laid out by true term first.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import logit, sums
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.verdicts import Verdicts

_MOST_TERMS, _MOST_CELLS = 24, 50_000_000
_SHARED_ROUNDS, _OWN_ROUNDS = 1, 5
_ABILITY_PRIOR, _MATRIX_PRIOR = 6, 4
_REVIEWED_WORTH = 2
_TYPICAL_VOTES = 20


def fits(crowd: Crowd) -> bool:
    cells = max(int(crowd.annotator.max()) * crowd.terms, int(crowd.item[-1])) * crowd.terms
    return 1 < crowd.terms <= _MOST_TERMS and cells <= _MOST_CELLS


def confusions(crowd: Crowd, voice: Reals, verdicts: Verdicts, start: Reals) -> tuple[Reals, Reals]:
    """Each claim's log-odds by the crowd's matrix, and by the annotators' own."""
    claims = crowd.claims
    truth = np.full((crowd.terms, claims.item[-1] + 1), 0.001)
    truth[claims.term, claims.item] += start
    truth /= truth.sum(axis=0)
    allowed = _allowed(crowd, verdicts)
    worth = 1 + (_REVIEWED_WORTH - 1) * np.minimum(sums(claims.item, verdicts.known), 1)
    voice = voice / crowd.breadth
    results = []
    for rounds, is_own in ((_SHARED_ROUNDS, False), (_OWN_ROUNDS, True)):
        for _ in range(rounds):
            counts = _Counts.of(crowd, voice, truth)
            truth = _posterior(counts, counts.tabled(is_own), truth)
        reviewed = truth * allowed
        counts = _Counts.of(crowd, voice, reviewed * (worth / reviewed.sum(axis=0)), counts.usual)
        final = _posterior(counts, counts.without_own_item(is_own), truth)
        results.append(logit(final[claims.term, claims.item]))
    return results[0], results[1]


def _posterior(counts: "_Counts", said: Iterator[Reals], before: Reals) -> Reals:
    scores = np.stack([sums(counts.crowd.item, counts.voice * logs) for logs in said])
    scores += np.log(before.sum(axis=1, keepdims=True) + 1)
    odds: Reals = np.exp(scores - scores.max(axis=0)) + 1e-12
    odds /= odds.sum(axis=0)
    return odds


def _allowed(crowd: Crowd, verdicts: Verdicts) -> Reals:
    """How likely the verdicts on each item are, for each true term."""
    claims, doubt = crowd.claims, 1 - verdicts.known * (1 - 1e-15)
    logs = np.zeros((crowd.terms, claims.item[-1] + 1))
    logs[claims.term, claims.item] = np.log(doubt) * (1 - 2 * verdicts.right)
    allowed: Reals = np.exp(logs - logs.max(axis=0))
    return allowed


@dataclass(frozen=True)
class _Counts:
    """How often each annotator gave each term, for each true term."""

    crowd: Crowd
    voice: Reals
    truth: Reals
    cell: Ints
    table: Reals
    """By true term, annotator and term given."""
    usual: Reals
    """The crowd's confusion matrix."""

    @classmethod
    def of(cls, crowd: Crowd, voice: Reals, truth: Reals, usual: Reals | None = None) -> "_Counts":
        terms = crowd.terms
        cell = crowd.annotator * terms + crowd.term
        size = (int(crowd.annotator.max()) + 1) * terms
        table = np.stack([sums(cell, voice * one[crowd.item], size) for one in truth])
        table = table.reshape(terms, -1, terms)
        if usual is None:
            # The typical annotator, and not the few who gave most of the votes.
            say = _TYPICAL_VOTES / (_TYPICAL_VOTES + table.sum(axis=(0, 2)))
            usual = say @ table + 0.5 + np.eye(terms)
        table[:, 0] = 0
        return cls(crowd, voice, truth, cell, table, usual / usual.sum(axis=1, keepdims=True))

    def tabled(self, is_own: bool) -> Iterator[Reals]:
        """For each true term, the log-probability of each vote."""
        tried, hits = self.table.sum(axis=2), np.einsum("tat->a", self.table)
        ability = self._ability(hits, self.usual.diagonal() @ tried, tried.sum(axis=0))[:, None]
        for term, usual in enumerate(self.usual):
            chance = _tilted(usual, np.arange(len(usual)) == term, usual[term], ability)
            if is_own:
                chance = _shrunk(self.table[term], tried[term, :, None], chance)
            yield np.log(chance).ravel()[self.cell]

    def without_own_item(self, is_own: bool) -> Iterator[Reals]:
        """The same, with what a vote's own item added to the counts taken out again."""
        crowd, voice = self.crowd, self.voice
        shares = (
            self.truth[crowd.term, crowd.item],
            (self.usual.diagonal() @ self.truth)[crowd.item],
            self.truth.sum(axis=0)[crowd.item],
        )
        ability = self._ability(*(crowd.elsewhere(voice * share) for share in shares))
        for term, usual in enumerate(self.usual):
            chance = _tilted(usual[crowd.term], crowd.term == term, usual[term], ability)
            if is_own:
                own = voice * self.truth[term][crowd.item]
                same = np.maximum(self.table[term].ravel()[self.cell] - own, 0)
                chance = _shrunk(same, crowd.elsewhere(own), chance)
            yield np.log(chance)

    def _ability(self, hits: Reals, expected: Reals, tried: Reals) -> Reals:
        """The odds of being right, over the odds that the crowd has on the same true terms."""
        prior_hits = _ABILITY_PRIOR * float(self.usual.diagonal().mean())
        prior_misses = _ABILITY_PRIOR - prior_hits
        odds = (hits + prior_hits) / (tried - hits + prior_misses)
        return odds * (tried - expected + prior_misses) / (expected + prior_hits)


def _tilted(
    usual: Reals, is_right: NDArray[np.bool_], usually_right: float, ability: Reals
) -> Reals:
    return usual * (1 + is_right * (ability - 1)) / (1 + usually_right * (ability - 1))


def _shrunk(same: Reals, tried: Reals, prior: Reals) -> Reals:
    return (same + _MATRIX_PRIOR * prior) / (tried + _MATRIX_PRIOR)
