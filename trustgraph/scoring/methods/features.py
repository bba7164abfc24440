"""Naive Bayes on the properties of the annotation and its annotator (thesis ch. 7).

In each fold, properties must first differ significantly between the classes. Correlation-based
subset selection then drops those that repeat what others say.
"""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from scipy.stats import chi2_contingency, entropy
from sklearn.naive_bayes import CategoricalNB

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import inputs, learning, records
from trustgraph.scoring.methods.properties import properties
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Ints

SIGNIFICANCE = 0.05


def estimate(evidence: Evidence, options: Options) -> Estimate:
    if notes := inputs.missing(evidence):
        base_rates = np.full(len(evidence.annotations), options.base_rate)
        return Estimate(Opinion.vacuous(base_rates), notes=notes)
    table, notes = properties(evidence, options)
    values = np.stack([records.numbered(column.to_frame("value"), "value") for column in table], 1)
    bayes = _Bayes(values)
    opinion = learning.from_reviews(evidence, options, bayes)
    chosen = ", ".join(f"{table.columns[at]} ({folds})" for at, folds in bayes.uses.most_common())
    summary = (
        f"Properties chosen, and in how many of {learning.FOLDS} folds: {chosen}."
        if chosen
        else "No property differs significantly by verdict, so trust is the share of accepts."
    )
    return Estimate(
        opinion,
        sources={"properties": Source(opinion)},
        categories=learning.likeliest_categories(evidence, bayes) if options.categories else None,
        notes=(summary, *notes),
    )


def select(values: Ints, classes: Ints) -> list[int]:
    """The significant columns that a forward search finds to have the best merit (Hall's CFS)."""
    significant = [
        at
        for at, column in enumerate(values.T)
        if chi2_contingency(_crossed(column, classes)).pvalue < SIGNIFICANCE
    ]
    relevance = {at: _symmetric_uncertainty(values[:, at], classes) for at in significant}

    @cache
    def overlap(one: int, other: int) -> float:
        return _symmetric_uncertainty(values[:, one], values[:, other])

    def merit(subset: list[int]) -> float:
        redundancy = sum(overlap(one, other) for one in subset for other in subset if one < other)
        return float(
            sum(map(relevance.__getitem__, subset)) / np.sqrt(len(subset) + 2 * redundancy)
        )

    chosen: list[int] = []
    while larger := [[*chosen, at] for at in significant if at not in chosen]:
        best = max(larger, key=merit)
        if chosen and merit(best) <= merit(chosen) + 1e-12:
            break
        chosen = best
    return chosen


@dataclass(frozen=True)
class _Bayes:
    values: Ints
    uses: Counter[int] = field(default_factory=Counter)

    def __call__(self, train: Ints, classes: Ints, test: Ints) -> Reals:
        chosen = select(self.values[train], classes)
        self.uses.update(chosen)
        if not chosen:
            return np.tile(np.bincount(classes) / len(classes), (len(test), 1))
        values = self.values[:, chosen]
        model = CategoricalNB(min_categories=values.max(0) + 1).fit(values[train], classes)
        return np.asarray(model.predict_proba(values[test]))


def _crossed(one: Ints, other: Ints) -> Ints:
    """The contingency table, without empty rows or columns."""
    shape = one.max() + 1, other.max() + 1
    table = np.bincount(one * shape[1] + other, minlength=shape[0] * shape[1]).reshape(shape)
    return table[table.any(1)][:, table.any(0)]


def _symmetric_uncertainty(one: Ints, other: Ints) -> float:
    table = _crossed(one, other)
    apart = entropy(table.sum(0)) + entropy(table.sum(1))
    return float(2 * (apart - entropy(table.ravel())) / apart)
