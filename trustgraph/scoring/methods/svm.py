"""A linear support vector machine as a `learning.Classifier`."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from trustgraph.logic import Reals
from trustgraph.semantics.grid import Ints

_COST = 0.05


@dataclass(frozen=True)
class Svm:
    features: csr_array
    weights: list[Reals] = field(default_factory=list)
    """From each call, the features' weights for the last class."""

    def __call__(self, train: Ints, classes: Ints, test: Ints) -> Reals:
        """With the squared hinge loss a margin estimates 2p - 1, so no calibration is fitted."""
        seen, asked = self.features[train], self.features[test]
        # What only the training rows have, such as their targets, would soak up the signal.
        used = np.flatnonzero((seen.sum(0) > 1) & (asked.sum(0) > 0))
        shares = np.bincount(classes) / len(classes)
        if not len(used):
            return np.tile(shares, (len(test), 1))
        model = LinearSVC(C=_COST, dual=False, intercept_scaling=10, tol=1e-3)
        model.fit(_narrow(seen[:, used]), classes)
        weights = np.zeros(self.features.shape[1])
        weights[used] = model.coef_[-1]
        self.weights.append(weights)
        margins = model.decision_function(asked[:, used])
        margins = np.stack([-margins, margins], 1) if margins.ndim == 1 else margins
        # A smooth floor in place of clipping keeps the order of the margins beyond ±1.
        likelihood = np.logaddexp(0, 20 * (1 + margins))
        return np.asarray(likelihood / likelihood.sum(1, keepdims=True))


def _narrow(matrix: csr_array) -> csr_array:
    """LIBLINEAR takes 32-bit indices only."""
    indices = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_array((matrix.data, *indices), shape=matrix.shape)
