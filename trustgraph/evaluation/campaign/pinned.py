"""A campaign for the rating screen, which asks the same of it for every item."""

from functools import cached_property

import polars as pl

from trustgraph.evaluation.campaign import ratings, samples
from trustgraph.evaluation.campaign.operations import Campaign


class PinnedCampaign(Campaign):
    """Reads its sample once, so it is right for as long as only ratings and reviews are added."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign._ledger, campaign._link)
        self._blank: dict[str, pl.DataFrame] = {}

    def blank_items(self, rater: str) -> pl.DataFrame:
        """As `items`, without the rater's answers."""
        if rater not in self._blank:
            self._blank[rater] = self.items(rater).with_columns(**dict.fromkeys(ratings.ANSWERS))
        return self._blank[rater]

    def _sample(self) -> samples.Sample:
        return self._pinned

    @cached_property
    def _pinned(self) -> samples.Sample:
        return super()._sample()
