"""The similarity between tags that a run's options ask for."""

import polars as pl

from trustgraph.evidence.background import Background
from trustgraph.scoring.options import Options
from trustgraph.semantics.similarity import Similarity, similarity_of


def chosen_similarity(tags: pl.DataFrame, background: Background, options: Options) -> Similarity:
    """`tags` is usually the evidence's annotations. Reviews play no part."""
    return similarity_of(
        tags, background, options.similarity, wordnet=options.wordnet, model=options.model
    )
