"""What an annotator's unreviewed tags give away, and how widely a term is used."""

import numpy as np

from trustgraph.logic import Reals
from trustgraph.scoring.fused.arrays import per_key
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.signals import Signal, Signals


def habits(crowd: Crowd) -> Signals:
    votes = np.bincount(crowd.annotator)[crowd.annotator]
    uses = np.bincount(crowd.usage)[crowd.usage]
    by_others = np.bincount(crowd.term)[crowd.term] - uses
    usual = (votes - 1) * (by_others + 1) / (len(votes) - votes + crowd.terms)
    users = np.bincount(per_key(crowd.usage, crowd.term))[crowd.claims.term]
    overuse = np.log(uses / (usual + 1)) * crowd.named
    return {
        "overuse": Signal(crowd.mean(overuse)),
        "heavy overuse": Signal(crowd.mean(np.maximum(overuse - 1, 0))),
        "activity": Signal(centred(crowd.mean(np.log(votes) * crowd.named))),
        "breadth": Signal(centred(crowd.mean(np.log(crowd.breadth)))),
        "richness": Signal(centred(np.log(np.bincount(crowd.claims.item))[crowd.claims.item])),
        "popularity": Signal(centred(np.log(np.bincount(crowd.claims.term))[crowd.claims.term])),
        "other users": Signal(centred(np.log1p(np.maximum(users - crowd.supporters, 0)))),
    }


def centred(values: Reals) -> Reals:
    return values - float(values.mean())
