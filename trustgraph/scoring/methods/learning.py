"""What the methods with a classifier share: no review helps to predict its own target."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.methods import categories, records
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Ints

FOLDS = 5
LEVELS = 20
"""Classes of trust, each 0.05 wide (thesis 5.6.2)."""

Classifier = Callable[[Ints, Ints, Ints], Reals]
"""From training rows, their classes (0 to k - 1, k ≥ 2) and test rows to k probabilities each."""


@dataclass(frozen=True)
class Prediction:
    classes: pl.Series
    probabilities: Reals
    """A row for each annotation and a column for each class. All zero where nothing was learnt."""
    labelled: np.ndarray

    def opinion(self, trust: Reals, base_rate: float) -> Opinion:
        """An opinion with this expectation, or the prior where nothing was learnt.

        Its evidence is the number of labelled annotations with the same level of trust, so a
        prediction that few reviews have tested is uncertain.
        """
        learnt = self.probabilities.any(1)
        trust = np.where(learnt, trust, base_rate).clip(0, 1)
        level = levels(trust)
        alike = np.bincount(level, self.labelled & learnt, LEVELS)[level] - self.labelled
        amount = np.where(learnt, alike, 0)
        return Opinion.from_evidence(amount * trust, amount * (1 - trust), trust)


def levels(trust: Reals) -> Ints:
    return np.minimum(trust * LEVELS, LEVELS - 1).astype(np.int64)


def predict(
    classify: Classifier, labels: pl.Series, splits: Iterable[tuple[Ints, Ints]]
) -> Prediction:
    """For each split, learn from its first rows that have a label, and predict its second."""
    classes, labelled = labels.drop_nulls().unique().sort(), labels.is_not_null().to_numpy()
    numbers = records.numbered(labels.to_frame("label"), "label") - 1
    probabilities = np.zeros((len(labels), len(classes)))
    for given, test in splits:
        train = given[labelled[given]]
        if not len(train) or not len(test):
            continue
        present, known = np.unique(numbers[train], return_inverse=True)
        found = classify(train, known, test) if len(present) > 1 else np.ones((len(test), 1))
        probabilities[np.ix_(test, present)] = found
    return Prediction(classes, probabilities, labelled)


def by_target(annotations: pl.DataFrame) -> Iterator[tuple[Ints, Ints]]:
    fold = records.numbered(annotations, "target") % FOLDS
    return ((np.flatnonzero(fold != each), np.flatnonzero(fold == each)) for each in range(FOLDS))


def from_reviews(evidence: Evidence, options: Options, classify: Classifier) -> Opinion:
    """The opinion that each annotation is right, learnt from the reviews of other targets."""
    right = evidence.annotations.select(pl.when(~pl.col("repeat")).then("right")).to_series()
    found = predict(classify, right, by_target(evidence.annotations))
    # The rule of succession: a few reviews that all agree are no certainty.
    doubt = 1 / (right.count() + 2)
    trust = found.probabilities @ np.where(found.classes, 1 - doubt, doubt)
    return found.opinion(trust, options.base_rate)


def likeliest_categories(evidence: Evidence, classify: Classifier) -> pl.Series | None:
    found = predict(classify, categories.observed(evidence), by_target(evidence.annotations))
    if found.classes.is_empty():
        return None
    likeliest = found.classes.gather(found.probabilities.argmax(1))
    return likeliest.scatter(np.flatnonzero(~found.probabilities.any(1)), None)


def one_hot(values: pl.Series) -> tuple[csr_array, pl.Series]:
    """A column for each distinct value, and those values. A null has no column."""
    numbers = records.numbered(values.to_frame("value"), "value")
    rows, names = np.flatnonzero(numbers), values.drop_nulls().unique().sort()
    entries = np.ones(len(rows)), (rows, numbers[rows] - 1)
    return csr_array(entries, shape=(len(values), len(names))), names
