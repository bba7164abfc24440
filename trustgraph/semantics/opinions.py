"""A similarity with a confidence, as an opinion that two contexts are the same (thesis 4.4.2)."""

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.logic import Opinion


def as_expectation(similarity: ArrayLike, confidence: ArrayLike, base_rate: float = 0.5) -> Opinion:
    """Definition 4.5: E is the similarity, as nearly as belief and disbelief can stay positive."""
    certain = np.asarray(confidence)
    belief = np.clip(similarity - base_rate * (1 - certain), 0, certain)
    return Opinion(belief, certain - belief, 1 - certain, base_rate)


def as_belief(similarity: ArrayLike, confidence: ArrayLike, base_rate: float = 0.5) -> Opinion:
    """Definition 4.6: the similarity divides the certain mass between belief and disbelief."""
    certain = np.asarray(confidence)
    belief = certain * similarity
    return Opinion(belief, certain - belief, 1 - certain, base_rate)


MAPPINGS = {"belief": as_belief, "expectation": as_expectation}
