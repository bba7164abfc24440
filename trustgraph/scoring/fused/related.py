"""Evidence from related terms: other spellings, and neighbours in a taxonomy."""

import numpy as np

from trustgraph.evidence import Evidence
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import paired, per_key
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.records import PERSON_PRIOR, TERM_PRIOR, Basics, Ledger
from trustgraph.scoring.fused.signals import Signal, Signals
from trustgraph.scoring.options import Options
from trustgraph.scoring.similarity import chosen_similarity

_LEAST_SIMILARITY = 0.7


def families(
    evidence: Evidence, options: Options, crowd: Crowd
) -> tuple[Ints | None, tuple[str, ...]]:
    """For each term the head of its family, or None if no two are alike; and notes for the user.

    A term follows the most used of its closest terms.
    """
    similarity = chosen_similarity(evidence.annotations, evidence.background, options)
    term, neighbour, _ = similarity.related(least=_LEAST_SIMILARITY)
    by_use = np.argsort(np.bincount(crowd.term), kind="stable")
    standing = np.argsort(by_use)
    best = standing.copy()
    np.maximum.at(best, term, standing[neighbour])
    head = by_use[best]
    return head[head] if len(term) else None, similarity.notes


def related_agreement(crowd: Crowd, family: Ints) -> Signals:
    claims = crowd.claims
    kin = paired(claims.item, family[claims.term])
    stance = paired(kin[crowd.claim], crowd.annotator)
    people = np.bincount(per_key(stance, kin[crowd.claim]))[kin]
    uses = np.bincount(crowd.term)
    return {
        "related support": Signal(np.log(np.maximum(people / crowd.supporters, 1))),
        "rare variant": Signal(np.log(uses[family] / uses)[claims.term]),
    }


def related_records(ledger: Ledger, basics: Basics, family: Ints) -> Signals:
    crowd = ledger.crowd
    kind = family[crowd.term]
    theirs = ledger.record(paired(crowd.annotator, kind), crowd.named) - basics.usage
    return {
        "related terms' record": ledger.signal(ledger.record(kind) - basics.term, TERM_PRIOR),
        "record on related terms": ledger.signal(theirs, PERSON_PRIOR),
    }
