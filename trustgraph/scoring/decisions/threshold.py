"""One or two fixed thresholds (Ceolin 3.4). Between two, an annotation is left for review."""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.scoring.decisions.rule import ACCEPT, REJECT, REVIEW, Backing, Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    low, high = _thresholds(options)
    trust = estimate.opinion.expectation.round(12)
    calls = np.select([trust >= high, trust < low], [ACCEPT, REJECT], REVIEW)
    return Decisions(calls.astype(np.int8), Backing(high), Backing(low))


def _thresholds(options: Options) -> tuple[float, float]:
    """One that is given alone serves as both. With neither, they follow from the precision."""
    given = [each for each in (options.reject_below, options.accept_above) if each is not None]
    bounds = given or [round(1 - options.precision, 12), options.precision]
    return min(bounds), max(bounds)
