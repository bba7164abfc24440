"""What a tag looks like."""

import numpy as np
import polars as pl

from trustgraph.scoring.fused.arrays import per_key
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.signals import Signal, Signals

_LABEL = pl.col("label").fill_null("").str
_TRAITS = {
    "no word": ~_LABEL.contains(r"[\p{L}\p{N}]"),
    "short": _LABEL.len_bytes() < 4,
    "words": _LABEL.count_matches(" ", literal=True).clip(0, 3).log1p(),
    "sentence": _LABEL.count_matches(" ", literal=True) > 5,
    "symbols": _LABEL.contains(r"[^\p{L}\p{M}\p{N} (),.'’-]"),
}


def text(crowd: Crowd, annotations: pl.DataFrame) -> Signals:
    labels = annotations["label"].gather(per_key(crowd.term, crowd.row))
    traits = labels.to_frame().select(**_TRAITS)
    return {
        trait.name: Signal(trait.to_numpy().astype(np.float64)[crowd.claims.term])
        for trait in traits
    }
