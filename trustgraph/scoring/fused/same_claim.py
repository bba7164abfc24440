"""Reviews of the same claim by other annotators, and of its rivals."""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import sums, totals
from trustgraph.scoring.fused.crowd import Claims
from trustgraph.scoring.fused.verdicts import Verdicts

_RIVAL_WORTH = 0.5
_MOST_WORTH = 18


def after_others_reviews(
    evidence: Evidence, claims: Claims, verdicts: Verdicts, trust: Reals, exclusive: bool
) -> tuple[Reals, Reals]:
    """From each claim's trust to each annotation's, and how many observations that adds.

    Verdicts on one claim are beta-binomial around its trust. The more often reviews of one claim
    have differed, the less one says about the next.
    """
    row, value = (evidence.reviews[name].to_numpy() for name in ("row", "value"))
    first, claim = evidence.annotations["first"].to_numpy(), claims.of_row
    sides = [verdicts.weights * (value == side) for side in (1, -1)]
    accepts, rejects = (sums(claim[row], side, len(claims)) for side in sides)
    own_accepts, own_rejects = (sums(first[row], side, len(first))[first] for side in sides)
    inconsistency = verdicts.inconsistency
    positive = np.maximum(accepts[claim] - own_accepts, 0)
    negative = np.maximum(rejects[claim] - own_rejects, 0)
    if exclusive:
        rivals_accepted = totals(claims.item, accepts) - accepts
        ruled_out = trust * verdicts.known * (1 - verdicts.right) * (1 - inconsistency)
        left = 1 - (totals(claims.item, ruled_out) - ruled_out)
        trust = trust / np.maximum(left, trust + 0.02 * (1 - trust))
        negative += _RIVAL_WORTH * rivals_accepted[claim]
    prior = inconsistency / (1 - inconsistency)
    count = positive + negative
    return (positive + prior * trust[claim]) / (count + prior), count * min(2 / prior, _MOST_WORTH)
