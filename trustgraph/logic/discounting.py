"""Someone else's opinion, weakened by our `trust` in them (thesis 2.1.1 and 4.3).

The base rate stays theirs.
"""

import numpy as np
from numpy.typing import ArrayLike

from trustgraph.logic import checks
from trustgraph.logic.fusion import Kind
from trustgraph.logic.multinomial import Multinomial
from trustgraph.logic.opinion import Opinion


def base_rate_discounting(opinion: Kind, trust: Opinion | ArrayLike) -> Kind:
    """Keep the share of each belief that we expect to be sound (eq. 2.5).

    `trust` may be a plain probability, such as a similarity.
    """
    share = checks.probabilities(
        "trust", trust.expectation if isinstance(trust, Opinion) else trust
    )
    checks.common_shape(share.shape, opinion.shape)
    uncertainty = 1 - share * (1 - opinion.uncertainty)
    if isinstance(opinion, Multinomial):
        beliefs = np.expand_dims(share, -1) * opinion.beliefs
        return Multinomial(beliefs, uncertainty, opinion.base_rates)
    belief, disbelief = share * opinion.belief, share * opinion.disbelief
    return Opinion(belief, disbelief, uncertainty, opinion.base_rate)


def uncertainty_favouring_discounting(opinion: Kind, trust: Opinion) -> Kind:
    """Keep only the share that we believe to be sound: an unknown source tells us nothing."""
    return base_rate_discounting(opinion, trust.belief)


def disbelief_favouring_discounting(opinion: Opinion, trust: Opinion) -> Opinion:
    """For a source that may lie: as far as we distrust it, we believe the opposite."""
    checks.common_shape(trust.shape, opinion.shape)
    belief = trust.belief * opinion.belief + trust.disbelief * opinion.disbelief
    disbelief = trust.belief * opinion.disbelief + trust.disbelief * opinion.belief
    return Opinion(belief, disbelief, np.maximum(1 - belief - disbelief, 0), opinion.base_rate)
