"""Trust from how an annotation was made, not by whom (Algorithm 6).

An SVM learns from the reviews. Where there are none it learns, as in the thesis, the class of
trust that a tag's matches give it.
"""

import numpy as np
import polars as pl
from scipy.sparse import hstack

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.methods import inputs, learning, matches, profiles
from trustgraph.scoring.methods.svm import Svm
from trustgraph.scoring.options import Options
from trustgraph.semantics.grid import Ints

_MOST_EXAMPLES = 100_000


def estimate(evidence: Evidence, options: Options) -> Estimate:
    annotations = evidence.annotations
    prior = Opinion.vacuous(np.full(len(annotations), options.base_rate))
    if all(annotations[name].is_null().all() for name in ("time", "typing_ms", "sitting")):
        note = "No annotation has a time, typing time or sitting, so provenance is the base rate."
        return Estimate(prior, notes=(note,))
    notes: tuple[str, ...] = ()
    if annotations["right"].is_not_null().any():
        opinion = learning.from_reviews(evidence, options, _classifier(annotations))
    elif (matched := matches.counts(annotations)).any():
        trust, rows = Opinion.from_evidence(matched, 0).expectation, np.arange(len(annotations))
        opinion = regress(annotations, trust, rows[~annotations["repeat"].to_numpy()])
        notes = ("No annotation has been reviewed, so trust is learnt from matching tags.",)
    else:
        return Estimate(prior, notes=inputs.missing(evidence))
    return Estimate(opinion, sources={"how it was made": Source(opinion)}, notes=notes)


def regress(annotations: pl.DataFrame, trust: Reals, train: Ints) -> Opinion:
    """Regression by discretisation, from the `trust` of the rows `train` to that of all rows.

    Each gets the middle of its median class, which is the likeliest side of every threshold.
    """
    train = train[:: len(train) // _MOST_EXAMPLES + 1]
    levels = pl.repeat(None, len(trust), dtype=pl.Int64, eager=True)
    levels = levels.scatter(train, learning.levels(trust[train]))
    found = learning.predict(_classifier(annotations), levels, [(train, np.arange(len(trust)))])
    median = found.classes.to_numpy()[(found.probabilities.cumsum(1) < 0.5).sum(1)]
    return found.opinion((median + 0.5) / learning.LEVELS, 0.5)


def _classifier(annotations: pl.DataFrame) -> Svm:
    how = annotations.select(
        "sitting",
        "target",
        typing=profiles.bands(annotations["typing_ms"], 10),
        day=pl.col("time").dt.weekday(),
        hour=pl.col("time").dt.hour(),
    )
    return Svm(hstack([learning.one_hot(column)[0] for column in how], format="csr"))
