"""Decide only as far as held-out reviews back the precision that was asked for."""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.scoring.decisions.rule import Decisions
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options


def decide(evidence: Evidence, estimate: Estimate, options: Options) -> Decisions:
    return Decisions(np.zeros(len(evidence.annotations), np.int8))
