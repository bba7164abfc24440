"""Whom to ask."""

import polars as pl

from trustgraph.api.base import StoreOperations
from trustgraph.errors import InputError
from trustgraph.scoring.experts import experts


class Experts(StoreOperations):
    def experts(self, topic: str, limit: int | None = 10) -> pl.DataFrame:
        """The annotators to trust most on a word or concept, by the last run and its similarity.

        Each row has the opinion, how many of the person's `tags` bear on the topic, how many of
        those were `reviewed`, and the `closest`. If no tag does, the opinions are overall
        reputations and `tags` is 0.
        """
        if limit is not None and limit < 1:
            raise InputError(f"The limit must be at least 1, not {limit}.")
        scores = self._scores()
        with self._store.reading_evidence() as reader:
            return experts(topic, scores, reader, self._store.settings.minter)[:limit]
