"""The steps of the method, from evidence to estimate."""

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.fused.arrays import logit, per_key, sigmoid, sums
from trustgraph.scoring.fused.blend import cross_fitted
from trustgraph.scoring.fused.crowd import Crowd, crowd_of
from trustgraph.scoring.fused.gathering import gather
from trustgraph.scoring.fused.opinions import OWN_RECORD, SAME_CLAIM, Sources, opinion_of
from trustgraph.scoring.fused.rivalry import is_exclusive
from trustgraph.scoring.fused.same_claim import after_others_reviews
from trustgraph.scoring.fused.verdicts import Verdicts, verdicts_of
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options

_UNREVIEWED = (
    "No review says which tags are right, so trust rests on agreement and on what is usual "
    "in other collections."
)


def estimate(evidence: Evidence, options: Options) -> Estimate:
    if evidence.annotations.is_empty():
        return Estimate(Opinion.vacuous(np.zeros(0)))
    crowd = crowd_of(evidence.annotations)
    claims, verdicts = crowd.claims, verdicts_of(evidence.reviews, crowd)
    exclusive = is_exclusive(crowd, verdicts)
    gathered = gather(evidence, options, crowd, verdicts, exclusive)
    blend = cross_fitted(gathered.signals, verdicts, exclusive, claims)
    by_claim = sigmoid(blend.log_odds().clip(-25, 25))
    informed, reviews = after_others_reviews(evidence, claims, verdicts, by_claim, exclusive)
    held_out = logit(by_claim)[claims.of_row]
    # Where one claim gets different verdicts, it also matters who among its supporters made it.
    apart = gathered.standing - crowd.mean(gathered.standing)[crowd.claim]
    personal = (verdicts.inconsistency * apart)[crowd.vote_of_row]
    added = {OWN_RECORD: personal, SAME_CLAIM: np.round(logit(informed) - held_out, 9)}
    trust = sigmoid(held_out + personal + added[SAME_CLAIM])

    stereotype = np.zeros(crowd.annotator.max() + 1)
    for name, values in gathered.stereotypes.items():
        stereotype += blend.weights[name][-1] * values
    base_rates = sigmoid(logit(np.mean(by_claim[crowd.claim]).clip(0.01, 0.99)) + stereotype)
    base_rate = base_rates[crowd.annotator][crowd.vote_of_row]

    sources = Sources(blend, claims.of_row, base_rate, added, reviews)
    reviewed = verdicts.known.sum()
    # Until reviews have tested the weights, the evidence counts for a quarter.
    tested = (reviewed + 10) / (reviewed + 40)
    return Estimate(
        opinion_of(trust, base_rate, tested * sources.amount() + reviews),
        sources=sources,
        review_weights=verdicts.weights,
        reputations=_reputations(evidence, crowd, verdicts, base_rates),
        held_out=sigmoid(held_out + personal),
        exclusive=exclusive,
        notes=gathered.notes + (() if reviewed else (_UNREVIEWED,)),
    )


def _reputations(
    evidence: Evidence, crowd: Crowd, verdicts: Verdicts, base_rates: Reals
) -> pl.DataFrame:
    """Each annotator's own reviewed annotations. Each counts once at most."""
    annotations = evidence.annotations
    reviewed = annotations["first"].to_numpy()[evidence.reviews["row"].to_numpy()]
    value = evidence.reviews["value"].to_numpy()
    annotator = crowd.annotator[crowd.vote_of_row[reviewed]]
    weight = verdicts.weights * (value != 0)
    weight /= np.maximum(sums(reviewed, weight)[reviewed], 1)
    return pl.DataFrame(
        {
            "annotator": annotations["annotator"].gather(per_key(crowd.annotator, crowd.row)),
            "positive": sums(annotator, weight * (value > 0), len(base_rates)),
            "negative": sums(annotator, weight * (value < 0), len(base_rates)),
            "base_rate": base_rates,
        }
    ).slice(1)
